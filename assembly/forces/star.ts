import { Force, integrate } from "../integrators";
import { pmax, Real, splat, sqrt } from "../runtime";

/** In metres. */
export const STAR_RADIUS = 0.25;

/** Inverse-square gravity towards the origin. Inside the star it falls linearly to zero, so there is no singularity. */
@kernel(integrate)
export class Star extends Force {
  /** The gravitational parameter GM, in m³/s². */
  mass: Real;

  /** Returns GM / r³, which gives the acceleration when multiplied by minus the position. */
  computePull(x: Real, y: Real): Real {
    const radiusSquared = pmax(x * x + y * y, splat(<f32>(STAR_RADIUS * STAR_RADIUS)));
    return this.mass / (radiusSquared * sqrt(radiusSquared));
  }

  ax(x: Real, y: Real, _vx: Real, _vy: Real): Real {
    return splat(0) - this.computePull(x, y) * x;
  }

  ay(x: Real, y: Real, _vx: Real, _vy: Real): Real {
    return splat(0) - this.computePull(x, y) * y;
  }
}
