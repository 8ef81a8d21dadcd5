const READOUT_SECONDS = 0.25;

export interface Rates {
  fps: number;
  stepMs: number;
  stepsPerFrame: number;
  /** The fraction of real time that the displays are keeping up with. */
  speedRatio: number;
}

const NOTHING = { seconds: 0, lost: 0, frames: 0, workMs: 0, steps: 0, laneSteps: 0, laneFrames: 0 };
type Tally = typeof NOTHING;

/** Sums what real frames did, and gives their rates a few times a second. */
export class RateMeter {
  #tally = { ...NOTHING };
  #pace = 1;

  add(frame: Tally, paused: boolean): Rates | undefined {
    for (const key of Object.keys(frame) as (keyof Tally)[]) this.#tally[key] += frame[key];
    const { seconds, lost, frames, workMs, steps, laneSteps, laneFrames } = this.#tally;
    if (seconds < READOUT_SECONDS) return undefined;
    this.#tally = { ...NOTHING };
    this.#pace += (1 - lost / seconds - this.#pace) * (paused ? 1 : Math.min(seconds, 1));
    return {
      fps: frames / seconds,
      stepMs: steps > 0 ? workMs / steps : 0,
      stepsPerFrame: laneSteps / Math.max(laneFrames, 1),
      speedRatio: this.#pace,
    };
  }
}
