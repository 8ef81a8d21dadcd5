import { integrate, LinearForce } from "../integrators";
import { multiplyIf, pmax, Real } from "../runtime";

/** Projectile motion with gravity, linear drag and a floor to bounce on. */
@kernel(integrate)
export class Flight extends LinearForce {
  gravity: Real;
  /** The floor's height. */
  floor: Real;
  /** -restitution */
  rebound: Real;
  /** floor × (1 + restitution) */
  bounceOffset: Real;
  /** 1 - drag × dt */
  keep: Real;
  /** gravity × dt */
  fall: Real;
  /** 1, as an argument because V8 would rebuild a vector constant in every iteration. */
  one: Real;

  ax(_x: Real, _y: Real, vx: Real, _vy: Real): Real {
    return -this.drag * vx;
  }

  ay(_x: Real, _y: Real, _vx: Real, vy: Real): Real {
    return -this.gravity - this.drag * vy;
  }

  /** Explicit or semi-implicit Euler with v + a·dt expanded, which halves the arithmetic. */
  firstOrderStep(isExplicit: bool, x: Real, y: Real, vx: Real, vy: Real): void {
    const newVx = this.keep * vx;
    const newVy = this.keep * vy - this.fall;
    x += (isExplicit ? vx : newVx) * this.dt;
    y += (isExplicit ? vy : newVy) * this.dt;
    this.endStep(x, y, newVx, newVy);
  }

  /**
   * Reflects a body that ended below the floor, scaling its depth and vertical speed by the restitution.
   * A branch to skip this when no body has hit would be slower, because it is too hard to predict.
   */
  endStep(x: Real, y: Real, vx: Real, vy: Real): void {
    const newY = pmax(y, this.bounceOffset + y * this.rebound);
    const newVy = multiplyIf(y < this.floor, vy, this.rebound, this.one);
    this.storeState(x, newY, vx, newVy);
  }
}
