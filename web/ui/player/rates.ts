/** Text that changes more often than this cannot be read. */
const READOUT_SECONDS = 0.25;

/** Averages over the last fraction of a second, or over the last step if that took longer. */
export interface Rates {
  /** The time that one step takes to compute. While a step is taking longer than the last, it is the time so far. */
  stepMs: number;
  /** The first lane's steps in a second of wall time. */
  stepsPerSecond: number;
  /** The share of real time that the simulation keeps up with. It is 1 unless the machine is too slow. */
  speedRatio: number;
}

/** What happened in one frame of the real screen, or the sum over several. */
export interface FrameTotals {
  seconds: number;
  /** Real time that was not passed on to the lanes, because they were behind. */
  lostSeconds: number;
  workMs: number;
  allSteps: number;
  firstLaneSteps: number;
}

export const IDLE_FRAME: FrameTotals = {
  seconds: 0,
  lostSeconds: 0,
  workMs: 0,
  allSteps: 0,
  firstLaneSteps: 0,
};

/** In a stretch with no step, more than this share of the time spent working means that a step is under way. */
const MIN_BUSY_SHARE = 0.25;

export class RateMeter {
  #totals = { ...IDLE_FRAME };
  #secondsSinceReadout = 0;
  #rates: Rates = { stepMs: 0, stepsPerSecond: 0, speedRatio: 1 };
  /** The first lane's steps may be further apart than those of the lanes together. */
  #firstLaneSeconds = 0;

  /** Adds a frame, and returns the rates whenever a new readout is due. */
  addFrame(frame: FrameTotals, paused: boolean): Rates | undefined {
    for (const key of Object.keys(frame) as (keyof FrameTotals)[]) this.#totals[key] += frame[key];
    this.#secondsSinceReadout += frame.seconds;
    this.#firstLaneSeconds += frame.seconds;
    if (this.#secondsSinceReadout < READOUT_SECONDS) return undefined;
    this.#secondsSinceReadout = 0;

    const { seconds, lostSeconds, workMs, allSteps, firstLaneSteps } = this.#totals;
    const last = this.#rates;
    const isStepUnfinished = allSteps === 0 && workMs > MIN_BUSY_SHARE * 1000 * seconds;
    // Smoothed over about a second, so that one slow frame does not flash a warning.
    const blend = paused ? 1 : Math.min(seconds, 1);
    const stepsPerSecond = firstLaneSteps / this.#firstLaneSeconds;
    this.#rates = {
      stepMs: isStepUnfinished ? Math.max(last.stepMs, workMs) : workMs / (allSteps || Infinity),
      stepsPerSecond: stepsPerSecond || Math.min(last.stepsPerSecond, 1 / this.#firstLaneSeconds),
      speedRatio: last.speedRatio + (1 - lostSeconds / seconds - last.speedRatio) * blend,
    };
    if (!isStepUnfinished) this.#totals = { ...IDLE_FRAME };
    if (firstLaneSteps > 0 || paused) this.#firstLaneSeconds = 0;
    return this.#rates;
  }
}
