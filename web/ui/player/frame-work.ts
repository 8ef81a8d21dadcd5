import { SCREEN } from "../../displays/index.ts";
import type { Playback } from "../../lab/playback/index.ts";
import type { RunView } from "../../lab/run/index.ts";
import type { Frame } from "../../time/index.ts";
import { sum } from "../../util/statistics.ts";
import { type FrameTotals, IDLE_FRAME } from "./rates.ts";
import { createDeadline } from "./slices.ts";

/** No new increment of the simulation begins after this long in a frame. */
const WORK_BUDGET_MS = 24;
/** One that is still going after this long is paused, so that with drawing the page answers input within 100 ms. */
const MAX_WORK_MS = 36;
/** A frame that has worked this long is late for the screen already, so leaving its drawing to the next wastes no time. */
const FULL_FRAME_MS = 16;

/** If the first lane runs on the real screen, its clamp also makes the game run slower than real time. */
function getScreenClamp({ experiment, lanes }: RunView): number {
  const { engine, maxDelta } = lanes[0].pacer.timing;
  return experiment.displays[0].display === SCREEN && !engine ? (maxDelta ?? Infinity) : Infinity;
}

function countSteps({ lanes }: RunView): { all: number; firstLane: number } {
  return { all: sum(lanes.map(({ steps }) => steps)), firstLane: lanes[0].steps };
}

/** Does the simulating that fits in each frame of the real screen, and accounts for it. */
export class FrameWork {
  /** The steps that had been taken when the worlds were last between steps. */
  #finishedSteps = { all: 0, firstLane: 0 };
  #thisFrame = { isFull: false, hasLongStep: false };
  #isNextFrameForDrawing = false;

  /**
   * A picture is slow to draw if it has a new layout, or if its world's steps span frames. Added to a full frame, it
   * would keep input waiting. In that case this returns true, and the next frame simulates nothing.
   */
  postponeDrawing(hasNewLayout: boolean): boolean {
    const { isFull, hasLongStep } = this.#thisFrame;
    this.#isNextFrameForDrawing = isFull && (hasLongStep || hasNewLayout);
    return this.#isNextFrameForDrawing;
  }

  run(playback: Playback, { delta, unscaledDelta }: Frame, paused: boolean): FrameTotals {
    if (this.#isNextFrameForDrawing) {
      this.#isNextFrameForDrawing = false;
      this.#thisFrame.isFull = false;
      return { ...IDLE_FRAME, seconds: unscaledDelta, lostSeconds: paused ? 0 : unscaledDelta };
    }
    const wasMidStep = playback.isMidStep;
    const startMs = performance.now();
    const shouldYield = createDeadline(WORK_BUDGET_MS);
    const shouldPause = createDeadline(MAX_WORK_MS);
    const before = wasMidStep ? this.#finishedSteps : countSteps(playback.run);
    // A frame that had steps left over from the last one adds no new time, so a backlog cannot grow.
    const hadBacklog = !playback.work(shouldYield, shouldPause) || countSteps(playback.run).all > before.all;
    const addedSeconds = paused || hadBacklog ? 0 : delta;
    if (addedSeconds > 0) {
      playback.addFrame(addedSeconds * 1000);
      playback.work(shouldYield, shouldPause);
    }
    this.#finishedSteps = playback.isMidStep ? before : countSteps(playback.run);
    const workMs = performance.now() - startMs;
    this.#thisFrame = { isFull: workMs > FULL_FRAME_MS, hasLongStep: wasMidStep || playback.isMidStep };
    return {
      seconds: unscaledDelta,
      lostSeconds: paused ? 0 : unscaledDelta - Math.min(addedSeconds, getScreenClamp(playback.run)),
      workMs,
      // A rewind lowers the counts.
      allSteps: Math.max(this.#finishedSteps.all - before.all, 0),
      firstLaneSteps: Math.max(this.#finishedSteps.firstLane - before.firstLane, 0),
    };
  }
}
