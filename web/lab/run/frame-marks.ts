import type { WorldView } from "../../sim/index.ts";
import { lerp } from "../../time/index.ts";

const MOST_NUMBERS = 100_000;

/** Where a scene's marked bodies were drawn at each frame of this period, as x, y pairs. */
export class FrameMarks {
  readonly running: number[] = [];
  readonly flying: number[] = [];
  #period = 0;

  add({ scene, count, settings, arrays, clock }: WorldView, alpha: number): void {
    if (!scene.appearance.markedBodies) return;
    if (clock.periods !== this.#period || this.running.length + this.flying.length > MOST_NUMBERS)
      this.clear();
    this.#period = clock.periods;
    const shown = (before: number, now: number): number => (alpha < 1 ? lerp(before, now, alpha) : now);
    for (const { body: i, flies } of scene.appearance.markedBodies(count, settings.params)) {
      const marks = flies ? this.flying : this.running;
      marks.push(shown(arrays.previousX[i], arrays.x[i]), shown(arrays.previousY[i], arrays.y[i]));
    }
  }

  clear(): void {
    this.running.length = this.flying.length = 0;
  }
}
