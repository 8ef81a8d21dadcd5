// Plays the page once on one display, in virtual time, and returns its trace.
import type { Browser } from "playwright-core";
import { MAX_SEARCH_SECONDS } from "../../web/diagnose/core/thresholds.ts";
import { Autoplayer } from "../../web/diagnose/page/autoplay.ts";
import { GAMEPAD_BUTTONS, type InputEvent, listEvents, type Press } from "../../web/diagnose/page/presses.ts";
import type { Box, Frame } from "../../web/diagnose/page/protocol.ts";
import {
  CHECKPOINTS_PER_SECOND,
  NO_SITE,
  type Recording,
  type Snapshot,
} from "../../web/diagnose/page/recording.ts";
import { PageFailure, type Plan, type Screenshot, type Trace } from "../../web/diagnose/page/trace.ts";
import { CoverageTracker } from "../../web/diagnose/source/coverage.ts";
import { findKeyHints } from "../../web/diagnose/source/key-hints.ts";
import type { Scripts } from "../../web/diagnose/source/scripts.ts";
import { createDisplay, type Display } from "../../web/displays/index.ts";
import { getMessage } from "../../web/util/text/index.ts";
import { findUnexplainedChange } from "./picture-check.ts";
import { Tab } from "./tab.ts";
import type { Watchdog } from "./watchdog.ts";

/** A frame comes just after an input that has the same time, and a checkpoint just after that frame. In seconds. */
const DELAY = { frame: 1e-6, checkpoint: 1e-4 };
/** The probe lets the browser lay out the page in the first `min` frames. A canvas that is blank after `max` awaits input. */
const WARM_UP_FRAMES = { min: 3, max: 120 };
/** Phaser caps dt at 1/60 s for its first 120 frames, on purpose. Its source is known by the name of that setting. */
const PHASER = { frames: 130, mark: "panicMax" };
/** A page that navigates more often than this as it starts is in a reload loop. */
const MAX_START_UP_NAVIGATIONS = 3;
/** Frames are painted for this many seconds before a screenshot, which is one frame at 30 Hz. */
const PAINTED_SECONDS = 0.04;
/** A report has up to `count` screenshots of a run. They are a multiple of `checkpoints` apart, so all runs share some times. */
const SCREENSHOTS = { count: 30, checkpoints: 2 };
/** A line runs in every frame if it has at least this many samples, all in consecutive frames. */
const MIN_EVERY_FRAME_SAMPLES = 10;

export interface Stage {
  readonly browser: Browser;
  readonly watchdog: Watchdog;
  readonly url: URL;
  readonly ignore: readonly string[];
  readonly takesScreenshots: boolean;
}

/** The page hung or crashed after playing for `seconds`. */
export class RunFailure extends PageFailure {
  readonly seconds: number;

  constructor(message: string, seconds: number) {
    super(message);
    this.seconds = seconds;
  }
}

async function sendInput(tab: Tab, { control, isDown }: InputEvent): Promise<void> {
  const { keyboard, mouse } = tab.page;
  const action = isDown ? "down" : "up";
  if (control.type === "key") await keyboard[action](control.key);
  else if (control.type === "button")
    await tab.callProbe("pressGamepad", isDown, GAMEPAD_BUTTONS[control.button]);
  else if (control.type === "tap") await tab.callProbe("touch", isDown, control.x, control.y);
  else {
    if (isDown) await mouse.move(control.x, control.y);
    if (control.type === "click") await mouse[action]();
  }
}

/** Runs frames at 60 Hz until something is drawn. */
async function runUntilDrawn(tab: Tab, scripts: Scripts): Promise<void> {
  for (let frames = 1; frames <= WARM_UP_FRAMES.max; frames++) {
    const { isBlank } = await tab.callProbe("warmUp");
    await tab.waitForRequests();
    if (!isBlank && frames >= WARM_UP_FRAMES.min) break;
  }
  if (scripts.scripts.some(({ tree }) => tree.text.includes(PHASER.mark)))
    for (let frames = 0; frames < PHASER.frames; frames++) await tab.callProbe("warmUp");
}

