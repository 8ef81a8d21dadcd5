import fc from "fast-check";

/** Spread evenly. `fc.double` draws evenly from all doubles, nearly all of which are next to 0. */
export const number = (min, max) =>
  fc.nat(999_983).map((n) => Math.min(min + (max - min) * (n / 999_983), max));
