import type { Frame } from "../../time/index.ts";

/** Under an engine, a longer frame is a hitch, which counts as time lost or a leap and not as judder. */
export const LONGEST_JUDGED = 0.1;

/** How unevenly things appear to move: the RMS error of a frame's motion, as a fraction of that motion. */
export class Judder {
  /** Sums of squares, of how far each frame's motion was from its length and of that length. */
  #slip = 0;
  #length = 0;
  /** How far the picture is behind the last step. */
  #lag = NaN;

  get value(): number {
    return this.#length > 0 ? Math.sqrt(this.#slip / this.#length) : 0;
  }

  /** A frame whose steps cover `moved` of game time, where `elapsed` would be even. With no `elapsed` it is not judged. */
  add({ stepSize, alpha }: Frame, interpolated: boolean, moved: number, elapsed: number | undefined): void {
    const lag = interpolated ? stepSize * (1 - Math.min(alpha, 1)) : 0;
    if (elapsed !== undefined && !Number.isNaN(this.#lag)) {
      this.#slip += (moved + this.#lag - lag - elapsed) ** 2;
      this.#length += elapsed ** 2;
    }
    this.#lag = lag;
  }

  clone(): Judder {
    const copy = new Judder();
    [copy.#slip, copy.#length, copy.#lag] = [this.#slip, this.#length, this.#lag];
    return copy;
  }
}
