// Decides which of a display's frames run the steps of a locked frame rate, and what time each step has.
import { Clock, UNIT_CHECK } from "./clock.ts";

/** The weight of the newest frame in the average frame length. */
const AVERAGE_WEIGHT = 0.1;
/**
 * Steps are reported as longer by this many milliseconds, which is more than the rounding error of a timestamp.
 * Otherwise a game's own limiter, such as `now - last >= 1000 / 60`, would skip about half of them.
 */
const STEP_SURPLUS_MS = 1e-7;
/** A step's time follows on from the last one's, unless the clock has it this many milliseconds elsewhere. */
const MAX_DRIFT_MS = 0.01;
/** If a step is further than this from a whole number of frames, as at 144 Hz, there is no cadence to keep. */
const MAX_OFF_CADENCE = 0.25;
/**
 * A step may run this many milliseconds early. Otherwise, one that is due exactly at a frame would run in that frame or
 * the next, depending on how the timer was rounded.
 */
const EARLY_MS = 0.5;

export class StepScheduler {
  readonly stepMs: number;
  readonly maxDeltaMs: number;
  readonly #rate: number;
  #clock: Clock | undefined;
  #lastFrameMs = 0;
  #lastStepMs = 0;
  #averageFrameMs = 0;
  #framesSinceStep = 0;

  /** @param maxDelta In seconds. */
  constructor(rate: number, maxDelta: number) {
    this.#rate = rate;
    this.stepMs = 1000 / rate;
    this.maxDeltaMs = 1000 * maxDelta;
  }

  /** The time of the next step. It is Infinity until the first frame. */
  get nextStepMs(): number {
    return this.#clock ? this.#lastStepMs + this.stepMs : Infinity;
  }

  /** Makes the next frame run exactly one step, however long it has been since the last. */
  restart(): void {
    this.#clock = undefined;
  }

  /** The times of the steps to run in a frame, in milliseconds. */
  listSteps(timestampMs: number): number[] {
    const frameMs = Math.min(timestampMs - this.#lastFrameMs, this.stepMs);
    this.#lastFrameMs = timestampMs;
    if (!this.#clock) return this.#start(timestampMs);
    this.#averageFrameMs += (frameMs - this.#averageFrameMs) * (this.#averageFrameMs ? AVERAGE_WEIGHT : 1);
    // A clock keeps its cadence through timer noise only if it is ticked about once a step. So at 120 Hz, every
    // second frame is left out.
    const isAboutAStepLater = (++this.#framesSinceStep + 0.5) * this.#averageFrameMs >= this.stepMs;
    if (!isAboutAStepLater && timestampMs + EARLY_MS < this.nextStepMs) return [];

    const framesPerStep = this.stepMs / this.#averageFrameMs;
    this.#clock.snap =
      framesPerStep < 1 || Math.abs(framesPerStep - Math.round(framesPerStep)) < MAX_OFF_CADENCE;
    const { steps } = this.#clock.tick(timestampMs);
    if (steps > 0) this.#framesSinceStep = 0;
    const firstMs = timestampMs + EARLY_MS - 1000 * this.#clock.ledger.pending - (steps - 1) * this.stepMs;
    if (Math.abs(firstMs - this.nextStepMs) > MAX_DRIFT_MS) this.#lastStepMs = firstMs - this.stepMs;
    return Array.from({ length: steps }, () => {
      this.#lastStepMs += this.stepMs + STEP_SURPLUS_MS;
      return this.#lastStepMs;
    });
  }

  #start(timestampMs: number): number[] {
    this.#clock = new Clock({ stepRate: this.#rate, maxDelta: this.maxDeltaMs / 1000 });
    this.#clock[UNIT_CHECK] = undefined;
    this.#clock.tick(timestampMs - EARLY_MS);
    this.#lastStepMs = timestampMs;
    this.#framesSinceStep = 0;
    return [timestampMs];
  }
}
