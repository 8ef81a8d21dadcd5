/** Text that changes more often than this cannot be read. */
const READOUT_SECONDS = 0.25;

/** Averages over the last fraction of a second. */
export interface Rates {
  /** The time that one step takes to compute. */
  stepMs: number;
  /** The first lane's steps in a second of wall time. */
  stepsPerSecond: number;
  /** The share of real time that the simulation keeps up with. It is 1 unless the machine is too slow. */
  speedRatio: number;
}

/** What happened in one frame of the real screen, or the sum over several. */
interface FrameTotals {
  seconds: number;
  /** Real time that was not passed on to the lanes, because they were behind. */
  lostSeconds: number;
  workMs: number;
  allSteps: number;
  firstLaneSteps: number;
}

const ZERO: FrameTotals = { seconds: 0, lostSeconds: 0, workMs: 0, allSteps: 0, firstLaneSteps: 0 };

export class RateMeter {
  #totals = { ...ZERO };
  #speedRatio = 1;

  /** Adds a frame, and returns the rates whenever a new readout is due. */
  addFrame(frame: FrameTotals, paused: boolean): Rates | undefined {
    for (const key of Object.keys(frame) as (keyof FrameTotals)[]) this.#totals[key] += frame[key];
    const { seconds, lostSeconds, workMs, allSteps, firstLaneSteps } = this.#totals;
    if (seconds < READOUT_SECONDS) return undefined;
    this.#totals = { ...ZERO };
    // Smoothed over about a second, so that one slow frame does not flash a warning.
    const blend = paused ? 1 : Math.min(seconds, 1);
    this.#speedRatio += (1 - lostSeconds / seconds - this.#speedRatio) * blend;
    return {
      stepMs: allSteps > 0 ? workMs / allSteps : 0,
      stepsPerSecond: firstLaneSteps / seconds,
      speedRatio: this.#speedRatio,
    };
  }
}
