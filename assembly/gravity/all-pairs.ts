// Gravity by direct summation over every pair of stars, which all have the same mass. Forces are per unit mass
// until `SumPairForces` scales them.
import { bodyIndex, Column, eachBody, Floats, Pass, Real, Reals, splat, sqrt, WIDTH } from "../runtime";

/** The pairs are split into this many groups for any thread count, so that forces are always added in the same order. */
export const PAIR_GROUPS = 16;

/** One pass pairs this many stars with all later ones, so that no group takes long enough to hold up a page. */
export const STARS_PER_PASS = 2048;

abstract class AllPairsPass extends Pass {
  count: i32;
  /** Plummer softening, in m². It is added to each squared distance, so that close stars exert a finite force. */
  softeningSquared: Real;

  computeDistanceSquared(dx: Real, dy: Real): Real {
    return this.softeningSquared + dx * dx + dy * dy;
  }

  computeInverseDistanceCubed(dx: Real, dy: Real): Real {
    const distanceSquared = this.computeDistanceSquared(dx, dy);
    return splat(1) / (distanceSquared * sqrt(distanceSquared));
  }
}

/** Sums the forces within each group. The range counts groups, and a group pairs every 16th star with all later stars. */
@kernel
@barrier(1)
export class AccumulatePairForces extends AllPairsPass {
  /** The positions, padded to a multiple of 4 with stars so far away that their force is exactly zero. */
  stageX: Reals;
  stageY: Reals;
  /** An x and a y column for each group, `stride` words apart. After its stars, a column has room for four partial sums. */
  groupForces: Reals;
  stride: i32;
  /** A multiple of `STARS_PER_PASS`. The first pass clears the forces. */
  firstStar: i32;

  run(from: i32, to: i32): void {
    const paddedCount = (this.count + 3) & ~3;
    for (let group = from; group < to; group++) {
      const forcesX = this.groupForces.from(2 * group * this.stride);
      const forcesY = forcesX.from(this.stride);
      for (let i = 0; this.firstStar === 0 && i < paddedCount; i += WIDTH) {
        forcesX[i] = splat(0);
        forcesY[i] = splat(0);
      }
      for (
        let i = this.firstStar + group;
        i < min(this.firstStar + STARS_PER_PASS, this.count);
        i += PAIR_GROUPS
      ) {
        for (let part = 0; part < 4; part += WIDTH)
          this.accumulatePairs(i, part, paddedCount, forcesX, forcesY);
        addPartialSums(changetype<Floats>(forcesX), i, paddedCount);
        addPartialSums(changetype<Floats>(forcesY), i, paddedCount);
      }
    }
  }

  /**
   * Pairs star i with the stars whose index modulo 4 is `part`, and applies each force to both stars. The force
   * on star i is kept as four partial sums, so that the SIMD and scalar builds add in the same order.
   */
  accumulatePairs(i: i32, part: i32, paddedCount: i32, forcesX: Reals, forcesY: Reals): void {
    const x = splat(changetype<Floats>(this.stageX)[i]);
    const y = splat(changetype<Floats>(this.stageY)[i]);
    // Pairs within the star's own block of four are visited from both ends, so here they act only on star i.
    const first = (i & ~3) + part;
    const firstDx = this.stageX[first] - x;
    const firstDy = this.stageY[first] - y;
    let sumX = firstDx * this.computeInverseDistanceCubed(firstDx, firstDy);
    let sumY = firstDy * this.computeInverseDistanceCubed(firstDx, firstDy);
    for (let j = first + 4; j < paddedCount; j += 4) {
      const dx = this.stageX[j] - x;
      const dy = this.stageY[j] - y;
      const inverseDistanceCubed = this.computeInverseDistanceCubed(dx, dy);
      sumX += dx * inverseDistanceCubed;
      sumY += dy * inverseDistanceCubed;
      forcesX[j] -= dx * inverseDistanceCubed;
      forcesY[j] -= dy * inverseDistanceCubed;
    }
    forcesX[paddedCount + part] = sumX;
    forcesY[paddedCount + part] = sumY;
  }
}

/** Adds the four partial sums that start at index `first` to the force on star i. */
function addPartialSums(forces: Floats, i: i32, first: i32): void {
  forces[i] = forces[i] + forces[first] + forces[first + 1] + forces[first + 2] + forces[first + 3];
}

/** Adds up the groups' forces into the accelerations of one integrator stage (see forces/staged.ts). */
@kernel(eachBody)
export class SumPairForces extends Pass {
  groupForces: Reals;
  accelerations: Reals;
  stride: i32;
  stage: i32;
  /** G × the mass of one star, in m³/s². */
  mass: Real;

  each(): void {
    for (let axis = 0; axis < 2; axis++) {
      let sum = splat(0);
      for (let group = 0; group < PAIR_GROUPS; group++)
        sum += this.groupForces[(2 * group + axis) * this.stride + bodyIndex()];
      this.accelerations[(2 * this.stage + axis) * this.stride + bodyIndex()] = sum * this.mass;
    }
  }
}

/** For the potential energy, sums 1 / distance from each star to every star, including itself. */
@kernel(eachBody)
@barrier(128)
export class SumInverseDistances extends AllPairsPass {
  x: Floats;
  y: Floats;
  inverseDistanceSums: Column;

  each(): void {
    const x = changetype<Reals>(this.x)[bodyIndex()];
    const y = changetype<Reals>(this.y)[bodyIndex()];
    let sum = splat(0);
    for (let j = 0; j < this.count; j++)
      sum += splat(1) / sqrt(this.computeDistanceSquared(splat(this.x[j]) - x, splat(this.y[j]) - y));
    this.inverseDistanceSums = sum;
  }
}
