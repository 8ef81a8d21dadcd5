// Housekeeping on one column.
import { ifLess, magnitude, splat, width } from "./lanes";
import { countFrom } from "./noise";
import { argument, column, get, integer, put } from "./pass";
import { Copy, Digest, Flush } from "./slots";

export function copyLanes<T>(pass: usize, from: i32, to: i32): i32 {
  const source = column(pass, Copy.Source);
  const destination = column(pass, Copy.Destination);
  let i = from;
  for (; i + width<T>() <= to; i += width<T>()) put<T>(destination, i, get<T>(source, i));
  return i;
}

/** Zeroes values on their way to subnormal, where arithmetic is many times slower. */
export function flushLanes<T>(pass: usize, from: i32, to: i32): i32 {
  const values = column(pass, Flush.Column);
  let i = from;
  for (; i + width<T>() <= to; i += width<T>()) {
    const value = get<T>(values, i);
    put<T>(values, i, ifLess<T>(magnitude<T>(value), splat<T>(1e-18), splat<T>(0), value));
  }
  return i;
}

function sumFour(sums: v128): i32 {
  const pairs = i32x4.add(sums, v128.shuffle<i32>(sums, sums, 2, 3, 0, 1));
  return i32x4.extract_lane(pairs, 0) + i32x4.extract_lane(pairs, 1);
}

/**
 * Adds a column to a 64-bit hash. Each value is mixed with its place and the results are summed,
 * so the lane width does not matter. Engines differ in the bits of a NaN, so all count as one.
 */
export function digestLanes<T>(pass: usize, from: i32, to: i32): i32 {
  const values = column(pass, Digest.Column);
  const salt = integer(pass, Digest.Salt);
  let low = integer(pass, Digest.Low);
  let high = integer(pass, Digest.High);
  let i = from;
  if (isVector<T>()) {
    const mixers = argument<v128>(pass, Digest.Mixer);
    const stride = i32x4.shl(mixers, 3);
    let places = i32x4.mul(i32x4.add(i32x4.shl(countFrom(i + salt), 1), i32x4.splat(1)), mixers);
    let lows = i32x4.splat(0);
    let highs = lows;
    for (; i + 4 <= to; i += 4) {
      const value = get<v128>(values, i);
      const product = i32x4.mul(v128.xor(v128.or(value, f32x4.ne(value, value)), places), mixers);
      const mixed = v128.xor(product, i32x4.shr_u(product, 15));
      lows = i32x4.add(lows, mixed);
      highs = i32x4.add(highs, i32x4.mul(mixed, places));
      places = i32x4.add(places, stride);
    }
    low += sumFour(lows);
    high += sumFour(highs);
  } else {
    for (; i < to; i++) {
      const bits = (get<i32>(values, i) & 0x7fffffff) > 0x7f800000 ? -1 : get<i32>(values, i);
      const place = (2 * (i + salt) + 1) * integer(pass, Digest.Mixer);
      const product = (bits ^ place) * integer(pass, Digest.Mixer);
      const mixed = product ^ (product >>> 15);
      low += mixed;
      high += mixed * place;
    }
  }
  put<i32>(pass, Digest.Low, low);
  put<i32>(pass, Digest.High, high);
  return i;
}
