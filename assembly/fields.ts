// A field gives the integrators an acceleration. It has no data of its own: `this` is the pass.
// `stage` counts an integrator's evaluations within one step.
import { mul, splat, sub } from "./lanes";

/** Gravity and linear drag over a floor. */
@unmanaged
export class Flight<T> {
  @inline ax(_stage: i32, _i: i32, _gravity: T, drag: T, _x: T, _y: T, vx: T): T {
    return sub<T>(splat<T>(0), mul<T>(drag, vx));
  }
  @inline ay(_stage: i32, _i: i32, gravity: T, drag: T, _x: T, _y: T, vy: T): T {
    return sub<T>(gravity, mul<T>(drag, vy));
  }
  @inline hasFloor(): bool {
    return true;
  }
  @inline keepsResult(): bool {
    return true;
  }
}
