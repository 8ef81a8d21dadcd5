// Packs bodies for drawing. Queued behind a step, it finds them still in the cache.
import {
  addressIn,
  Bits,
  bodyIndex,
  choose,
  clamp,
  eachBody,
  eachBodyUnrolled,
  Floats,
  floor,
  halves,
  Ints,
  Pass,
  Real,
  splat,
  sqrt,
  storeBytes,
  WIDTH,
} from "./runtime";

/** 2³² × (1 − 1 / the plastic number). Its multiples fall in step with no pattern of indices, nor with `evenly`. */
export const PICKER = 1052792407;

/** 1.5 × 2²³. Added to a number, it leaves the nearest whole one in the low bits. */
export const ROUNDER = 12582912;

export enum Shade {
  None,
  Speed,
  Tint,
}

/** Each point stands for one body of 2^`thinning` in a row. A range counts bodies, and starts on a whole vector of points. */
abstract class Thinned extends Pass {
  thinning: i32;
  lastBody: i32;

  bodyOf(point: i32): i32 {
    return min((point << this.thinning) + ((point * PICKER) >>> (32 - this.thinning)), this.lastBody);
  }

  /** A column's values for the points at hand. */
  at(column: Floats, thinned: bool): Real {
    const point = bodyIndex();
    if (!thinned) return load<Real>(addressIn(changetype<usize>(column)));
    if (WIDTH === 1) return column[this.bodyOf(point)];
    else {
      const a = column[this.bodyOf(point)];
      return f32x4(
        a,
        column[this.bodyOf(point + 1)],
        column[this.bodyOf(point + 2)],
        column[this.bodyOf(point + 3)],
      );
    }
  }
}

// The plain case is chosen by type, so that it gets a loop of its own with no test inside it.
class PlainPoints {
  each(): void {
    changetype<PackPoints>(this).pack(false, false);
  }
}

/** Puts each point between its last two positions, on a grid of 65,536 by 65,536 that lies over the view. */
@kernel
export class PackPoints extends Thinned {
  x: Floats;
  y: Floats;
  previousX: Floats;
  previousY: Floats;
  places: Ints;
  /** The grid's scale, shared between the two positions, and its offset. */
  fromPrevious: Real;
  fromPresent: Real;
  gridX: Real;
  gridY: Real;
  /** ROUNDER, which those two include. V8 would build a constant afresh in each turn. */
  rounder: Real;
  /** A move whose square is more than this is not drawn on its way. */
  leaps: bool;
  leapSquared: Real;
  shade: Shade;
  tint: Floats;
  /** One over the move that is drawn hottest. */
  heat: Real;
  /** A byte for each point. */
  shades: Ints;

  run(from: i32, to: i32): void {
    if (this.thinning > 0 || this.leaps || this.shade !== Shade.None)
      eachBody(this, from >> this.thinning, to >> this.thinning);
    else eachBodyUnrolled(changetype<PlainPoints>(this), from, to);
  }

  each(): void {
    if (this.thinning > 0) this.pack(true, true);
    else this.pack(false, true);
  }

  pack(thinned: bool, fancy: bool): void {
    const x = this.at(this.x, thinned);
    const y = this.at(this.y, thinned);
    let previousX = this.at(this.previousX, thinned);
    let previousY = this.at(this.previousY, thinned);
    if (fancy) {
      const moved = (x - previousX) * (x - previousX) + (y - previousY) * (y - previousY);
      previousX = choose(moved < this.leapSquared, previousX, x);
      previousY = choose(moved < this.leapSquared, previousY, y);
      if (this.shade === Shade.Speed) this.putShade(sqrt(sqrt(moved) * this.heat));
      if (this.shade === Shade.Tint)
        this.putShade(this.at(this.tint, thinned) - floor(this.at(this.tint, thinned)));
    }
    const across = previousX * this.fromPrevious + x * this.fromPresent + this.gridX;
    const up = previousY * this.fromPrevious + y * this.fromPresent + this.gridY;
    store<Bits>(addressIn(changetype<usize>(this.places)), halves(across, up, this.rounder));
  }

  putShade(shade: Real): void {
    storeBytes(
      changetype<usize>(this.shades) + <usize>bodyIndex(),
      clamp(shade, splat(0), splat(1)) * splat(255),
      this.rounder,
    );
  }
}

/** Copies one column's values for the points. */
@kernel
export class PickColumn extends Thinned {
  source: Floats;
  picked: Floats;

  run(from: i32, to: i32): void {
    eachBody(this, from >> this.thinning, to >> this.thinning);
  }

  each(): void {
    store<Real>(addressIn(changetype<usize>(this.picked)), this.at(this.source, true));
  }
}
