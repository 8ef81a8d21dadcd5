// Floats that lie in twos: two fields of one thing, or two cells that a coarser grid has as one.
import { Reals } from "./arrays";
import { Real, WIDTH } from "./real";

/** The first of each two, from pair number `pair` on. */
export function firsts(pairs: Reals, pair: i32): Real {
  if (WIDTH === 1) return pairs[2 * pair];
  else return v128.shuffle<f32>(pairs[2 * pair], pairs[2 * pair + 4], 0, 2, 4, 6);
}

export function seconds(pairs: Reals, pair: i32): Real {
  if (WIDTH === 1) return pairs[2 * pair + 1];
  else return v128.shuffle<f32>(pairs[2 * pair], pairs[2 * pair + 4], 1, 3, 5, 7);
}

export function setPairs(pairs: Reals, pair: i32, first: Real, second: Real): void {
  if (WIDTH === 1) {
    pairs[2 * pair] = first;
    pairs[2 * pair + 1] = second;
  } else {
    pairs[2 * pair] = v128.shuffle<f32>(first, second, 0, 4, 1, 5);
    pairs[2 * pair + 4] = v128.shuffle<f32>(first, second, 2, 6, 3, 7);
  }
}

/** What is at a place once every value has been written twice over. */
export function doubled(values: Reals, place: i32): Real {
  if (WIDTH === 1) return values[place >> 1];
  else return v128.shuffle<f32>(values[place >> 1], values[place >> 1], 0, 0, 1, 1);
}
