import { Column, Pass, Real } from "../runtime";

export enum Method {
  Euler,
  SemiImplicit,
  Verlet,
  RungeKutta,
  Exact,
}

export abstract class Motion extends Pass {
  x: Column;
  y: Column;
  vx: Column;
  vy: Column;
  dt: Real;

  place(x: Real, y: Real, vx: Real, vy: Real): void {
    this.x = x;
    this.y = y;
    this.vx = vx;
    this.vy = vy;
  }
}

/** What the integrators step. A force has `ax(x, y, vx, vy)` and `ay(x, y, vx, vy)`, which give the acceleration. */
export abstract class Force extends Motion {
  method: Method;
}

/** A constant, less stiffness × position, less drag × velocity. Only such a force takes the `exact` method. */
export abstract class LinearForce extends Force {
  stiffness: Real;
  drag: Real;
  /** The exact step, in terms of the starting velocity and acceleration. */
  xFromV: Real;
  xFromA: Real;
  vFromV: Real;
  vFromA: Real;
}

/** Ends a step. A force with an `endStep` of its own, as for a floor, has the last word. */
export function endStep<F>(force: F, x: Real, y: Real, vx: Real, vy: Real): void {
  if (isDefined(force.endStep)) force.endStep(x, y, vx, vy);
  else force.place(x, y, vx, vy);
}
