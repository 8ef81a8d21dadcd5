// real.ts for one body at a time.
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

export function choose(condition: bool, yes: Real, no: Real): Real {
  return condition ? yes : no;
}

export function toBitmask(condition: bool): i32 {
  return <i32>condition;
}

export function loadSplat(address: usize): Real {
  return load<f32>(address);
}

export function storeFirst(_count: i32, address: usize, value: Real): void {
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

export function keepFirst(_count: i32, a: Bits): Bits {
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

export function toBits(whole: Real): Bits {
  return <i32>whole;
}

function half(value: Real, rounder: Real): Bits {
  return reinterpret<i32>(pmin(pmax(rounder, value), rounder + 65535)) & 0xffff;
}

export function halves(low: Real, high: Real, rounder: Real): Bits {
  return half(low, rounder) | (half(high, rounder) << 16);
}

export function storeBytes(address: usize, value: Real, rounder: Real): void {
  store<u8>(address, reinterpret<i32>(value + rounder));
}
