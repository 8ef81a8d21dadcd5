import { integrate, LinearForce } from "../integrators";
import { Column, Real } from "../runtime";

/** A damped spring pulls each body towards its own anchor point. */
@kernel(integrate)
export class Spring extends LinearForce {
  anchorX: Column;
  anchorY: Column;

  ax(x: Real, _y: Real, vx: Real, _vy: Real): Real {
    return this.stiffness * (this.anchorX - x) - this.drag * vx;
  }

  ay(_x: Real, y: Real, _vx: Real, vy: Real): Real {
    return this.stiffness * (this.anchorY - y) - this.drag * vy;
  }
}
