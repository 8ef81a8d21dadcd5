import {
  approxCos,
  approxSin,
  Column,
  eachBody,
  eachBodyUnrolled,
  floor,
  goldenSequence,
  hashRandom,
  Pass,
  Real,
  splat,
} from "../runtime";

/** Each body's target, as a point in the local space of a 3D shape. */
abstract class Targets extends Pass {
  shapeX: Column;
  shapeY: Column;
  shapeZ: Column;
}

/**
 * Moves each body towards its target: x = keep·x + (1 - keep)·target. Lerp, lerp × dt and
 * exponential decay differ only in how the host computes `keep`.
 */
@kernel(eachBodyUnrolled)
export class Ease extends Targets {
  x: Column;
  y: Column;
  /** The fraction of the distance to the target that remains after the step. */
  keep: Real;
  /** The affine transform from shape space to the world, premultiplied by 1 - keep. */
  centreX: Real;
  xx: Real;
  xy: Real;
  centreY: Real;
  yx: Real;
  yy: Real;
  yz: Real;

  each(): void {
    const weightedTargetX = this.centreX + this.xx * this.shapeX + this.xy * this.shapeY;
    const weightedTargetY =
      this.centreY + this.yx * this.shapeX + this.yy * this.shapeY + this.yz * this.shapeZ;
    this.x = weightedTargetX + this.keep * this.x;
    this.y = weightedTargetY + this.keep * this.y;
  }
}

/** Places the targets along strands wound around a torus. Different windings make a knot, a sphere or a flower. */
@kernel(eachBody)
export class Shape extends Targets {
  salt: i32;
  strandCount: Real;
  /** The angle around the torus's axis, in turns: its change along one strand, and across all the strands. */
  toroidalAlong: Real;
  toroidalAcross: Real;
  /** The angle around the tube, in turns: its starting value, and the same two changes. */
  poloidalStart: Real;
  poloidalAlong: Real;
  poloidalAcross: Real;
  majorRadius: Real;
  minorRadius: Real;
  /** The tube's radius along z, which may differ from `minorRadius`. */
  depth: Real;

  each(): void {
    const salt = this.salt;
    const along = goldenSequence();
    const across = floor(hashRandom(salt, 0) * this.strandCount) / this.strandCount;
    const toroidal = along * this.toroidalAlong + across * this.toroidalAcross;
    const poloidal = this.poloidalStart + along * this.poloidalAlong + across * this.poloidalAcross;
    const radius = this.majorRadius + this.minorRadius * approxCos(poloidal);

    // A high power of a random value keeps most targets close to their strand, and scatters a few like dust.
    const skewed = hashRandom(salt, 1) * hashRandom(salt, 1);
    const scatter = splat(0.16) * (splat(0.04) + skewed * skewed * skewed);
    this.shapeX = radius * approxCos(toroidal) + scatter * (hashRandom(salt, 2) - splat(0.5));
    this.shapeY = radius * approxSin(toroidal) + scatter * (hashRandom(salt, 3) - splat(0.5));
    this.shapeZ = this.depth * approxSin(poloidal) + scatter * (hashRandom(salt, 4) - splat(0.5));
  }
}
