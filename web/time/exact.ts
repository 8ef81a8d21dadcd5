// Time is an integer count of 2^-64 ns. Sums are exact, and the rounding of a step such as 1/60 s
// is too small to add up to a nanosecond in any run.
export const ONE = 18446744073709551616n;
export const SECOND = 18446744073709551616000000000n;

export function fixedPoint(value: number): bigint {
  return BigInt(Math.round(value * 2 ** 64));
}

export function fromMs(ms: number): bigint {
  const whole = Math.floor(ms);
  return (BigInt(whole) * 1000000n + BigInt(Math.round((ms - whole) * 1e6))) * ONE;
}

export function toSeconds(time: bigint): number {
  const seconds = Number(time) / (1e9 * 2 ** 64);
  return Number.isFinite(seconds) ? seconds : Number(time / SECOND);
}
