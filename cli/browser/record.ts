// Lets a person play a game in a window, and saves their inputs. The game runs on the audit's own clock and random
// numbers, so a replay at 60 Hz is the game that they played.

import { REFERENCE_RATE } from "../../web/diagnose/core/thresholds.ts";
import { REFERENCE_DISPLAY } from "../../web/diagnose/page/diagnose.ts";
import type { Settings } from "../../web/diagnose/page/options.ts";
import { MAX_RECORDING_SECONDS } from "../../web/diagnose/page/parse-presses.ts";
import type { InputEvent } from "../../web/diagnose/page/presses.ts";
import { formatRecording } from "../../web/diagnose/page/saved-inputs.ts";
import { PageFailure } from "../../web/diagnose/page/trace.ts";
import { Scripts } from "../../web/diagnose/source/scripts.ts";
import { InputError } from "../../web/util/text/index.ts";
import { writeOutput } from "../io/report-file.ts";
import { printMessage } from "../io/terminal.ts";
import { openSession } from "./session.ts";
import { Tab } from "./tab.ts";
import { DELAY, Timeline } from "./timeline.ts";
import { warmUp } from "./warm-up.ts";

/** A machine that falls further behind than this many frames lets the game slow down, so that it stays playable. */
const MAX_CATCH_UP_FRAMES = 4;

async function playLive(
  tab: Tab,
  maxSeconds: number,
  onPlayed: (events: InputEvent[], seconds: number) => void,
): Promise<void> {
  const timeline = new Timeline(tab, { display: REFERENCE_DISPLAY });
  await tab.callProbe("begin", { ignore: [], paints: true, held: [], reseeded: [], isBrief: true });
  await tab.callProbe("takeLiveInputs");
  let dueFrames = 0;
  let lastMs = performance.now();
  for (let isPlaying = true; isPlaying && timeline.time < maxSeconds; ) {
    await tab.callProbe("waitForRealFrame");
    const nowMs = performance.now();
    dueFrames += Math.min(((nowMs - lastMs) * REFERENCE_RATE) / 1000, MAX_CATCH_UP_FRAMES);
    lastMs = nowMs;
    isPlaying = await timeline.playUntil(Math.floor(dueFrames) / REFERENCE_RATE + 2 * DELAY.frame, true);
    onPlayed(await tab.callProbe("takeLiveInputs"), Math.min(timeline.time, maxSeconds));
  }
}

/** It ends when the window is closed, when the game leaves its page, or after `maxSeconds`. */
export async function recordInputs(
  target: string,
  settings: Settings,
  path: string,
  maxSeconds = MAX_RECORDING_SECONDS,
): Promise<void> {
  const session = await openSession(target, settings, { visible: true });
  const events: InputEvent[] = [];
  let seconds = 0;
  const save = (): void => void (seconds > 0 && writeOutput(path, formatRecording(events, seconds)));
  // Ctrl+C ends the process, and must not lose the play.
  process.once("exit", save);
  let tab: Tab | undefined;
  try {
    printMessage("Play the game in the window that opens. Close the window when you have seen enough.");
    const scripts = new Scripts(session.site.url);
    tab = await Tab.open(session, scripts);
    await tab.load(session.site.url);
    await warmUp(tab, scripts);
    await playLive(tab, maxSeconds, (latest, time) => {
      events.push(...latest);
      seconds = time;
    });
  } catch (error) {
    // Closing the window is the usual way to stop, and fails whichever call was under way.
    if (!(error instanceof PageFailure) && !tab?.page.isClosed()) throw error;
    if (seconds === 0)
      throw new InputError("The window closed before the game started, so nothing was recorded.");
  } finally {
    process.off("exit", save);
    await tab?.close().catch(() => {});
    await session.close().finally(save);
  }
}
