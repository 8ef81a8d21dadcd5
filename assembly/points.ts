// Packs bodies into the compact points that the renderer uploads. These kernels are queued straight after a
// step, so the bodies are still in the cache.
import {
  Bits,
  bodyIndex,
  choose,
  clamp,
  eachBody,
  eachBodyUnrolled,
  Floats,
  floor,
  getBodyAddress,
  Ints,
  Pass,
  packU16Pair,
  Real,
  splat,
  sqrt,
  storeBytes,
  WIDTH,
} from "./runtime";

/**
 * 2³² × (1 − 1 / the plastic number), which picks the body to draw from each group. Its multiples form a
 * low-discrepancy sequence that does not alias with regular patterns of indices, or with `goldenSequence`.
 */
export const PICKER = 1052792407;

/** 1.5 × 2²³. Adding it to a float rounds that float to an integer, held in the low bits of the mantissa. */
export const ROUNDING_BIAS = 12582912;

/** What each point's shade byte encodes. */
export enum Shade {
  None,
  Speed,
  Tint,
}

/**
 * A kernel that writes one point for each group of 2^`strideLog2` consecutive bodies. Its range is given in
 * bodies and must start on a whole vector of points. Inside its loop, `bodyIndex()` is a point's index.
 */
abstract class SubsampledPass extends Pass {
  strideLog2: i32;
  lastBody: i32;

  pickBody(point: i32): i32 {
    return min((point << this.strideLog2) + ((point * PICKER) >>> (32 - this.strideLog2)), this.lastBody);
  }

  /** Loads a column's values for the current points. */
  sample(column: Floats, isSubsampled: bool): Real {
    const point = bodyIndex();
    if (!isSubsampled) return load<Real>(getBodyAddress(changetype<usize>(column)));
    if (WIDTH === 1) return column[this.pickBody(point)];
    else {
      const first = column[this.pickBody(point)];
      return f32x4(
        first,
        column[this.pickBody(point + 1)],
        column[this.pickBody(point + 2)],
        column[this.pickBody(point + 3)],
      );
    }
  }
}

/** The common case: every body, with no shades or teleports. Its own type gives it a loop with no branch in it. */
class PackPointsFastPath {
  each(): void {
    changetype<PackPoints>(this).pack(false, false);
  }
}

/** Interpolates between each body's last two positions, and quantises the result to a 16-bit grid over the view. */
@kernel
export class PackPoints extends SubsampledPass {
  x: Floats;
  y: Floats;
  previousX: Floats;
  previousY: Floats;
  /** The output: a 16-bit x and y for each point. */
  coordinates: Ints;
  /** The interpolation weights, each premultiplied by the grid's scale. */
  previousWeight: Real;
  currentWeight: Real;
  /** The grid's offset, plus ROUNDING_BIAS. */
  biasedOffsetX: Real;
  biasedOffsetY: Real;
  /** ROUNDING_BIAS is passed as an argument because V8 would rebuild a vector constant in every iteration. */
  roundingBias: Real;
  detectsTeleports: bool;
  /** A body that moves at least this far in a step is drawn at its new position, without interpolation. */
  teleportDistanceSquared: Real;
  shade: Shade;
  tint: Floats;
  /** 1 / the distance per step that gets the highest shade. */
  inverseFastDistance: Real;
  /** The output: one byte for each point. */
  shades: Ints;

  run(from: i32, to: i32): void {
    if (this.strideLog2 > 0 || this.detectsTeleports || this.shade !== Shade.None)
      eachBody(this, from >> this.strideLog2, to >> this.strideLog2);
    else eachBodyUnrolled(changetype<PackPointsFastPath>(this), from, to);
  }

  each(): void {
    if (this.strideLog2 > 0) this.pack(true, true);
    else this.pack(false, true);
  }

  pack(isSubsampled: bool, handlesTeleportsAndShades: bool): void {
    const x = this.sample(this.x, isSubsampled);
    const y = this.sample(this.y, isSubsampled);
    let previousX = this.sample(this.previousX, isSubsampled);
    let previousY = this.sample(this.previousY, isSubsampled);
    if (handlesTeleportsAndShades) {
      const distanceSquared = (x - previousX) * (x - previousX) + (y - previousY) * (y - previousY);
      previousX = choose(distanceSquared < this.teleportDistanceSquared, previousX, x);
      previousY = choose(distanceSquared < this.teleportDistanceSquared, previousY, y);
      if (this.shade === Shade.Speed) this.storeShade(sqrt(sqrt(distanceSquared) * this.inverseFastDistance));
      // The palette is cyclic, so only a tint's fractional part matters.
      if (this.shade === Shade.Tint)
        this.storeShade(this.sample(this.tint, isSubsampled) - floor(this.sample(this.tint, isSubsampled)));
    }
    const gridX = previousX * this.previousWeight + x * this.currentWeight + this.biasedOffsetX;
    const gridY = previousY * this.previousWeight + y * this.currentWeight + this.biasedOffsetY;
    store<Bits>(
      getBodyAddress(changetype<usize>(this.coordinates)),
      packU16Pair(gridX, gridY, this.roundingBias),
    );
  }

  storeShade(shade: Real): void {
    storeBytes(
      changetype<usize>(this.shades) + <usize>bodyIndex(),
      clamp(shade, splat(0), splat(1)) * splat(255),
      this.roundingBias,
    );
  }
}

/** Copies a column's values for only the bodies that are drawn. */
@kernel
export class SubsampleColumn extends SubsampledPass {
  source: Floats;
  destination: Floats;

  run(from: i32, to: i32): void {
    eachBody(this, from >> this.strideLog2, to >> this.strideLog2);
  }

  each(): void {
    store<Real>(getBodyAddress(changetype<usize>(this.destination)), this.sample(this.source, true));
  }
}
