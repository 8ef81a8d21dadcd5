import { integrate, LinearForce } from "../integrators";
import { choose, pmax, Real } from "../runtime";

/** Gravity and linear drag over a floor. */
@kernel(integrate)
export class Flight extends LinearForce {
  gravity: Real;
  floor: Real;
  /** Minus the bounce. */
  rebound: Real;
  /** floor × (1 + bounce) */
  lift: Real;
  /** 1 - drag × dt */
  keep: Real;
  /** gravity × dt */
  fall: Real;

  ax(_x: Real, _y: Real, vx: Real, _vy: Real): Real {
    return -this.drag * vx;
  }

  ay(_x: Real, _y: Real, _vx: Real, vy: Real): Real {
    return -this.gravity - this.drag * vy;
  }

  /** Euler's two methods with v + a·dt multiplied out, which is half the arithmetic. */
  firstOrderStep(explicit: bool, x: Real, y: Real, vx: Real, vy: Real): void {
    const newVx = this.keep * vx;
    const newVy = this.keep * vy - this.fall;
    x += (explicit ? vx : newVx) * this.dt;
    y += (explicit ? vy : newVy) * this.dt;
    this.endStep(x, y, newVx, newVy);
  }

  /**
   * A body below the floor is mirrored above it, its depth and speed scaled by the bounce. Skipping
   * this when no body needs it is slower: the branch is too hard to predict.
   */
  endStep(x: Real, y: Real, vx: Real, vy: Real): void {
    this.place(x, pmax(y, this.lift + y * this.rebound), vx, choose(y < this.floor, vy * this.rebound, vy));
  }
}
