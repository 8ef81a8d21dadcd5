// Plays the page once on one display.
import type { Browser, Page } from "playwright-core";
import type { Input, Lane, Settings } from "../../web/diagnose/page/options.ts";
import type { Picture, Plan, Run } from "../../web/diagnose/page/page-run.ts";
import type { Frame, Recording } from "../../web/diagnose/page/recording.ts";
import { createDisplay } from "../../web/displays/index.ts";
import { getMessage } from "../../web/util/text/index.ts";
import { serveInstrumented } from "./instrument.ts";
import { PageFailure, Tab } from "./tab.ts";

/** Frames that are a hair too long never fall just short of a 1/60 s step, and come after an input at the same time. */
const STRETCH = 1 + 1e-6;
/** The network is waited for this often. */
const CHUNK_SECONDS = 0.1;
const MOST_WARM_FRAMES = 120;
/** Engines average dt over some ten frames. */
const AVERAGED_FRAMES = 12;

function framesOf(lane: Lane, seconds: number): Frame[] {
  const frames: Frame[] = [];
  for (const display = createDisplay(lane, 0); display.dueMs <= 1000 * seconds; display.advance(1))
    frames.push([display.dueMs * STRETCH, display.readTimer(display.dueMs) * STRETCH]);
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
      if (!/navigated|context/i.test(getMessage(error))) throw error;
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
  { inputs, ignore, offline }: Settings,
  { lane, seconds, padding = 0, runIn, pictures: wanted = [], scripts, trialSpan }: Plan,
  onProgress: (done: number) => void,
): Promise<Run> {
  const tab = await Tab.open(browser);
  if (scripts) await serveInstrumented(tab.page, scripts, url.origin, offline);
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
    const until: Frame = [1000 * time, createDisplay(lane, 0).readTimer(1000 * time)];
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
