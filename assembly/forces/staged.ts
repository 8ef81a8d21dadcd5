import { Force, integrate } from "../integrators";
import { bodyIndex, Column, Real, Reals } from "../runtime";

/** How many accelerations the integrator has asked for in this step. */
let stage = 0;

/**
 * For forces between bodies, which cannot be known for one body alone. The host runs the step once
 * for each of the method's stages: a run notes where that stage puts every body, and another kernel
 * works out the accelerations there. The last run has them all, and only it moves the bodies.
 */
@kernel(integrate)
export class Staged extends Force {
  /** The stage whose positions are wanted, or -1 once every acceleration is known. */
  wanted: i32;
  stageX: Column;
  stageY: Column;
  /** An x and a y column for each stage, `stride` words apart. */
  accelerations: Reals;
  stride: i32;

  ax(x: Real, y: Real, _vx: Real, _vy: Real): Real {
    if (stage === this.wanted) {
      this.stageX = x;
      this.stageY = y;
    }
    return this.accelerations[2 * stage * this.stride + bodyIndex()];
  }

  ay(_x: Real, _y: Real, _vx: Real, _vy: Real): Real {
    return this.accelerations[(2 * stage++ + 1) * this.stride + bodyIndex()];
  }

  endStep(x: Real, y: Real, vx: Real, vy: Real): void {
    stage = 0;
    if (this.wanted < 0) this.place(x, y, vx, vy);
  }
}
