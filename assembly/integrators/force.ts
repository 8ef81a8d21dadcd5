// The base classes of kernels that move bodies.
import { Column, Pass, Real } from "../runtime";

export enum Method {
  Euler,
  SemiImplicit,
  Verlet,
  RungeKutta,
  Exact,
}

/** A kernel that advances positions and velocities by `dt` seconds. */
export abstract class Motion extends Pass {
  x: Column;
  y: Column;
  vx: Column;
  vy: Column;
  dt: Real;

  storeState(x: Real, y: Real, vx: Real, vy: Real): void {
    this.x = x;
    this.y = y;
    this.vx = vx;
    this.vy = vy;
  }
}

/** A kernel that `integrate` can step. A subclass defines the acceleration as `ax(x, y, vx, vy)` and `ay(x, y, vx, vy)`. */
export abstract class Force extends Motion {
  method: Method;
}

/** A force of the form a = constant - stiffness·x - drag·v. Only such a force supports the `exact` method. */
export abstract class LinearForce extends Force {
  stiffness: Real;
  drag: Real;
  /** The exact step's coefficients: x += v·xFromV + a·xFromA, and v = v·vFromV + a·vFromA. */
  xFromV: Real;
  xFromA: Real;
  vFromV: Real;
  vFromA: Real;
}

/** Stores a step's result. A force may define its own `endStep` to adjust the result first, as a floor collision does. */
export function endStep<F>(force: F, x: Real, y: Real, vx: Real, vy: Real): void {
  if (isDefined(force.endStep)) force.endStep(x, y, vx, vy);
  else force.storeState(x, y, vx, vy);
}
