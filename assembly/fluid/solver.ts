// Solves the pressure equation A·pressure = b by the conjugate gradient method, preconditioned with one
// multigrid V-cycle (MGPCG). A V-cycle spreads a correction across the whole tank, so a few iterations are
// enough for a grid of any size. web/sim/scenes/fluid/pressure.ts runs these kernels in order.
import { choose, doubled, Ints, Real, Reals, splat } from "../runtime";
import { eachWaterCell, MultigridLevel, Strip, sumOverWaterCells } from "./multigrid";

abstract class PressureSolverPass extends MultigridLevel {
  /** The outflow that the pressure has yet to cause. On the finest level it is b − A·pressure. */
  residual: Reals;
  /** The V-cycle's estimate of the pressure that would remove the residual, before its last smoothing. */
  estimate: Reals;
  /** This holds residual − A·estimate during a V-cycle, and A·direction after it. */
  scratch: Reals;
  /** The V-cycle's result. On the finest level it is the preconditioned residual. */
  smoothed: Reals;

  /** Also does the V-cycle's first smoothing, which is one Jacobi iteration from zero. */
  setResidual(cell: i32, residual: Real): void {
    this.residual[cell] = residual;
    this.estimate[cell] = residual * this.jacobiScale[cell];
  }
}

/** Subtracts from b the outflow that the warm-start pressure already causes. */
@kernel(eachWaterCell)
@barrier(16)
export class ComputeInitialResidual extends PressureSolverPass {
  pressure: Reals;

  visitCell(cell: i32, _strip: Ints, _offset: i32): void {
    this.setResidual(cell, this.residual[cell] - this.applyMatrix(this.pressure, cell));
  }
}

/** Finds the residual that the estimate leaves, for the coarser level to remove. */
@kernel(eachWaterCell)
@barrier(16)
export class ComputeRemainingResidual extends PressureSolverPass {
  visitCell(cell: i32, _strip: Ints, _offset: i32): void {
    this.scratch[cell] = this.residual[cell] - this.applyMatrix(this.estimate, cell);
  }
}

/** Restriction: takes the finer level's remaining residual as this level's residual. */
@kernel(eachWaterCell)
@barrier(16)
export class RestrictResidual extends PressureSolverPass {
  visitCell(cell: i32, strip: Ints, offset: i32): void {
    this.setResidual(cell, this.sumFinerCells(this.scratch, strip, offset));
  }
}

/** Prolongation: adds the coarser level's result to this level's estimate. */
@kernel(eachWaterCell)
@barrier(16)
export class ProlongCorrection extends PressureSolverPass {
  visitCell(cell: i32, strip: Ints, offset: i32): void {
    const correction = doubled(this.smoothed.from(strip[Strip.CoarserCell]), offset);
    this.estimate[cell] += choose(this.diagonal[cell] > splat(0), correction, splat(0));
  }
}

/** Does one Jacobi iteration. It also sums smoothed · residual, which measures the remaining error. */
@kernel(sumOverWaterCells)
@barrier(16)
export class SmoothEstimate extends PressureSolverPass {
  partialSums: Reals;

  visitCell(cell: i32): Real {
    const residual = this.residual[cell];
    const smoothed =
      this.estimate[cell] + this.jacobiScale[cell] * (residual - this.applyMatrix(this.estimate, cell));
    this.smoothed[cell] = smoothed;
    return smoothed * residual;
  }
}

/** Computes the next search direction of the conjugate gradient method. */
@kernel(eachWaterCell)
@barrier(16)
export class UpdateSearchDirection extends PressureSolverPass {
  direction: Reals;
  /** The weight of the previous direction, which textbooks call β. */
  previousDirectionWeight: Real;

  visitCell(cell: i32, _strip: Ints, _offset: i32): void {
    this.direction[cell] = this.smoothed[cell] + this.previousDirectionWeight * this.direction[cell];
  }
}

/** Computes A·direction. It also sums direction · A·direction, from which the host gets the search distance. */
@kernel(sumOverWaterCells)
@barrier(16)
export class MultiplySearchDirection extends PressureSolverPass {
  direction: Reals;
  partialSums: Reals;

  visitCell(cell: i32): Real {
    const outflow = this.applyMatrix(this.direction, cell);
    this.scratch[cell] = outflow;
    return outflow * this.direction[cell];
  }
}

/** Moves the pressure along the search direction, and updates the residual to match. */
@kernel(eachWaterCell)
@barrier(16)
export class UpdatePressure extends PressureSolverPass {
  direction: Reals;
  pressure: Reals;
  /** How far to move along the direction, which textbooks call α. */
  searchDistance: Real;

  visitCell(cell: i32, _strip: Ints, _offset: i32): void {
    this.pressure[cell] += this.searchDistance * this.direction[cell];
    this.setResidual(cell, this.residual[cell] - this.searchDistance * this.scratch[cell]);
  }
}
