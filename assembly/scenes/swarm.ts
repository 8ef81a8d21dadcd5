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

/** Each follower's target, as a point of a shape in three dimensions. */
abstract class Targets extends Pass {
  shapeX: Column;
  shapeY: Column;
  shapeZ: Column;
}

/** x = keep·x + (1 - keep)·target. Lerp, lerp × dt and decay differ only in how the host works out `keep`. */
@kernel(eachBodyUnrolled)
export class Ease extends Targets {
  x: Column;
  y: Column;
  keep: Real;
  /** What takes the shape to the plane, with 1 - keep folded in. */
  centreX: Real;
  xx: Real;
  xy: Real;
  centreY: Real;
  yx: Real;
  yy: Real;
  yz: Real;

  each(): void {
    const pullX = this.centreX + this.xx * this.shapeX + this.xy * this.shapeY;
    const pullY = this.centreY + this.yx * this.shapeX + this.yy * this.shapeY + this.yz * this.shapeZ;
    this.x = pullX + this.keep * this.x;
    this.y = pullY + this.keep * this.y;
  }
}

/** Lays the targets along strands wound on a torus. Knots, spheres and flowers are all such windings. */
@kernel(eachBody)
export class Shape extends Targets {
  salt: i32;
  strands: Real;
  /** Turns round the torus's axis and round its tube: along a strand, and across the strands. */
  aroundAlong: Real;
  aroundAcross: Real;
  coilStart: Real;
  coilAlong: Real;
  coilAcross: Real;
  ring: Real;
  tube: Real;
  depth: Real;

  each(): void {
    const salt = this.salt;
    const along = goldenSequence();
    const across = floor(hashRandom(salt, 0) * this.strands) / this.strands;
    const around = along * this.aroundAlong + across * this.aroundAcross;
    const coil = this.coilStart + along * this.coilAlong + across * this.coilAcross;
    const radius = this.ring + this.tube * approxCos(coil);

    // Most bodies hug their strand and a few drift wide of it, as dust.
    const stray = hashRandom(salt, 1) * hashRandom(salt, 1);
    const fuzz = splat(0.16) * (splat(0.04) + stray * stray * stray);
    this.shapeX = radius * approxCos(around) + fuzz * (hashRandom(salt, 2) - splat(0.5));
    this.shapeY = radius * approxSin(around) + fuzz * (hashRandom(salt, 3) - splat(0.5));
    this.shapeZ = this.depth * approxSin(coil) + fuzz * (hashRandom(salt, 4) - splat(0.5));
  }
}
