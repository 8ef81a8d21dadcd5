// Plays the page once on one display, in virtual time, and returns the probe's recording.
import type { Browser, Page } from "playwright-core";
import type { Input, Lane, Settings } from "../../web/diagnose/page/options.ts";
import type { Picture, Plan, Run } from "../../web/diagnose/page/page-run.ts";
import type { Frame, Recording } from "../../web/diagnose/page/recording.ts";
import { createDisplay } from "../../web/displays/index.ts";
import { getMessage } from "../../web/util/text/index.ts";
import { serveInstrumented } from "./instrument.ts";
import { PageFailure, Tab } from "./tab.ts";

/**
 * Every frame is made longer by one part in a million. Rounding then never leaves a 60 Hz frame just short
 * of a game's 1/60 s step, and a frame always comes after an input that has the same time.
 */
const FRAME_STRETCH = 1 + 1e-6;
/** Virtual time pauses this often, to let network requests finish. */
const CHUNK_SECONDS = 0.1;
/** The probe lets the browser lay out the page in this many frames, so that resize observers can fire. */
const MIN_WARM_UP_FRAMES = 3;
/** A canvas that is still blank after 2 s at 60 Hz is probably waiting for input. */
const MAX_WARM_UP_FRAMES = 120;
/** A page that navigates more often than this as it starts is in a reload loop. */
const MAX_START_UP_NAVIGATIONS = 3;
/** Engines average dt over about ten frames, so this many normal frames flush zero-dt frames out of the average. */
const DT_AVERAGING_FRAMES = 12;

function listFrames(lane: Lane, seconds: number): Frame[] {
  const frames: Frame[] = [];
  for (const display = createDisplay(lane, 0); display.dueMs <= 1000 * seconds; display.advance(1))
    frames.push([display.dueMs * FRAME_STRETCH, display.readTimer(display.dueMs) * FRAME_STRETCH]);
  return frames;
}

/** The times, in seconds and in order, at which the run pauses: for the network, an input or a screenshot. */
function listPauses(seconds: number, inputs: readonly Input[], screenshotTimes: readonly number[]): number[] {
  const chunkStarts = Array.from({ length: seconds / CHUNK_SECONDS }, (_, i) => i * CHUNK_SECONDS);
  const times = new Set([...chunkStarts, ...inputs.map(({ at }) => at), ...screenshotTimes, seconds]);
  return [...times].filter((time) => time <= seconds).sort((a, b) => a - b);
}

async function sendInput({ keyboard, mouse }: Page, input: Input): Promise<void> {
  const action = input.down ? "down" : "up";
  if ("key" in input) return keyboard[action](input.key);
  await mouse.move(input.x, input.y);
  await mouse[action]();
}

/** Runs frames at 60 Hz until something is drawn. */
async function runUntilDrawn(tab: Tab): Promise<void> {
  for (let frames = 1; frames <= MAX_WARM_UP_FRAMES; frames++) {
    const { blank } = await tab.callProbe("warm");
    await tab.waitForRequests();
    if (!blank && frames >= MIN_WARM_UP_FRAMES) return;
  }
}

/** Every run starts with the same frames. If the page reloads or redirects during them, they start again. */
async function warmUp(tab: Tab): Promise<void> {
  for (let navigations = 0; navigations <= MAX_START_UP_NAVIGATIONS; navigations++) {
    if (navigations > 0) await tab.waitForLoad();
    try {
      return await runUntilDrawn(tab);
    } catch (error) {
      const hasNavigated = /navigated|context/i.test(getMessage(error));
      if (!hasNavigated) throw error;
    }
  }
  throw new PageFailure("the page keeps reloading as it starts.");
}

/** Plays the plan's frames and the user's inputs, and returns any screenshots. It stops early if the page leaves. */
async function playFrames(
  tab: Tab,
  frames: readonly Frame[],
  inputs: readonly Input[],
  { lane, seconds, padding = 0, pictures: screenshotTimes = [] }: Plan,
  onProgress: (fraction: number) => void,
): Promise<Picture[]> {
  const display = createDisplay(lane, 0);
  const screenshots: Picture[] = [];
  let nextFrame = 0;
  for (const time of listPauses(seconds, inputs, screenshotTimes)) {
    const timeMs = 1000 * time;
    const firstFrame = nextFrame;
    while (nextFrame < frames.length && frames[nextFrame][0] <= timeMs) nextFrame++;
    // WebGL is slow in software, so the probe only lets it draw just before a screenshot.
    const shown = screenshotTimes.some((at) => at >= time && at < time + CHUNK_SECONDS / 2);
    const until: Frame = [timeMs, display.readTimer(timeMs)];
    const canContinue = await tab.callProbe("play", frames.slice(firstFrame, nextFrame), until, {
      padding,
      shown,
    });
    if (!canContinue) break;
    if (screenshotTimes.includes(time))
      screenshots.push({ jpeg: await tab.takeScreenshot(), placements: await tab.callProbe("placements") });
    for (const input of inputs) if (input.at === time) await tab.withTimeout(sendInput(tab.page, input));
    await tab.waitForRequests();
    onProgress(time / seconds);
  }
  return screenshots;
}

export async function playPage(
  browser: Browser,
  url: URL,
  { inputs, ignore, offline }: Settings,
  plan: Plan,
  onProgress: (fraction: number) => void,
): Promise<Run> {
  const tab = await Tab.open(browser);
  if (plan.scripts) await serveInstrumented(tab.page, plan.scripts, url.origin, offline);
  await tab.load(url);
  await warmUp(tab);
  if (plan.runIn) {
    await tab.callProbe("idle", plan.runIn);
    for (let i = 0; i < DT_AVERAGING_FRAMES; i++) await tab.callProbe("warm");
  }

  await tab.callProbe("begin", ignore, Boolean(plan.pictures?.length));
  const frames = listFrames(plan.lane, plan.seconds);
  const pictures = await playFrames(tab, frames, inputs, plan, onProgress);
  const trials = plan.trialSpan === undefined ? [] : await tab.callProbe("trySites", plan.trialSpan);
  const recording: Recording = JSON.parse(await tab.callProbe("finish"));
  await tab.close();
  return {
    ...recording,
    lane: plan.lane,
    frames: frames.map(([atMs]) => atMs / 1000),
    pictures,
    trials,
    missing: tab.failedRequests,
  };
}
