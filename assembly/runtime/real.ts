// The numbers that kernels are written in: here, one for each of four bodies. Builds without SIMD
// get real.scalar.ts in this file's place. Nothing fuses or reorders, so both give the same bits.
export type Real = v128;
/** 32-bit integers, for hashing. */
export type Bits = v128;
/** How many bodies a Real holds. */
export const WIDTH = 4;

/** The same value for every body. A literal needs this before it can meet a Real. */
export function splat(value: f32): Real {
  return f32x4.splat(value);
}

export function sqrt(a: Real): Real {
  return f32x4.sqrt(a);
}

export function abs(a: Real): Real {
  return f32x4.abs(a);
}

export function floor(a: Real): Real {
  return f32x4.floor(a);
}

/** `a < b ? b : a`, which is one instruction where a true maximum is several. */
export function pmax(a: Real, b: Real): Real {
  return f32x4.pmax(a, b);
}

/** `b < a ? b : a` */
export function pmin(a: Real, b: Real): Real {
  return f32x4.pmin(a, b);
}

/** `condition ? yes : no`, body by body. Both sides are worked out. */
export function choose(condition: v128, yes: Real, no: Real): Real {
  return v128.bitselect(yes, no, condition);
}

/** Bit k is set where the condition holds for the kth body. */
export function toBitmask(condition: v128): i32 {
  return i32x4.bitmask(condition);
}

/** V8 would redo a separate splat inside a loop, but leaves this load where it is. */
export function loadSplat(address: usize): v128 {
  return v128.load32_splat(address);
}

export function storeFirst(count: i32, address: usize, value: Real): void {
  v128.store32_lane(address, value, 0);
  if (count > 1) v128.store32_lane(address + 4, value, 1);
  if (count > 2) v128.store32_lane(address + 8, value, 2);
  if (count > 3) v128.store32_lane(address + 12, value, 3);
}

export function splatBits(value: i32): Bits {
  return i32x4.splat(value);
}

/** first, first + 1, … */
export function countFrom(first: i32): Bits {
  return i32x4.add(i32x4.splat(first), i32x4(0, 1, 2, 3));
}

export function addBits(a: Bits, b: Bits): Bits {
  return i32x4.add(a, b);
}

export function multiplyBits(a: Bits, b: Bits): Bits {
  return i32x4.mul(a, b);
}

/** Zero for all but the first `count` bodies. */
export function keepFirst(count: i32, a: Bits): Bits {
  return count < WIDTH ? v128.and(a, i32x4.lt_s(countFrom(0), i32x4.splat(count))) : a;
}

export function sumBits(a: Bits): i32 {
  const pairs = i32x4.add(a, v128.shuffle<i32>(a, a, 2, 3, 0, 1));
  return i32x4.extract_lane(pairs, 0) + i32x4.extract_lane(pairs, 1);
}

export function toReal(a: Bits): Real {
  return f32x4.convert_i32x4_s(a);
}

/** Engines differ in the bits of a NaN, so here every NaN is -1. */
export function toCanonicalBits(a: Real): Bits {
  return v128.or(a, f32x4.ne(a, a));
}

/** For a whole number from 0 up to 2²³, which adding 2²³ leaves in the low bits. */
export function toBits(whole: Real): Bits {
  return (whole + splat(8388608)) ^ splat(8388608);
}

/** Two numbers with 1.5 × 2²³ added, as the halves of a word. One outside 0 to 65535, or NaN, becomes one of those ends. */
export function halves(low: Real, high: Real, rounder: Real): Bits {
  const first = i32x4.sub(v128.shuffle<f32>(low, high, 0, 4, 1, 5), rounder);
  const second = i32x4.sub(v128.shuffle<f32>(low, high, 2, 6, 3, 7), rounder);
  return i16x8.narrow_i32x4_u(first, second);
}

/** Stores one byte a body, of values from 0 to 255. */
export function storeBytes(address: usize, values: Real, rounder: Real): void {
  const words = i32x4.sub(values + rounder, rounder);
  const narrow = i16x8.narrow_i32x4_u(words, words);
  v128.store32_lane(address, i8x16.narrow_i16x8_u(narrow, narrow), 0);
}
