import { Force, integrate } from "../integrators";
import { pmax, Real, splat, sqrt } from "../runtime";

export const STAR_RADIUS = 0.25;

/** Inverse-square gravity toward the origin. Inside the star it falls to nothing. */
@kernel(integrate)
export class Star extends Force {
  mass: Real;

  pull(x: Real, y: Real): Real {
    const squared = pmax(x * x + y * y, splat(<f32>(STAR_RADIUS * STAR_RADIUS)));
    return this.mass / (squared * sqrt(squared));
  }

  ax(x: Real, y: Real, _vx: Real, _vy: Real): Real {
    return splat(0) - this.pull(x, y) * x;
  }

  ay(x: Real, y: Real, _vx: Real, _vy: Real): Real {
    return splat(0) - this.pull(x, y) * y;
  }
}
