// Fixed-point time, held in a bigint that counts units of 2⁻⁶⁴ ns. Sums are exact, and the rounding
// error of a step such as 1/60 s is too small to add up to a nanosecond in any run.

/** 1.0 in fixed point, which is 2⁶⁴. As a time, it is one nanosecond. */
export const ONE = 18446744073709551616n;
/** One second, which is 10⁹ × `ONE`. */
export const SECOND = 18446744073709551616000000000n;

export function toFixedPoint(value: number): bigint {
  return BigInt(Math.round(value * 2 ** 64));
}

/** Converts milliseconds to fixed-point time, rounded to the nearest nanosecond. */
export function msToTime(ms: number): bigint {
  const wholeMs = Math.floor(ms);
  return (BigInt(wholeMs) * 1000000n + BigInt(Math.round((ms - wholeMs) * 1e6))) * ONE;
}

export function toSeconds(time: bigint): number {
  const seconds = Number(time) / (1e9 * 2 ** 64);
  // A huge time overflows `Number`, so that case divides first.
  return Number.isFinite(seconds) ? seconds : Number(time / SECOND);
}
