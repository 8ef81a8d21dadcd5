import { cosTurns, expm1, log, sinTurns } from "../maths/index.ts";

/** Beyond this exponent, either way, a power of two overflows or underflows in f64. */
const MAX_EXPONENT = 1100;

/** 2ˣ. It is exact when x is an integer. */
function exp2(x: number): number {
  const whole = Math.round(Math.min(Math.max(x, -MAX_EXPONENT), MAX_EXPONENT));
  // Out of range, this starts from 1, or from NaN for NaN, and the loop takes it to 0 or Infinity.
  let power = Math.abs(x) < MAX_EXPONENT ? 1 + expm1((x - whole) * Math.LN2) : Math.abs(Math.sign(x));
  for (let remaining = Math.abs(whole); remaining > 0; remaining--) power *= whole > 0 ? 2 : 0.5;
  return power;
}

/** log₂ x. It is exact when x is a power of two. */
function log2(x: number): number {
  // The square root gives the right result for the other special cases: NaN, a negative number and Infinity.
  if (!(x > 0 && x < Infinity)) return x === 0 ? -Infinity : Math.sqrt(x);
  const estimate = log(x) / Math.LN2;
  return exp2(Math.round(estimate)) === x ? Math.round(estimate) : estimate;
}

/**
 * How to evaluate each operation of a lowered graph in f64, for constant folding and for uniforms.
 * The results have the same bits on every JavaScript engine. A boolean is 1 or 0.
 */
export const F64_OPERATIONS: Record<string, (a: number, b: number, c: number) => number> = {
  "+": (a, b) => a + b,
  "-": (a, b) => a - b,
  "*": (a, b) => a * b,
  "/": (a, b) => a / b,
  "%": (a, b) => a % b,
  neg: (a) => -a,
  abs: Math.abs,
  sqrt: Math.sqrt,
  floor: Math.floor,
  ceil: Math.ceil,
  trunc: Math.trunc,
  min: (a, b) => Math.min(a, b),
  max: (a, b) => Math.max(a, b),
  // These are min and max against a non-zero constant. That case takes one SIMD instruction instead of several.
  atMost: (a, b) => Math.min(a, b),
  atLeast: (a, b) => Math.max(a, b),
  "<": (a, b) => +(a < b),
  "<=": (a, b) => +(a <= b),
  "==": (a, b) => +(a === b),
  "!=": (a, b) => +(a !== b),
  and: (a, b) => a & b,
  or: (a, b) => a | b,
  not: (a) => 1 - a,
  select: (a, b, c) => (a ? b : c),
  addBits: (a, b) => (a + b) | 0,
  sin: (a) => sinTurns(a / (2 * Math.PI)),
  cos: (a) => cosTurns(a / (2 * Math.PI)),
  exp2,
  log2,
};
