// A field gives the integrators an acceleration. It has no data of its own: `this` is the pass.
// `stage` counts an integrator's evaluations within one step.
import { addMul, div, larger, mul, root, splat, sub } from "./lanes";
import { column, get, integer, put } from "./pass";
import { Anchor, Staged } from "./slots";

/** Gravity and linear drag over a floor. */
@unmanaged
export class Flight<T> {
  @inline ax(_stage: i32, _i: i32, _gravity: T, slowing: T, _x: T, _y: T, vx: T): T {
    return mul<T>(slowing, vx);
  }
  @inline ay(_stage: i32, _i: i32, gravity: T, slowing: T, _x: T, _y: T, vy: T): T {
    return addMul<T>(gravity, slowing, vy);
  }
  @inline isUniform(): bool {
    return true;
  }
  @inline hasFloor(): bool {
    return true;
  }
  @inline keepsResult(): bool {
    return true;
  }
}

/** A damped spring from each body to its own anchor. */
@unmanaged
export class Spring<T> {
  @inline ax(_stage: i32, i: i32, stiffness: T, slowing: T, x: T, _y: T, vx: T): T {
    const anchor = get<T>(column(changetype<usize>(this), Anchor.X), i);
    return addMul<T>(mul<T>(stiffness, sub<T>(anchor, x)), slowing, vx);
  }
  @inline ay(_stage: i32, i: i32, stiffness: T, slowing: T, _x: T, y: T, vy: T): T {
    const anchor = get<T>(column(changetype<usize>(this), Anchor.Y), i);
    return addMul<T>(mul<T>(stiffness, sub<T>(anchor, y)), slowing, vy);
  }
  @inline isUniform(): bool {
    return false;
  }
  @inline hasFloor(): bool {
    return false;
  }
  @inline keepsResult(): bool {
    return true;
  }
}

/** Inverse-square gravity toward the origin. Inside the star, of radius 0.25, it falls to nothing. */
@unmanaged
export class Star<T> {
  @inline pull(mass: T, x: T, y: T): T {
    const squared = larger<T>(addMul<T>(mul<T>(x, x), y, y), splat<T>(0.0625));
    return div<T>(mass, mul<T>(squared, root<T>(squared)));
  }
  @inline ax(_stage: i32, _i: i32, mass: T, _slowing: T, x: T, y: T, _vx: T): T {
    return sub<T>(splat<T>(0), mul<T>(this.pull(mass, x, y), x));
  }
  @inline ay(_stage: i32, _i: i32, mass: T, _slowing: T, x: T, y: T, _vy: T): T {
    return sub<T>(splat<T>(0), mul<T>(this.pull(mass, x, y), y));
  }
  @inline isUniform(): bool {
    return false;
  }
  @inline hasFloor(): bool {
    return false;
  }
  @inline keepsResult(): bool {
    return true;
  }
}

/**
 * For forces between bodies, which cannot be known for one body alone. The host runs the step once
 * for each stage: a run notes where that stage puts every body, and the host then works out the
 * accelerations there. The last run has them all, and only it keeps its result.
 */
@unmanaged
export class Mutual<T> {
  @inline along(axis: i32, stage: i32, i: i32, position: T): T {
    const pass = changetype<usize>(this);
    const stride = integer(pass, Staged.Stride);
    if (stage === integer(pass, Staged.Wanted))
      put<T>(column(pass, Staged.Query), axis * stride + i, position);
    return get<T>(column(pass, Staged.Accelerations), (2 * stage + axis) * stride + i);
  }
  @inline ax(stage: i32, i: i32, _strength: T, _slowing: T, x: T, _y: T, _vx: T): T {
    return this.along(0, stage, i, x);
  }
  @inline ay(stage: i32, i: i32, _strength: T, _slowing: T, _x: T, y: T, _vy: T): T {
    return this.along(1, stage, i, y);
  }
  @inline isUniform(): bool {
    return false;
  }
  @inline hasFloor(): bool {
    return false;
  }
  @inline keepsResult(): bool {
    return integer(changetype<usize>(this), Staged.Wanted) < 0;
  }
}
