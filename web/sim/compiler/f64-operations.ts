import { cos, exp2, log2, sin } from "../maths/index.ts";
import { truncateToInteger } from "../runtime/index.ts";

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
  mulBits: Math.imul,
  andBits: (a, b) => a & b,
  xor: (a, b) => a ^ b,
  shr: (a, b) => (a >>> b) | 0,
  truncate: truncateToInteger,
  count: (a) => a,
  sin,
  cos,
  exp2,
  log2,
};
