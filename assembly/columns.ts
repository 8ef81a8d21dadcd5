// Housekeeping on columns.
import {
  abs,
  activeBodies,
  addBits,
  Bits,
  Column,
  choose,
  countFrom,
  eachBody,
  eachBodyUnrolled,
  Ints,
  keepFirst,
  multiplyBits,
  Pass,
  splat,
  splatBits,
  sumBits,
  toCanonicalBits,
  WIDTH,
} from "./runtime";

@kernel(eachBody)
export class Copy extends Pass {
  source: Column;
  destination: Column;

  each(): void {
    this.destination = this.source;
  }
}

/** Both positions in one loop, which keeps two streams of memory in flight. */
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

/** Zeroes values on their way to subnormal, where arithmetic is many times slower. */
@kernel(eachBody)
export class Flush extends Pass {
  values: Column;

  each(): void {
    this.values = choose(abs(this.values) < splat(1e-18), splat(0), this.values);
  }
}

let place: Bits;
let low: Bits;
let high: Bits;

/** Adds a column to a 64-bit hash. Each value is mixed with its place and the results are summed, so the width does not matter. */
@kernel
@barrier
export class Digest extends Pass {
  values: Column;
  salt: i32;
  /** Any odd number with well mixed bits. */
  mixer: i32;
  /** The low half, then the high. */
  hash: Ints;

  run(from: i32, to: i32): void {
    const numbers = countFrom(from + this.salt);
    place = multiplyBits(addBits(addBits(numbers, numbers), splatBits(1)), splatBits(this.mixer));
    low = high = splatBits(0);
    eachBody(this, from, to);
    this.hash[0] += sumBits(low);
    this.hash[1] += sumBits(high);
  }

  each(): void {
    const product = multiplyBits(toCanonicalBits(this.values) ^ place, splatBits(this.mixer));
    const mixed = keepFirst(activeBodies(), product ^ (product >>> 15));
    low = addBits(low, mixed);
    high = addBits(high, multiplyBits(mixed, place));
    place = addBits(place, splatBits(2 * WIDTH * this.mixer));
  }
}
