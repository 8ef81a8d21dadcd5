import { cosTurns, expm1, log, sinTurns } from "../maths/index.ts";

/** Whole powers of two are exact, here and in `log2`. */
function exp2(x: number): number {
  const whole = Math.round(Math.min(Math.max(x, -1100), 1100));
  let power = Math.abs(x) < 1100 ? 1 + expm1((x - whole) * Math.LN2) : Math.abs(Math.sign(x));
  for (let left = Math.abs(whole); left > 0; left--) power *= whole > 0 ? 2 : 0.5;
  return power;
}

function log2(x: number): number {
  if (!(x > 0 && x < Infinity)) return x === 0 ? -Infinity : Math.sqrt(x);
  const near = log(x) / Math.LN2;
  return exp2(Math.round(near)) === x ? Math.round(near) : near;
}

/**
 * What is left of a formula once `lower` has been over it, in f64 and with the same bits on any engine.
 * It works out whatever is the same for every body. A truth is 1 or 0.
 */
export const EXACT: Record<string, (a: number, b: number, c: number) => number> = {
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
  // The same, where the second is a constant other than 0. Then one SIMD instruction does it, in place of several.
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
