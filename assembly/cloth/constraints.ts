// The distance constraints (links) that hold the cloth's points together, solved by position-based dynamics
// (PBD), or by XPBD when they have a compliance.
//
// Points are stored strand by strand, each from top to bottom. A pass solves every second link of one
// direction (red-black Gauss-Seidel). Those links share no points, so any order gives the same bits.
//
// Textbook PBD corrects positions. These kernels correct velocities by the same amount divided by dt, which
// is equivalent, but keeps corrections that are too small to change a 32-bit position.
//
// XPBD is warm started from the previous substep's impulses. One iteration is then enough, because those
// impulses are already exact when the cloth is at rest. Impulses are per unit mass, so they are in m/s.
import {
  choose,
  firsts,
  Pass,
  pmax,
  Real,
  Reals,
  seconds,
  setPairs,
  splat,
  sqrt,
  unzipFirst,
  unzipSecond,
  WIDTH,
  zipHigh,
  zipLow,
} from "../runtime";

/** Added to a squared distance, so that a link of zero length gives no impulse instead of NaN. */
const EPSILON: f32 = 1e-12;

// `solveLink` returns its results in these variables, because a kernel cannot allocate an object.
/** The impulse to add to the link's first point, and to subtract from its second. */
let correctionX: Real;
let correctionY: Real;
let correctionZ: Real;
/** 1 if the link is still intact, and otherwise 0. */
let staysLinked: Real;

abstract class LinkPass extends Pass {
  x: Reals;
  y: Reals;
  z: Reals;
  vx: Reals;
  vy: Reals;
  vz: Reals;
  /** 1 for a point that can move, and 0 for one that is pinned or grabbed. */
  inverseMass: Reals;
  /** 1 for a point that has an intact link in this direction, and otherwise 0. */
  linked: Reals;
  /** The total impulse of each link on its first point, which is kept for the next substep. */
  impulseX: Reals;
  impulseY: Reals;
  impulseZ: Reals;
  /** The multiple of the previous impulse that `BeginClothSubstep` has already applied. */
  warmStartScale: Real;
  /** 0 to solve the even links, and 1 to solve the odd links. */
  parity: i32;
  canTear: bool;
  dt: Real;
  /** In metres. */
  restLength: Real;
  /** The fraction of its stretch that a link removes in one iteration, divided by dt. */
  stiffnessOverDt: Real;
  /** XPBD's compliance × mass / dt². With 0, this is plain PBD. */
  scaledCompliance: Real;
  /** A link whose impulse exceeds this tears. */
  tearImpulse: Real;

  /** Solves a link whose second point is predicted to end this substep at the given offset from its first. */
  solveLink(
    link: i32,
    offsetX: Real,
    offsetY: Real,
    offsetZ: Real,
    inverseMassSum: Real,
    linked: Real,
  ): void {
    const zero = splat(0);
    const warmStartX = this.warmStartScale * this.impulseX[link];
    const warmStartY = this.warmStartScale * this.impulseY[link];
    const warmStartZ = this.warmStartScale * this.impulseZ[link];
    // Undoing the warm start gives the offset that the points would have without this link.
    const offsetPerImpulse = inverseMassSum * this.dt;
    const dx = offsetX + warmStartX * offsetPerImpulse;
    const dy = offsetY + warmStartY * offsetPerImpulse;
    const dz = offsetZ + warmStartZ * offsetPerImpulse;
    const distance = sqrt(dx * dx + dy * dy + dz * dz + splat(EPSILON));
    const closingSpeed = (distance - this.restLength) * this.stiffnessOverDt * linked;
    const impulsePerMetre =
      closingSpeed / ((pmax(inverseMassSum, splat(1)) + this.scaledCompliance) * distance);
    this.impulseX[link] = impulsePerMetre * dx;
    this.impulseY[link] = impulsePerMetre * dy;
    this.impulseZ[link] = impulsePerMetre * dz;
    correctionX = impulsePerMetre * dx - warmStartX;
    correctionY = impulsePerMetre * dy - warmStartY;
    correctionZ = impulsePerMetre * dz - warmStartZ;
    staysLinked = choose(impulsePerMetre * distance > this.tearImpulse, zero, linked);
  }
}

/** Applies gravity, and warm starts every link. The range counts pairs of consecutive points. */
@kernel
@barrier(4096)
export class BeginClothSubstep extends Pass {
  vx: Reals;
  vy: Reals;
  vz: Reals;
  inverseMass: Reals;
  /** The x impulses of the even vertical, odd vertical and horizontal links. The y and z impulses follow, `axisStride` words apart. */
  evenImpulses: Reals;
  oddImpulses: Reals;
  horizontalImpulses: Reals;
  axisStride: i32;
  /** The number of points in a strand. */
  rows: i32;
  warmStartScale: Real;
  /** gravity × dt, in m/s. */
  gravityDt: Real;

  run(from: i32, to: i32): void {
    for (let pair = from; pair < to; pair += WIDTH) {
      this.updatePairs(this.vx, pair, 0, splat(0));
      this.updatePairs(this.vy, pair, this.axisStride, this.gravityDt);
      this.updatePairs(this.vz, pair, 2 * this.axisStride, splat(0));
    }
  }