/** Every run starts with the same frames. If the page reloads or redirects during them, they start again. */
async function warmUp(tab: Tab, scripts: Scripts): Promise<void> {
  for (let navigations = 0; navigations <= MAX_START_UP_NAVIGATIONS; navigations++) {
    if (navigations > 0) await tab.waitForLoad();
    try {
      return await runUntilDrawn(tab, scripts);
    } catch (error) {
      const hasNavigated = /navigated|context/i.test(getMessage(error));
      if (!hasNavigated) throw error;
    }
  }
  throw new PageFailure("the page keeps reloading as it starts.");
}

/** Moves a tab through virtual time, and sends its inputs when they are due. */
class Timeline {
  time = 0;
  readonly frames: number[] = [];
  readonly presses: Press[] = [];
  readonly #tab: Tab;
  readonly #display: Display;
  /** How much earlier than the display says every frame comes. */
  readonly #shiftMs: number;
  #events: InputEvent[] = [];

  constructor(tab: Tab, { display, phase = 0 }: Plan) {
    this.#tab = tab;
    this.#display = createDisplay(display, 0);
    this.#shiftMs = phase * this.#display.dueMs - 1000 * DELAY.frame;
  }

  schedule(presses: readonly Press[]): void {
    this.presses.push(...presses);
    this.#events = [...this.#events, ...presses.flatMap(listEvents)].sort((a, b) => a.at - b.at);
  }

