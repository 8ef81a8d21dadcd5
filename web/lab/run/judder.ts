import type { Frame } from "../../time/index.ts";

/** Under an engine's loop, a frame longer than this many seconds is a hitch, and is left out of judder. */
export const MIN_HITCH_SECONDS = 0.1;

/**
 * Measures how uneven motion looks. In each frame the picture should advance by the time that the frame took.
 * Judder is the RMS error in that, as a fraction of the RMS frame time.
 */
export class JudderMeter {
  #sumOfSquaredErrors = 0;
  #sumOfSquaredFrameTimes = 0;
  /** How many seconds the picture was behind the latest step, because of interpolation. */
  #previousLag = NaN;

  get value(): number {
    const frameTimes = this.#sumOfSquaredFrameTimes;
    return frameTimes > 0 ? Math.sqrt(this.#sumOfSquaredErrors / frameTimes) : 0;
  }

  /**
   * @param simulated The game time that the frame's steps covered, in seconds.
   * @param elapsed The game time that they should have covered, or undefined to leave this frame out.
   */
  addFrame(
    { stepSize, alpha }: Frame,
    interpolated: boolean,
    simulated: number,
    elapsed: number | undefined,
  ): void {
    const lag = interpolated ? stepSize * (1 - Math.min(alpha, 1)) : 0;
    if (elapsed !== undefined && !Number.isNaN(this.#previousLag)) {
      const shown = simulated + this.#previousLag - lag;
      this.#sumOfSquaredErrors += (shown - elapsed) ** 2;
      this.#sumOfSquaredFrameTimes += elapsed ** 2;
    }
    this.#previousLag = lag;
  }

  clone(): JudderMeter {
    const copy = new JudderMeter();
    copy.#sumOfSquaredErrors = this.#sumOfSquaredErrors;
    copy.#sumOfSquaredFrameTimes = this.#sumOfSquaredFrameTimes;
    copy.#previousLag = this.#previousLag;
    return copy;
  }
}
