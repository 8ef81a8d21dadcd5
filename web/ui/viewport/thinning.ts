import { LARGEST_STRIDE } from "../../render/index.ts";

/** This many bodies a lane are always drawn, however slow the drawing. */
const ALWAYS_DRAWN = 25_000;
/** This many are drawn at first, and in a still picture. */
const FIRST_DRAWN = 250_000;
const SLOW_MS = 70;
const QUICK_MS = 25;

/** Keeps the page responsive on a weak GPU by drawing only one body in `stride`. All are still simulated. */
export class Thinning {
  stride = 1;
  #bodies = 0;
  /** Frames in a row that were slow (above zero) or quick (below). */
  #streak = 0;

  /** A still picture is drawn once, so it can afford more. */
  get stillStride(): number {
    return Math.min(this.stride, Math.ceil(this.#bodies / FIRST_DRAWN));
  }

  /** Takes the time that the last frame spent on anything but stepping. */
  observe(bodies: number, drawMs: number): void {
    const largest = Math.min(Math.max(Math.floor(bodies / ALWAYS_DRAWN), 1), LARGEST_STRIDE);
    if (bodies !== this.#bodies) {
      // A new count starts thin and fills in, because one frame of millions can take seconds.
      this.#bodies = bodies;
      this.stride = Math.ceil(bodies / FIRST_DRAWN);
      this.#streak = 0;
    }
    if (drawMs > SLOW_MS) this.#streak = Math.max(this.#streak, 0) + 1;
    else this.#streak = drawMs < QUICK_MS ? Math.min(this.#streak, 0) - 1 : 0;
    if (this.#streak >= 3) this.stride = Math.min(2 * this.stride, largest);
    else if (this.#streak <= -6) this.stride = Math.ceil(this.stride / 2);
    else return;
    this.#streak = 0;
  }
}
