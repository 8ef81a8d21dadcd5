import { Column, eachBody, Pass, pmax, Real, splat } from "../runtime";

/** Applies one step's impulse from the pointer to the bodies near it. The host folds dt into the three strengths. */
@kernel(eachBody)
export class Kick extends Pass {
  x: Column;
  y: Column;
  vx: Column;
  vy: Column;
  pointerX: Real;
  pointerY: Real;
  pointerVx: Real;
  pointerVy: Real;
  /** 1 / r², where r is the distance at which the impulse fades to zero. */
  inverseReachSquared: Real;
  /** The velocity gained towards the pointer, per unit of distance from it. A negative value repels. */
  pull: Real;
  /** The velocity gained around the pointer, per unit of distance from it. */
  swirl: Real;
  /** The fraction by which a body's velocity is blended towards the pointer's. */
  grip: Real;

  each(): void {
    const dx = this.pointerX - this.x;
    const dy = this.pointerY - this.y;
    const falloff = pmax(splat(0), splat(1) - (dx * dx + dy * dy) * this.inverseReachSquared);
    this.vx += falloff * (this.pull * dx + this.swirl * dy + this.grip * (this.pointerVx - this.vx));
    this.vy += falloff * (this.pull * dy - this.swirl * dx + this.grip * (this.pointerVy - this.vy));
  }
}
