import type { WorldView } from "../../sim/index.ts";
import { lerp } from "../../time/index.ts";

/** The marks are cleared when they hold this many coordinates, which bounds their memory and drawing time. */
const MAX_COORDINATES = 100_000;

/** Where a scene's marked bodies were drawn in each frame since the scene last repeated, as x, y pairs. */
export class FrameMarks {
  /** The marks of bodies that run along a track. */
  readonly running: number[] = [];
  /** The marks of bodies that fly through the air. */
  readonly flying: number[] = [];
  #period = 0;

  add({ scene, count, settings, arrays, clock }: WorldView, alpha: number): void {
    if (!scene.appearance.markedBodies) return;
    const isFull = this.running.length + this.flying.length > MAX_COORDINATES;
    if (clock.periods !== this.#period || isFull) {
      this.running.length = 0;
      this.flying.length = 0;
    }
    this.#period = clock.periods;
    const interpolate = (previous: number, current: number): number =>
      alpha < 1 ? lerp(previous, current, alpha) : current;
    const { x, y, previousX, previousY } = arrays;
    for (const { body, flies } of scene.appearance.markedBodies(count, settings.params)) {
      const marks = flies ? this.flying : this.running;
      marks.push(interpolate(previousX[body], x[body]), interpolate(previousY[body], y[body]));
    }
  }
}
