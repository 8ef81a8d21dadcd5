// Floats that lie in twos: two fields of one thing, or two cells that a coarser grid has as one.
import { Reals } from "./arrays";
import { Real, WIDTH } from "./real";

/** The two halves of a₀, b₀, a₁, b₁, … */
export function zipLow(a: Real, b: Real): Real {
  if (WIDTH === 1) return a;
  else return v128.shuffle<f32>(a, b, 0, 4, 1, 5);
}

export function zipHigh(a: Real, b: Real): Real {
  if (WIDTH === 1) return b;
  else return v128.shuffle<f32>(a, b, 2, 6, 3, 7);
}

/** Undoes that. Zipping twice more is quicker in V8 than the one shuffle that would do it. */
export function unzipFirst(low: Real, high: Real): Real {
  return zipLow(zipLow(low, high), zipHigh(low, high));
}

export function unzipSecond(low: Real, high: Real): Real {
  return zipHigh(zipLow(low, high), zipHigh(low, high));
}

/** The first of each two, from pair number `pair` on. */
export function firsts(pairs: Reals, pair: i32): Real {
  return unzipFirst(pairs[2 * pair], pairs[2 * pair + WIDTH]);
}

export function seconds(pairs: Reals, pair: i32): Real {
  return unzipSecond(pairs[2 * pair], pairs[2 * pair + WIDTH]);
}

export function setPairs(pairs: Reals, pair: i32, first: Real, second: Real): void {
  pairs[2 * pair] = zipLow(first, second);
  pairs[2 * pair + WIDTH] = zipHigh(first, second);
}

/** What is at a place once every value has been written twice over. */
export function doubled(values: Reals, place: i32): Real {
  if (WIDTH === 1) return values[place >> 1];
  else return v128.shuffle<f32>(values[place >> 1], values[place >> 1], 0, 0, 1, 1);
}
