import fc from "fast-check";

/** A prime, so that the values are not round numbers. */
const INTERVALS = 999_983;

/** Generates numbers uniformly from `min` to `max`. `fc.double` picks among all doubles, so mostly tiny ones. */
export function uniformNumber(min: number, max: number): fc.Arbitrary<number> {
  return fc.nat(INTERVALS).map((index) => Math.min(min + (max - min) * (index / INTERVALS), max));
}
