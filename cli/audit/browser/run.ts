// Plays the page once on one display.
import type { Browser, Page } from "playwright-core";
import { displayFor } from "../../../web/lab/displays/index.ts";
import { messageOf } from "../../../web/lab/text/index.ts";
import type { Input, Lane, Settings } from "../options.ts";
import type { Frame, Recording, SiteTrial } from "../recording.ts";
import { PageFailure, Tab } from "./tab.ts";

export interface Plan {
  readonly lane: Lane;
  readonly seconds: number;
  /** Frames of almost no length after each real one. */
  readonly padding?: number;
  /** Such frames before the start, which use up an engine's cautious first frames. */
  readonly runIn?: number;
  /** When to take pictures. */
  readonly pictures?: readonly number[];
  /** Has the page's scripts rewritten as they are served. */
  readonly trace?: (page: Page) => Promise<unknown>;
  /** Ends by trying the rewritten lines, a counter for so many frames. */
  readonly trialSpan?: number;
}

export interface Picture {
  readonly jpeg: string;
  readonly placements: readonly number[][];
}

export interface Run extends Recording {
  readonly lane: Lane;
  /** When its frames came. */
  readonly frames: readonly number[];
  readonly pictures: readonly Picture[];
  readonly trials: readonly SiteTrial[];
  readonly missing: ReadonlyMap<string, string>;
}

/** Frames that are a hair too long never fall just short of a 1/60 s step, and come after an input at the same time. */
const STRETCH = 1 + 1e-6;
/** The network is waited for this often. */
const CHUNK_SECONDS = 0.1;
const MOST_WARM_FRAMES = 120;
/** Engines average dt over some ten frames. */
const AVERAGED_FRAMES = 12;

function framesOf(lane: Lane, seconds: number): Frame[] {
  const frames: Frame[] = [];
  for (const display = displayFor(lane, 0); display.dueMs <= 1000 * seconds; display.advance(1))
    frames.push([display.dueMs * STRETCH, display.stamp(display.dueMs) * STRETCH]);
  return frames;
}

async function give({ keyboard, mouse }: Page, input: Input): Promise<void> {
  const way = input.down ? "down" : "up";
  if ("key" in input) return keyboard[way](input.key);
  await mouse.move(input.x, input.y);
  await mouse[way]();
}

/** Until something is drawn. A page that reloads or redirects as it starts is followed. */
async function warmUp(tab: Tab): Promise<void> {
  for (
    let [frames, moves, blank] = [0, 0, true];
    frames < 3 || (blank && frames < MOST_WARM_FRAMES);
    frames++
  ) {
    try {
      ({ blank } = await tab.call("warm"));
    } catch (error) {
      if (!/navigated|context/i.test(messageOf(error))) throw error;
      if (++moves > 3) throw new PageFailure("the page reloads again and again as it starts.");
      await tab.answer(tab.page.waitForLoadState("load"), "never finished loading");
      frames = -1;
    }
    await tab.loaded();
  }
}

export async function play(
  browser: Browser,
  url: URL,
  { inputs, ignore }: Settings,
  { lane, seconds, padding = 0, runIn, pictures: wanted = [], trace, trialSpan }: Plan,
  onProgress: (done: number) => void,
): Promise<Run> {
  const tab = await Tab.open(browser);
  await trace?.(tab.page);
  await tab.load(url);
  await warmUp(tab);
  if (runIn) {
    await tab.call("idle", runIn);
    for (let i = 0; i < AVERAGED_FRAMES; i++) await tab.call("warm");
  }
  await tab.call("begin", ignore, wanted.length > 0);

  const frames = framesOf(lane, seconds);
  const chunks = Array.from({ length: seconds / CHUNK_SECONDS }, (_, i) => i * CHUNK_SECONDS);
  const stops = new Set([...chunks, ...inputs.map(({ at }) => at), ...wanted, seconds]);
  const pictures: Picture[] = [];
  let played = 0;
  for (const time of [...stops].filter((stop) => stop <= seconds).sort((a, b) => a - b)) {
    const from = played;
    while (frames[played]?.[0] <= 1000 * time) played++;
    const shown = wanted.some((at) => at >= time && at < time + CHUNK_SECONDS / 2);
    const until: Frame = [1000 * time, displayFor(lane, 0).stamp(1000 * time)];
    if (!(await tab.call("play", frames.slice(from, played), until, { padding, shown }))) break;
    if (wanted.includes(time))
      pictures.push({ jpeg: await tab.picture(), placements: await tab.call("placements") });
    for (const input of inputs) if (input.at === time) await tab.answer(give(tab.page, input));
    await tab.loaded();
    onProgress(time / seconds);
  }
  const trials = trialSpan === undefined ? [] : await tab.call("trySites", trialSpan);
  const recording: Recording = JSON.parse(await tab.call("finish"));
  await tab.page.context().close();
  return {
    ...recording,
    lane,
    frames: frames.map(([atMs]) => atMs / 1000),
    pictures,
    trials,
    missing: tab.missing,
  };
}
