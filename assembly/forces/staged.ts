import { Force, integrate } from "../integrators";
import { bodyIndex, Column, Real, Reals } from "../runtime";

/** The integrator's current stage: how many accelerations it has already evaluated in this step. */
let stage = 0;

/**
 * Integrates a force between bodies, such as N-body gravity, where an acceleration depends on every body's
 * position. The host runs this kernel once for each of the integrator's stages (RK4 has four). Each run records
 * that stage's positions, and another kernel then computes the accelerations there. A final run reads all the
 * accelerations, and is the only one that moves the bodies.
 */
@kernel(integrate)
export class Staged extends Force {
  /** The stage whose positions to record in `stageX` and `stageY`, or -1 for the final run. */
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
    if (this.wanted < 0) this.storeState(x, y, vx, vy);
  }
}
