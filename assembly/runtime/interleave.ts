// SIMD access to arrays of interleaved pairs (a₀, b₀, a₁, b₁, …), such as two fields of one grid face, or two
// fine cells that make up one cell of a coarser grid.
import { Reals } from "./arrays";
import { Real, WIDTH } from "./real";

/** Interleaves two vectors and returns the first half: a₀, b₀, a₁, b₁. */
export function zipLow(a: Real, b: Real): Real {
  if (WIDTH === 1) return a;
  else return v128.shuffle<f32>(a, b, 0, 4, 1, 5);
}

/** Interleaves two vectors and returns the second half: a₂, b₂, a₃, b₃. */
export function zipHigh(a: Real, b: Real): Real {
  if (WIDTH === 1) return b;
  else return v128.shuffle<f32>(a, b, 2, 6, 3, 7);
}

/** Recovers `a` from the two zipped halves. In V8, zipping twice more is faster than the one shuffle that would do it. */
export function unzipFirst(low: Real, high: Real): Real {
  return zipLow(zipLow(low, high), zipHigh(low, high));
}

/** Recovers `b` from the two zipped halves. */
export function unzipSecond(low: Real, high: Real): Real {
  return zipHigh(zipLow(low, high), zipHigh(low, high));
}

/** Loads the first value of each of WIDTH pairs, starting at index `pair`. */
export function firsts(pairs: Reals, pair: i32): Real {
  return unzipFirst(pairs[2 * pair], pairs[2 * pair + WIDTH]);
}

/** Loads the second value of each of WIDTH pairs, starting at index `pair`. */
export function seconds(pairs: Reals, pair: i32): Real {
  return unzipSecond(pairs[2 * pair], pairs[2 * pair + WIDTH]);
}

export function setPairs(pairs: Reals, pair: i32, first: Real, second: Real): void {
  pairs[2 * pair] = zipLow(first, second);
  pairs[2 * pair + WIDTH] = zipHigh(first, second);
}

/** Loads from `index` as if each value were stored twice (v₀, v₀, v₁, v₁, …), which upsamples a coarse row. */
export function doubled(values: Reals, index: i32): Real {
  if (WIDTH === 1) return values[index >> 1];
  else return v128.shuffle<f32>(values[index >> 1], values[index >> 1], 0, 0, 1, 1);
}
