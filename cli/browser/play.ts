// Plays the page once on one display, in virtual time, and returns its trace.
import { MAX_SEARCH_SECONDS } from "../../web/diagnose/core/thresholds.ts";
import { Autoplayer } from "../../web/diagnose/page/autoplay.ts";
import { REFERENCE_DISPLAY } from "../../web/diagnose/page/diagnose.ts";
import type { Box } from "../../web/diagnose/page/protocol.ts";
import {
  CHECKPOINTS_PER_SECOND,
  NO_SITE,
  type Recording,
  type Snapshot,
} from "../../web/diagnose/page/recording.ts";
import {
  BLOCKED_WRITE,
  PageFailure,
  type Plan,
  type Screenshot,
  type Trace,
} from "../../web/diagnose/page/trace.ts";
import { CoverageTracker } from "../../web/diagnose/source/coverage.ts";
import { findKeyHints } from "../../web/diagnose/source/key-hints.ts";
import type { Scripts } from "../../web/diagnose/source/scripts.ts";
import { findUnexplainedChange } from "./picture-check.ts";
import { Tab, type TabSource } from "./tab.ts";
import { DELAY, Timeline } from "./timeline.ts";
import { warmUp } from "./warm-up.ts";

/** A report has up to `count` screenshots of a run. They are a multiple of `checkpoints` apart, so all runs share some times. */
const SCREENSHOTS = { count: 30, checkpoints: 2 };
/** A line runs in every frame if it has at least this many samples, all in consecutive frames. */
const MIN_EVERY_FRAME_SAMPLES = 10;

export interface Stage extends TabSource {
  readonly url: URL;
  readonly ignore: readonly string[];
  readonly takesScreenshots: boolean;
  /** Nobody chose the inputs, so they must not buy, delete or post anything. */
  readonly blocksWrites: boolean;
}

/** The page hung or crashed after playing for `seconds`. */
export class RunFailure extends PageFailure {
  readonly seconds: number;

  constructor(message: string, seconds: number) {
    super(message);
    this.seconds = seconds;
  }
}

/** Takes two screenshots a checkpoint apart, and returns where they differ with nothing tracked there. */
async function checkPicture(tab: Tab, timeline: Timeline): Promise<Trace["untrackedChange"]> {
  // A canvas that is redrawn only now and then, such as a scoreboard, would be blank in the first screenshot.
  await tab.callProbe("paintIn2D");
  await timeline.playUntil(timeline.time + 2 / CHECKPOINTS_PER_SECOND);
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
  if (stage.blocksWrites) await tab.blockWrites();
  if (plan.leadIn?.seconds) {
    const leadIn = new Timeline(tab, { display: REFERENCE_DISPLAY });
    leadIn.schedule(plan.leadIn.presses);
    await tab.callProbe("beginLeadIn", takesScreenshots);
    // One call for each second keeps the watchdog from taking a long lead-in for a hang.
    for (let second = 1; second <= plan.leadIn.seconds; second++)
      await leadIn.playUntil(second + 2 * DELAY.frame);
    timeline.continueFrom(leadIn);
  }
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
  const newCodeTimes: number[] = [];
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
    // Where no line can be measured, as in WASM, any moment may be new.
    if (
      plan.listsNewCode &&
      (coverage.add(await tab.callProbe("takeNewSites")) > 0 || !coverage.hasOwnUpdates())
    )
      newCodeTimes.push(time);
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
  if (stage.blocksWrites)
    for (const url of await tab.callProbe("listBlockedSockets")) tab.failedRequests.set(url, BLOCKED_WRITE);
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
    newCodeTimes,
    missedInputs: timeline.missedInputs,
    failedRequests: Object.fromEntries(tab.failedRequests),
    untrackedChange: plan.checksPicture && !recording.hasLeft ? await checkPicture(tab, timeline) : undefined,
  };
}

export async function playPage(
  stage: Stage,
  scripts: Scripts,
  plan: Plan,
  onProgress: (fraction: number) => void,
): Promise<Trace> {
  const tab = await Tab.open(stage, scripts);
  const timeline = new Timeline(tab, plan);
  try {
    return await playInTab(tab, timeline, stage, scripts, plan, onProgress);
  } catch (error) {
    throw error instanceof PageFailure ? new RunFailure(error.message, timeline.time) : error;
  } finally {
    await tab.close().catch(() => {});
  }
}
