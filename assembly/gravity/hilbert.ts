// Sorts the stars along a Hilbert curve, so that stars that are close in the order are also close in space.
import { abs, Column, choose, eachBody, Floats, Ints, Pass, Real, splat } from "../runtime";

/** Each level adds 2 bits to a key, and a 32-bit float holds whole numbers of up to 24 bits. */
const CURVE_LEVELS = 12;
/** The radix sort treats a key as three digits of 8 bits. */
export const RADIX = 256;
const DIGIT_MASK = RADIX - 1;

/** Computes each star's key, which is its distance along the curve. */
@kernel(eachBody)
export class ComputeHilbertKeys extends Pass {
  stageX: Column;
  stageY: Column;
  keys: Column;
  /** The centre and the radius of the region that holds most of the stars, in metres. */
  centreX: Real;
  centreY: Real;
  coreRadius: Real;

  /** Maps any offset into (0, 1). Cells widen outside the core, so an escaping star does not cost the others any resolution. */
  mapToUnitRange(offset: Real): Real {
    return splat(0.5) + (splat(0.5) * offset) / (abs(offset) + this.coreRadius);
  }

  each(): void {
    const one = splat(1);
    let x = this.mapToUnitRange(this.stageX - this.centreX);
    let y = this.mapToUnitRange(this.stageY - this.centreY);
    let key = splat(0);
    for (let level = 0; level < CURVE_LEVELS; level++) {
      const isRight = x > splat(0.5);
      const isUpper = y > splat(0.5);
      // The curve visits the quadrants in the order lower left, upper left, upper right, lower right.
      const upperQuadrant = choose(isRight, splat(2), one);
      const lowerQuadrant = choose(isRight, splat(3), splat(0));
      key = key * splat(4) + choose(isUpper, upperQuadrant, lowerQuadrant);
      // The upper quadrants repeat the whole curve, and the lower ones mirror it in a diagonal.
      const localX = choose(isRight, x + x - one, x + x);
      const localY = choose(isUpper, y + y - one, y + y);
      const mirroredX = choose(isRight, one - localY, localY);
      const mirroredY = choose(isRight, one - localX, localX);
      x = choose(isUpper, localX, mirroredX);
      y = choose(isUpper, localY, mirroredY);
    }
    this.keys = key;
  }
}

/** Sorts the stars by key with a radix sort. The sort is stable, so the order depends only on the positions. */
@kernel
@barrier
export class SortByHilbertKey extends Pass {
  keys: Floats;
  /** This receives the star indices in sorted order. */
  order: Ints;
  scratchOrder: Ints;
  /** One histogram of `RADIX` buckets for each of the three digits. */
  histograms: Ints;

  run(_from: i32, count: i32): void {
    const low = this.histograms;
    const middle = low.from(RADIX);
    const high = middle.from(RADIX);
    for (let bucket = 0; bucket < 3 * RADIX; bucket++) this.histograms[bucket] = 0;
    for (let star = 0; star < count; star++) {
      const key = <i32>this.keys[star];
      low[key & DIGIT_MASK] += 1;
      middle[(key >> 8) & DIGIT_MASK] += 1;
      high[key >> 16] += 1;
    }
    // A prefix sum turns the counts into start slots. Each histogram adds up to `count`, so the modulo restarts it.
    for (let bucket = 0, total = 0; bucket < 3 * RADIX; bucket++) {
      const size = this.histograms[bucket];
      this.histograms[bucket] = total % count;
      total += size;
    }
    for (let star = 0; star < count; star++) this.appendToBucket(star, 0, low, this.order);
    for (let slot = 0; slot < count; slot++)
      this.appendToBucket(this.order[slot], 8, middle, this.scratchOrder);
    for (let slot = 0; slot < count; slot++)
      this.appendToBucket(this.scratchOrder[slot], 16, high, this.order);
  }

  appendToBucket(star: i32, shift: i32, nextSlots: Ints, output: Ints): void {
    const digit = (<i32>this.keys[star] >> shift) & DIGIT_MASK;
    output[nextSlots[digit]] = star;
    nextSlots[digit] += 1;
  }
}
