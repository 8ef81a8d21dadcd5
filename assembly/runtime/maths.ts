import { bodyIndex } from "./pass";
import {
  abs,
  Bits,
  countFrom,
  floor,
  multiplyBits,
  pmax,
  pmin,
  Real,
  splat,
  splatBits,
  toReal,
} from "./real";

/** 2³² over the golden ratio. */
const GOLDEN: i32 = 0x9e3779b9;

/** NaN comes out as `least`. */
export function clamp(value: Real, least: Real, most: Real): Real {
  return pmin(pmax(least, value), most);
}

export function lerp(from: Real, to: Real, fraction: Real): Real {
  return from + (to - from) * fraction;
}

function fractionOf(bits: Bits): Real {
  return toReal(bits >>> 8) * splat(1.0 / 16777216);
}

/** A value in [0, 1) for each body: a hash of its number, so no order of evaluation matters. Each `draw` is independent. */
export function hashRandom(salt: i32, draw: i32): Real {
  const key = countFrom(bodyIndex() + salt + draw * GOLDEN);
  const once = multiplyBits(key ^ (key >>> 16), splatBits(0x85ebca6b));
  const twice = multiplyBits(once ^ (once >>> 13), splatBits(0xc2b2ae35));
  return fractionOf(twice ^ (twice >>> 16));
}

/** A value in [0, 1) for each body, by golden-ratio steps: any run of bodies covers it evenly. */
export function goldenSequence(): Real {
  return fractionOf(multiplyBits(countFrom(bodyIndex()), splatBits(GOLDEN)));
}

/** sin(2π·turns) to about 0.001: a parabola, corrected once. For shapes, not for physics. */
export function approxSin(turns: Real): Real {
  const phase = turns - floor(turns + splat(0.5));
  const arch = phase * (splat(8) - splat(16) * abs(phase));
  return arch * (splat(0.775) + splat(0.225) * abs(arch));
}

export function approxCos(turns: Real): Real {
  return approxSin(turns + splat(0.25));
}
