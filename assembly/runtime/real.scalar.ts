// The scalar version of real.ts, in which a Real holds one body. Builds without SIMD compile this file in its
// place. Each function is documented there, and must give bit-identical results here.
export type Real = f32;
export type Bits = i32;
export const WIDTH = 1;

export function splat(value: f32): Real {
  return value;
}

export function sqrt(a: Real): Real {
  return f32.sqrt(a);
}

export function abs(a: Real): Real {
  return f32.abs(a);
}

export function floor(a: Real): Real {
  return f32.floor(a);
}

export function pmax(a: Real, b: Real): Real {
  return a < b ? b : a;
}

export function pmin(a: Real, b: Real): Real {
  return b < a ? b : a;
}

export function choose(condition: bool, ifTrue: Real, ifFalse: Real): Real {
  return condition ? ifTrue : ifFalse;
}

export function multiplyIf(condition: bool, value: Real, factor: Real, _one: Real): Real {
  return choose(condition, value * factor, value);
}

export function toBitmask(condition: bool): i32 {
  return <i32>condition;
}

export function loadSplat(address: usize): Real {
  return load<f32>(address);
}

export function storeFirstLanes(_count: i32, address: usize, value: Real): void {
  store<f32>(address, value);
}

export function splatBits(value: i32): Bits {
  return value;
}

export function countFrom(first: i32): Bits {
  return first;
}

export function addBits(a: Bits, b: Bits): Bits {
  return a + b;
}

export function multiplyBits(a: Bits, b: Bits): Bits {
  return a * b;
}

export function keepFirstLanes(_count: i32, a: Bits): Bits {
  return a;
}

export function sumBits(a: Bits): i32 {
  return a;
}

export function toReal(a: Bits): Real {
  return <f32>a;
}

export function toCanonicalBits(a: Real): Bits {
  return isNaN(a) ? -1 : reinterpret<i32>(a);
}

export function toInteger(wholeNumber: Real): Bits {
  return <i32>wholeNumber;
}

function toU16(value: Real, roundingBias: Real): Bits {
  return reinterpret<i32>(pmin(pmax(roundingBias, value), roundingBias + 65535)) & 0xffff;
}

export function packU16Pair(low: Real, high: Real, roundingBias: Real): Bits {
  return toU16(low, roundingBias) | (toU16(high, roundingBias) << 16);
}

export function storeBytes(address: usize, value: Real, roundingBias: Real): void {
  store<u8>(address, reinterpret<i32>(value + roundingBias));
}
