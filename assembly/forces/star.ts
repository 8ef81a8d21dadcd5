import { Force, integrate } from "../integrators";
import { Column, eachBody, eachBodyUnrolled, pmax, Real, splat, sqrt } from "../runtime";

/** In metres. */
export const STAR_RADIUS = 0.25;

/** Inverse-square gravity towards the origin. Inside the star it falls linearly to zero, so there is no singularity. */
@kernel(integrate)
export class Star extends Force {
  /** The gravitational parameter GM, in m³/s². */
  mass: Real;
  /** `STAR_RADIUS` squared. It is an argument because V8 would rebuild a vector constant in every iteration. */
  starRadiusSquared: Real;

  /** Returns GM / r³, which gives the acceleration when multiplied by minus the position. */
  computePull(x: Real, y: Real): Real {
    const radiusSquared = pmax(x * x + y * y, this.starRadiusSquared);
    return this.mass / (radiusSquared * sqrt(radiusSquared));
  }

  ax(x: Real, y: Real, _vx: Real, _vy: Real): Real {
    return splat(0) - this.computePull(x, y) * x;
  }

  ay(x: Real, y: Real, _vx: Real, _vy: Real): Real {
    return splat(0) - this.computePull(x, y) * y;
  }
}

/** Stores each body's pull, for the first of a series of `StarVerlet` steps. */
@kernel(eachBody)
export class StorePull extends Star {
  pull: Column;

  each(): void {
    this.pull = this.computePull(this.x, this.y);
  }
}

/** Velocity Verlet, with the same bits as `Star`'s. The pull at the end of one step is kept for the start of the next. */
@kernel(eachBodyUnrolled)
export class StarVerlet extends Star {
  pull: Column;
  halfDt: Real;

  each(): void {
    const vx = this.vx + (splat(0) - this.pull * this.x) * this.halfDt;
    const vy = this.vy + (splat(0) - this.pull * this.y) * this.halfDt;
    const x = this.x + vx * this.dt;
    const y = this.y + vy * this.dt;
    const pull = this.computePull(x, y);
    this.pull = pull;
    this.storeState(x, y, vx + (splat(0) - pull * x) * this.halfDt, vy + (splat(0) - pull * y) * this.halfDt);
  }
}
