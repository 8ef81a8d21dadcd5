// The number types that kernels are written in, for SIMD builds. Builds without SIMD compile real.scalar.ts in
// this file's place. No operation is fused or reordered, so the two give bit-identical results.

/** One f32 for each of WIDTH bodies, each in its own SIMD lane. */
export type Real = v128;
/** One 32-bit integer for each of WIDTH bodies, for hashes and indices. */
export type Bits = v128;
/** The number of bodies that a Real holds. */
export const WIDTH = 4;

/** Copies a value to every SIMD lane. A literal must be splatted before it is used with a Real. */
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

/** The pseudo-maximum, `a < b ? b : a`. It takes one instruction, where an IEEE maximum takes several. */
export function pmax(a: Real, b: Real): Real {
  return f32x4.pmax(a, b);
}

/** The pseudo-minimum, `b < a ? b : a`. */
export function pmin(a: Real, b: Real): Real {
  return f32x4.pmin(a, b);
}

/** A branchless `condition ? ifTrue : ifFalse` for each body. Both values are always computed. */
export function choose(condition: v128, ifTrue: Real, ifFalse: Real): Real {
  return v128.bitselect(ifTrue, ifFalse, condition);
}

/** `condition ? value * factor : value`, in one instruction fewer than `choose` takes. `one` must be 1. */
export function multiplyIf(condition: v128, value: Real, factor: Real, one: Real): Real {
  return value * (one ^ v128.and(condition, factor ^ one));
}

/** Returns a mask in which bit k is set if the condition holds in SIMD lane k. */
export function toBitmask(condition: v128): i32 {
  return i32x4.bitmask(condition);
}

/** Loads and splats in one instruction. V8 repeats a separate splat in every loop iteration, but not this load. */
export function loadSplat(address: usize): v128 {
  return v128.load32_splat(address);
}

/** Stores only the first `count` SIMD lanes, where `count` is at least 1. */
export function storeFirstLanes(count: i32, address: usize, value: Real): void {
  v128.store32_lane(address, value, 0);
  if (count > 1) v128.store32_lane(address + 4, value, 1);
  if (count > 2) v128.store32_lane(address + 8, value, 2);
  if (count > 3) v128.store32_lane(address + 12, value, 3);
}

export function splatBits(value: i32): Bits {
  return i32x4.splat(value);
}

/** Returns consecutive integers: first, first + 1, and so on. */
export function countFrom(first: i32): Bits {
  return i32x4.add(i32x4.splat(first), i32x4(0, 1, 2, 3));
}

export function addBits(a: Bits, b: Bits): Bits {
  return i32x4.add(a, b);
}

export function multiplyBits(a: Bits, b: Bits): Bits {
  return i32x4.mul(a, b);
}

/** Zeroes every SIMD lane after the first `count`. */
export function keepFirstLanes(count: i32, a: Bits): Bits {
  return count < WIDTH ? v128.and(a, i32x4.lt_s(countFrom(0), i32x4.splat(count))) : a;
}

/** Sums the SIMD lanes, wrapping on overflow. */
export function sumBits(a: Bits): i32 {
  const pairs = i32x4.add(a, v128.shuffle<i32>(a, a, 2, 3, 0, 1));
  return i32x4.extract_lane(pairs, 0) + i32x4.extract_lane(pairs, 1);
}

/** Converts signed integers to floats by value. */
export function toReal(a: Bits): Real {
  return f32x4.convert_i32x4_s(a);
}

/** Reinterprets floats as integers. Runtimes differ in a NaN's bit pattern, so every NaN becomes -1. */
export function toCanonicalBits(a: Real): Bits {
  return v128.or(a, f32x4.ne(a, a));
}

/** Converts whole floats in [0, 2²³) to integers by value. Adding 2²³ leaves the integer in the mantissa. */
export function toInteger(wholeNumber: Real): Bits {
  return (wholeNumber + splat(8388608)) ^ splat(8388608);
}

/**
 * Packs two values into the 16-bit halves of a word. Each must already have `roundingBias` (1.5 × 2²³) added,
 * which rounds it to an integer in the low bits of its mantissa.
 * A value outside 0 to 65,535, or NaN, saturates to one of those limits.
 */
export function packU16Pair(low: Real, high: Real, roundingBias: Real): Bits {
  const first = i32x4.sub(v128.shuffle<f32>(low, high, 0, 4, 1, 5), roundingBias);
  const second = i32x4.sub(v128.shuffle<f32>(low, high, 2, 6, 3, 7), roundingBias);
  return i16x8.narrow_i32x4_u(first, second);
}

/** Rounds values from 0 to 255 and stores one byte for each body. */
export function storeBytes(address: usize, values: Real, roundingBias: Real): void {
  const words = i32x4.sub(values + roundingBias, roundingBias);
  const narrow = i16x8.narrow_i32x4_u(words, words);
  v128.store32_lane(address, i8x16.narrow_i16x8_u(narrow, narrow), 0);
}
