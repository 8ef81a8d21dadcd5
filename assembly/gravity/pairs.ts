// Softened gravity between every pair of equal masses.
import { bodyIndex, Column, eachBody, Floats, Pass, Real, Reals, splat, sqrt, WIDTH } from "../runtime";

/** The pairs are cut into this many groups whatever the thread count, so that their sums have one order. */
export const PAIR_GROUPS = 16;

abstract class Pairs extends Pass {
  count: i32;
  softeningSquared: Real;

  distanceSquared(dx: Real, dy: Real): Real {
    return this.softeningSquared + dx * dx + dy * dy;
  }

  inverseCube(dx: Real, dy: Real): Real {
    const squared = this.distanceSquared(dx, dy);
    return splat(1) / (squared * sqrt(squared));
  }
}

/** Its range counts groups: each is every PAIR_GROUPS-th body against those after it. */
@kernel
@barrier(1)
export class Attract extends Pairs {
  /** Padded to whole vectors with bodies so far away that their pull is exactly zero. */
  stageX: Reals;
  stageY: Reals;
  /** An x and a y column for each group, `stride` words apart. That leaves room for four sums after the bodies. */
  pulls: Reals;
  stride: i32;

  run(from: i32, to: i32): void {
    const padded = (this.count + 3) & ~3;
    for (let group = from; group < to; group++) {
      const pullsX = this.pulls.from(2 * group * this.stride);
      const pullsY = pullsX.from(this.stride);
      for (let i = 0; i < padded; i += WIDTH) {
        pullsX[i] = splat(0);
        pullsY[i] = splat(0);
      }
      for (let i = group; i < this.count; i += PAIR_GROUPS) {
        for (let k = 0; k < 4; k += WIDTH) this.attract(i, k, padded, pullsX, pullsY);
        addSums(changetype<Floats>(pullsX), i, padded);
        addSums(changetype<Floats>(pullsY), i, padded);
      }
    }
  }

  /**
   * Body i against its partners numbered k modulo 4. Its pull is kept as those four sums, so that
   * every build adds in one order. Each pair is worked out once and pulls both ways.
   */
  attract(i: i32, k: i32, padded: i32, pullsX: Reals, pullsY: Reals): void {
    const x = splat(changetype<Floats>(this.stageX)[i]);
    const y = splat(changetype<Floats>(this.stageY)[i]);
    // Pairs within the body's own four come up twice, so they pull one way each time.
    const own = (i & ~3) + k;
    const nearX = this.stageX[own] - x;
    const nearY = this.stageY[own] - y;
    let sumX = nearX * this.inverseCube(nearX, nearY);
    let sumY = nearY * this.inverseCube(nearX, nearY);
    for (let j = own + 4; j < padded; j += 4) {
      const dx = this.stageX[j] - x;
      const dy = this.stageY[j] - y;
      const pull = this.inverseCube(dx, dy);
      sumX += dx * pull;
      sumY += dy * pull;
      pullsX[j] -= dx * pull;
      pullsY[j] -= dy * pull;
    }
    pullsX[padded + k] = sumX;
    pullsY[padded + k] = sumY;
  }
}

function addSums(pulls: Floats, i: i32, sums: i32): void {
  pulls[i] = pulls[i] + pulls[sums] + pulls[sums + 1] + pulls[sums + 2] + pulls[sums + 3];
}

/** Adds the groups' pulls up into one stage's accelerations. */
@kernel(eachBody)
export class SumPulls extends Pass {
  pulls: Reals;
  accelerations: Reals;
  stride: i32;
  stage: i32;
  mass: Real;

  each(): void {
    for (let axis = 0; axis < 2; axis++) {
      let sum = splat(0);
      for (let group = 0; group < PAIR_GROUPS; group++)
        sum += this.pulls[(2 * group + axis) * this.stride + bodyIndex()];
      this.accelerations[(2 * this.stage + axis) * this.stride + bodyIndex()] = sum * this.mass;
    }
  }
}

/** Each body's sum of 1/distance to every body, itself included. Only the energy needs it. */
@kernel(eachBody)
@barrier(128)
export class Nearness extends Pairs {
  x: Floats;
  y: Floats;
  nearness: Column;

  each(): void {
    const x = changetype<Reals>(this.x)[bodyIndex()];
    const y = changetype<Reals>(this.y)[bodyIndex()];
    let sum = splat(0);
    for (let j = 0; j < this.count; j++)
      sum += splat(1) / sqrt(this.distanceSquared(splat(this.x[j]) - x, splat(this.y[j]) - y));
    this.nearness = sum;
  }
}
