// JavaScript runtimes disagree on the last bits of Math.exp, log, sin and cos, so anything that affects a world's
// state uses these instead. They need only + - × ÷, which are the same everywhere, and are accurate to about 1e-15.
// An export includes this file as AssemblyScript, where a literal with no decimal point would be an integer.

/** Below this, exp(x) is too small to change -1 in an f64. */
const MIN_EXPONENT = -40.0;
/** From this on, exp(x) overflows an f64. */
const MAX_EXPONENT = 710.0;

/** exp(x) - 1. It sums a Taylor series for x / 2ⁿ, and then doubles the argument n times. */
export function expm1(x: number): number {
  if (x < MIN_EXPONENT) return -1;
  let halvings = 0;
  let reduced = Math.min(x, MAX_EXPONENT);
  for (; Math.abs(reduced) > 0.25; halvings++) reduced /= 2;
  let sum = 0.0;
  for (let term = 13.0; term > 0; term--) sum = (reduced / term) * (1 + sum);
  for (; halvings > 0; halvings--) sum *= sum + 2;
  return sum;
}

/** The natural logarithm. It writes x as m × 2ⁿ with m near 1, and sums the series for 2·atanh((m - 1) / (m + 1)). */
export function log(x: number): number {
  if (x <= 0) return -Infinity;
  let exponent = 0.0;
  let mantissa = Math.min(x, Number.MAX_VALUE);
  for (; mantissa > Math.SQRT2; exponent++) mantissa /= 2;
  for (; mantissa < Math.SQRT1_2; exponent--) mantissa *= 2;
  const ratio = (mantissa - 1) / (mantissa + 1);
  let sum = 0.0;
  for (let odd = 21.0; odd > 0; odd -= 2) sum = 1 / odd + ratio * ratio * sum;
  return 2 * ratio * sum + exponent * Math.LN2;
}

/** sin(2π·turns), by a Taylor series after reducing the angle to within a quarter turn of 0. */
export function sinTurns(turns: number): number {
  const phase = turns - Math.floor(turns + 0.5);
  const reduced = Math.abs(phase) > 0.25 ? Math.sign(phase) / 2 - phase : phase;
  const angle = reduced * 2 * Math.PI;
  let sum = 1.0;
  for (let n = 20.0; n > 0; n -= 2) sum = 1 - ((angle * angle) / (n * (n + 1))) * sum;
  return angle * sum;
}

/** cos(2π·turns) */
export function cosTurns(turns: number): number {
  return sinTurns(turns + 0.25);
}

export function sin(radians: number): number {
  return sinTurns(radians / (2 * Math.PI));
}

export function cos(radians: number): number {
  return cosTurns(radians / (2 * Math.PI));
}

/** Beyond this exponent, either way, a power of two overflows or underflows in f64. */
const MAX_BINARY_EXPONENT = 1100.0;

/** 2ˣ. It is exact when x is an integer. */
export function exp2(x: number): number {
  const whole = Math.round(Math.min(Math.max(x, -MAX_BINARY_EXPONENT), MAX_BINARY_EXPONENT));
  // Out of range, this starts from 1, or from NaN for NaN, and the loop takes it to 0 or Infinity.
  let power = Math.abs(x) < MAX_BINARY_EXPONENT ? 1 + expm1((x - whole) * Math.LN2) : Math.abs(Math.sign(x));
  for (let remaining = Math.abs(whole); remaining > 0; remaining--) power *= whole > 0 ? 2.0 : 0.5;
  return power;
}

/** log₂ x. It is exact when x is a power of two. */
export function log2(x: number): number {
  // The square root gives the right result for the other special cases: NaN, a negative number and Infinity.
  if (!(x > 0 && x < Infinity)) return x === 0 ? -Infinity : Math.sqrt(x);
  const estimate = log(x) / Math.LN2;
  return exp2(Math.round(estimate)) === x ? Math.round(estimate) : estimate;
}
