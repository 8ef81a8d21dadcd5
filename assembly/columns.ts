// Kernels that every scene uses to copy, clean up and hash its columns.
import {
  abs,
  activeBodyCount,
  addBits,
  Bits,
  Column,
  choose,
  countFrom,
  eachBody,
  eachBodyUnrolled,
  Ints,
  keepFirstLanes,
  multiplyBits,
  Pass,
  splat,
  splatBits,
  sumBits,
  toCanonicalBits,
  WIDTH,
} from "./runtime";

@kernel(eachBody)
export class CopyColumn extends Pass {
  source: Column;
  destination: Column;

  each(): void {
    this.destination = this.source;
  }
}

/** Sets an array to zero. The range counts its values. It is a barrier, since the array need not be a column. */
@kernel(eachBodyUnrolled)
@barrier(16384)
export class ClearArray extends Pass {
  values: Column;

  each(): void {
    this.values = splat(0);
  }
}

/** Copies x and y in one loop rather than two, so that two memory streams are in flight at once. */
@kernel(eachBodyUnrolled)
export class KeepPositions extends Pass {
  x: Column;
  y: Column;
  previousX: Column;
  previousY: Column;

  each(): void {
    this.previousX = this.x;
    this.previousY = this.y;
  }
}

/** Far too small to see, and far enough above the subnormals (below 1e-38) to catch a value that is decaying. */
export const FLUSH_THRESHOLD: f32 = 1e-18;

/** Zeroes tiny values before they become subnormal, because arithmetic on subnormals is many times slower. */
@kernel(eachBody)
export class Flush extends Pass {
  values: Column;

  each(): void {
    this.values = choose(abs(this.values) < splat(FLUSH_THRESHOLD), splat(0), this.values);
  }
}

/** (2 × (index + salt) + 1) × multiplier for the current bodies, which makes the hash depend on their order. */
let indexKey: Bits;
let lowSum: Bits;
let highSum: Bits;

/**
 * Adds a column to a 64-bit hash. Each value is mixed with its index and the results are summed, so the hash
 * is the same with and without SIMD.
 */
@kernel
@barrier
export class HashColumn extends Pass {
  values: Column;
  salt: i32;
  /** Any odd number with well mixed bits. */
  multiplier: i32;
  /** The running hash: the low word, then the high word. */
  hash: Ints;

  run(from: i32, to: i32): void {
    const indices = countFrom(from + this.salt);
    indexKey = multiplyBits(addBits(addBits(indices, indices), splatBits(1)), splatBits(this.multiplier));
    lowSum = highSum = splatBits(0);
    eachBody(this, from, to);
    this.hash[0] += sumBits(lowSum);
    this.hash[1] += sumBits(highSum);
  }

  each(): void {
    const product = multiplyBits(toCanonicalBits(this.values) ^ indexKey, splatBits(this.multiplier));
    const mixed = keepFirstLanes(activeBodyCount(), product ^ (product >>> 15));
    lowSum = addBits(lowSum, mixed);
    highSum = addBits(highSum, multiplyBits(mixed, indexKey));
    indexKey = addBits(indexKey, splatBits(2 * WIDTH * this.multiplier));
  }
}