  /** It returns false once the page has tried to leave. With `paints`, the picture is painted by the end. */
  async playUntil(end: number, paints = false): Promise<boolean> {
    const paintsFrom = paints ? end - PAINTED_SECONDS : Infinity;
    while (this.time < end) {
      const until = Math.min(end, this.#events[0]?.at ?? end, this.time < paintsFrom ? paintsFrom : end);
      if (!(await this.#playFrames(until, this.time >= paintsFrom))) return false;
      while (this.#events[0]?.at <= until)
        await this.#tab.watch(sendInput(this.#tab, this.#events.shift() as InputEvent));
      await this.#tab.waitForRequests();
    }
    return true;
  }

  async #playFrames(until: number, paints: boolean): Promise<boolean> {
    const display = this.#display;
    const toFrame = (atMs: number): Frame => [atMs, display.readTimer(atMs)];
    const frames: Frame[] = [];
    for (; display.dueMs - this.#shiftMs <= 1000 * until; display.advance(1))
      frames.push(toFrame(display.dueMs - this.#shiftMs));
    const isStillHere = await this.#tab.callProbe("play", frames, toFrame(1000 * until), paints);
    for (const [atMs] of frames) this.frames.push(atMs / 1000);
    this.time = until;
    return isStillHere;
  }
}

/** Takes two screenshots a checkpoint apart, and returns where they differ with nothing tracked there. */
async function checkPicture(tab: Tab, timeline: Timeline): Promise<Trace["untrackedChange"]> {
  const since = timeline.time;
  const screenshots: Buffer[] = [];
  const boxes: Box[] = [];
  for (let i = 0; i < 2; i++) {
    if (!(await timeline.playUntil(timeline.time + 1 / CHECKPOINTS_PER_SECOND, true))) return undefined;
    screenshots.push(await tab.takeExactScreenshot());
    boxes.push(...(await tab.callProbe("listExplainedBoxes", since)));
  }
  return findUnexplainedChange(screenshots[0], screenshots[1], boxes);
}

function listEveryFrameSites({ lines }: Recording): number[] {
  const runsEveryFrame = (frames: readonly number[]): boolean =>
    frames.length >= MIN_EVERY_FRAME_SAMPLES &&
    frames[MIN_EVERY_FRAME_SAMPLES - 1] - frames[0] === MIN_EVERY_FRAME_SAMPLES - 1;
  return lines.filter(({ frames }) => runsEveryFrame(frames)).map(({ site }) => site);
}

async function playInTab(
  tab: Tab,
  timeline: Timeline,
  stage: Stage,
  scripts: Scripts,
  plan: Plan,
  onProgress: (fraction: number) => void,
): Promise<Trace> {
  const takesScreenshots = stage.takesScreenshots && !!plan.isShown;
  const { seconds = MAX_SEARCH_SECONDS, held = [], reseeded = [] } = plan;
  await tab.load(stage.url);
  await warmUp(tab, scripts);
  await tab.callProbe("begin", {
    ignore: stage.ignore,
    paints: takesScreenshots,
    held,
    reseeded,
    isBrief: !!plan.isDecided,
  });

  const player = plan.presses === "auto" ? new Autoplayer() : undefined;
  if (plan.presses !== "auto") timeline.schedule(plan.presses);
  const coverage = new CoverageTracker(scripts);
  coverage.add(await tab.callProbe("takeNewSites"));
  let keyHints = { scriptCount: -1, keys: [] as string[] };
  const snapshots: Snapshot[] = [];
  const screenshots: Screenshot[] = [];
  const screenshotSpacing =
    SCREENSHOTS.checkpoints *
    Math.ceil(((plan.seconds ?? 1) * CHECKPOINTS_PER_SECOND) / (SCREENSHOTS.count * SCREENSHOTS.checkpoints));
  for (let checkpoint = 1; timeline.time < seconds; checkpoint++) {
    const time = Math.min(checkpoint / CHECKPOINTS_PER_SECOND, seconds) + DELAY.checkpoint;
    const isShown = takesScreenshots && checkpoint % screenshotSpacing === 0;
    if (!(await timeline.playUntil(time, isShown))) break;
    snapshots.push(await tab.callProbe("takeSnapshot"));
    if (isShown)
      screenshots.push({
        time,
        jpeg: await tab.takeScreenshot(),
        placements: await tab.callProbe("getPlacements"),
      });
    onProgress(time / seconds);
    if (plan.isDecided?.(snapshots)) break;
    if (!player) continue;
    if (keyHints.scriptCount !== scripts.scripts.length)
      keyHints = { scriptCount: scripts.scripts.length, keys: findKeyHints(scripts.scripts) };
    const newSites = coverage.add(await tab.callProbe("takeNewSites"));
    timeline.schedule(
      player.takeTurn({
        ...(await tab.callProbe("observe")),
        newSites,
        keyHints: keyHints.keys,
        hasUnreachedLines: coverage.hasUnreachedLines(),
      }),
    );
    if (player.isFinished && plan.seconds === undefined) break;
  }

  coverage.add(await tab.callProbe("takeNewSites"));
  const recording: Recording = JSON.parse(await tab.callProbe("finish"));
  const siteIds = [
    ...recording.lines.flatMap(({ site, caller }) => [site, caller]),
    ...recording.washes.map(({ site }) => site),
  ];
  return {
    ...recording,
    display: plan.display,
    frames: timeline.frames.filter((time) => time <= recording.end),
    presses: timeline.presses,
    snapshots,
    screenshots,
    sites: Object.fromEntries(siteIds.filter((id) => id !== NO_SITE).map((id) => [id, scripts.describe(id)])),
    code: coverage.summarise(listEveryFrameSites(recording), recording.loopSite),
    usefulSeconds: player && (recording.hasLeft ? Math.ceil(recording.end + 1) : player.usefulSeconds),
    failedRequests: Object.fromEntries(tab.failedRequests),
    untrackedChange: plan.checksPicture && !recording.hasLeft ? await checkPicture(tab, timeline) : undefined,
  };
}

/** With `isInstrumented` false, the page's code is served as it is, and `scripts` stays empty. */
export async function playPage(
  stage: Stage,
  scripts: Scripts,
  isInstrumented: boolean,
  plan: Plan,
  onProgress: (fraction: number) => void,
): Promise<Trace> {
  const tab = await Tab.open(stage.browser, stage.watchdog, isInstrumented ? scripts : undefined);
  const timeline = new Timeline(tab, plan);
  try {
    return await playInTab(tab, timeline, stage, scripts, plan, onProgress);
  } catch (error) {
    throw error instanceof PageFailure ? new RunFailure(error.message, timeline.time) : error;
  } finally {
    await tab.close().catch(() => {});
  }
}
