import { Column, eachBody, Pass, pmax, Real, splat } from "../runtime";

/** The pointer's effect on velocity: a pull toward it, a swirl round it and a grip that drags along. */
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
  inverseReachSquared: Real;
  pull: Real;
  swirl: Real;
  grip: Real;

  each(): void {
    const dx = this.pointerX - this.x;
    const dy = this.pointerY - this.y;
    const weight = pmax(splat(0), splat(1) - (dx * dx + dy * dy) * this.inverseReachSquared);
    this.vx += weight * (this.pull * dx + this.swirl * dy + this.grip * (this.pointerVx - this.vx));
    this.vy += weight * (this.pull * dy - this.swirl * dx + this.grip * (this.pointerVy - this.vy));
  }
}
