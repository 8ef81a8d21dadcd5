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

/** 2³² divided by the golden ratio, as in Fibonacci hashing. */
const GOLDEN_RATIO_HASH: i32 = 0x9e3779b9;

/** A NaN value is clamped to `min`. */
export function clamp(value: Real, min: Real, max: Real): Real {
  return pmin(pmax(min, value), max);
}

export function lerp(from: Real, to: Real, fraction: Real): Real {
  return from + (to - from) * fraction;
}

/** Maps the top 24 bits, which an f32 holds exactly, to [0, 1). */
function toUnitInterval(bits: Bits): Real {
  return toReal(bits >>> 8) * splat(1.0 / 16777216);
}

/**
 * Returns a random value in [0, 1) for each body. It hashes the body's index with MurmurHash3's finaliser, so
 * the order in which bodies are processed does not matter. Each `draw` gives an independent value.
 */
export function hashRandom(salt: i32, draw: i32): Real {
  const key = countFrom(bodyIndex() + salt + draw * GOLDEN_RATIO_HASH);
  const mixedOnce = multiplyBits(key ^ (key >>> 16), splatBits(0x85ebca6b));
  const mixedTwice = multiplyBits(mixedOnce ^ (mixedOnce >>> 13), splatBits(0xc2b2ae35));
  return toUnitInterval(mixedTwice ^ (mixedTwice >>> 16));
}

/** The golden-ratio low-discrepancy sequence: any consecutive bodies get values spread evenly over [0, 1). */
export function goldenSequence(): Real {
  return toUnitInterval(multiplyBits(countFrom(bodyIndex()), splatBits(GOLDEN_RATIO_HASH)));
}

/** Approximates sin(2π·turns) with a corrected parabola. The error is about 0.001, which suits shapes but not physics. */
export function approxSin(turns: Real): Real {
  const phase = turns - floor(turns + splat(0.5));
  const parabola = phase * (splat(8) - splat(16) * abs(phase));
  return parabola * (splat(0.775) + splat(0.225) * abs(parabola));
}

export function approxCos(turns: Real): Real {
  return approxSin(turns + splat(0.25));
}