  /** An even link joins the two points of a pair, and an odd link joins that pair to the next. */
  updatePairs(velocities: Reals, pair: i32, axisOffset: i32, gravityDt: Real): void {
    const withinPair = this.evenImpulses[axisOffset + pair];
    const onUpper = withinPair - this.oddImpulses[axisOffset + pair - 1];
    const onLower = this.oddImpulses[axisOffset + pair] - withinPair;
    this.updatePoints(velocities, 2 * pair, axisOffset, zipLow(onUpper, onLower), gravityDt);
    this.updatePoints(velocities, 2 * pair + WIDTH, axisOffset, zipHigh(onUpper, onLower), gravityDt);
  }

  updatePoints(
    velocities: Reals,
    point: i32,
    axisOffset: i32,
    fromVerticalLinks: Real,
    gravityDt: Real,
  ): void {
    const fromHorizontalLinks =
      this.horizontalImpulses[axisOffset + point] - this.horizontalImpulses[axisOffset + point - this.rows];
    velocities[point] +=
      this.inverseMass[point] * (this.warmStartScale * (fromVerticalLinks + fromHorizontalLinks) - gravityDt);
  }
}

/** Solves every second link within the strands. The range counts pairs of points, starting at point `parity`. */
@kernel
@barrier(4096)
export class SolveVerticalLinks extends LinkPass {
  run(from: i32, to: i32): void {
    const linked = this.linked.from(this.parity);
    for (let pair = from; pair < to; pair += WIDTH) {
      // One vector of links spans two vectors of points, in which upper and lower ends alternate.
      const low = 2 * pair + this.parity;
      const high = low + WIDTH;
      const dx = this.predictOffset(this.x, this.vx, low, high);
      const dy = this.predictOffset(this.y, this.vy, low, high);
      const dz = this.predictOffset(this.z, this.vz, low, high);
      const inverseMassLow = this.inverseMass[low];
      const inverseMassHigh = this.inverseMass[high];
      const inverseMassSum =
        unzipFirst(inverseMassLow, inverseMassHigh) + unzipSecond(inverseMassLow, inverseMassHigh);
      this.solveLink(pair, dx, dy, dz, inverseMassSum, firsts(linked, pair));
      this.applyImpulse(this.vx, low, inverseMassLow, inverseMassHigh, correctionX);
      this.applyImpulse(this.vy, low, inverseMassLow, inverseMassHigh, correctionY);
      this.applyImpulse(this.vz, low, inverseMassLow, inverseMassHigh, correctionZ);
      if (this.canTear) setPairs(linked, pair, staysLinked, seconds(linked, pair));
    }
  }

  /** Returns the offset along one axis from each link's upper point to its lower point, after this substep. */
  predictOffset(positions: Reals, velocities: Reals, low: i32, high: i32): Real {
    const predictedLow = positions[low] + velocities[low] * this.dt;
    const predictedHigh = positions[high] + velocities[high] * this.dt;
    return unzipSecond(predictedLow, predictedHigh) - unzipFirst(predictedLow, predictedHigh);
  }

  applyImpulse(
    velocities: Reals,
    low: i32,
    inverseMassLow: Real,
    inverseMassHigh: Real,
    impulse: Real,
  ): void {
    velocities[low] += inverseMassLow * zipLow(impulse, splat(0) - impulse);
    velocities[low + WIDTH] += inverseMassHigh * zipHigh(impulse, splat(0) - impulse);
  }
}

/** Solves every second column of links between strands. The range counts pairs of strands, starting at strand `parity`. */
@kernel
@barrier(16)
export class SolveHorizontalLinks extends LinkPass {
  /** The number of points in a strand. */
  rows: i32;
  /** The number of points, rounded up to a multiple of 4. */
  paddedCount: i32;

  run(from: i32, to: i32): void {
    for (let pair = from; pair < to; pair++) {
      const top = (2 * pair + this.parity) * this.rows;
      for (let left = top; left < min(top + this.rows, this.paddedCount - this.rows); left += WIDTH) {
        const right = left + this.rows;
        const inverseMassLeft = this.inverseMass[left];
        const inverseMassRight = this.inverseMass[right];
        const dx = this.predictOffset(this.x, this.vx, left, right);
        const dy = this.predictOffset(this.y, this.vy, left, right);
        const dz = this.predictOffset(this.z, this.vz, left, right);
        this.solveLink(left, dx, dy, dz, inverseMassLeft + inverseMassRight, this.linked[left]);
        this.applyImpulse(
          this.vx,
          left,
          right,
          inverseMassLeft * correctionX,
          inverseMassRight * correctionX,
        );
        this.applyImpulse(
          this.vy,
          left,
          right,
          inverseMassLeft * correctionY,
          inverseMassRight * correctionY,
        );
        this.applyImpulse(
          this.vz,
          left,
          right,
          inverseMassLeft * correctionZ,
          inverseMassRight * correctionZ,
        );
        if (this.canTear) this.linked[left] = staysLinked;
      }
    }
  }

  /** Returns the offset along one axis from the left point to the right point, after this substep. */
  predictOffset(positions: Reals, velocities: Reals, left: i32, right: i32): Real {
    return positions[right] - positions[left] + (velocities[right] - velocities[left]) * this.dt;
  }

  applyImpulse(velocities: Reals, left: i32, right: i32, onLeft: Real, onRight: Real): void {
    velocities[left] += onLeft;
    velocities[right] -= onRight;
  }
}
