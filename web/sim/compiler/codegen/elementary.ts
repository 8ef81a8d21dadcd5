// sin, cos, 2ˣ and log₂ for f32, built from arithmetic and bit operations so that every backend gives the same
// bits. Each reduces its argument to a small range, where a few terms of a Taylor series are enough.
import type { Graph, GraphNode } from "../graph.ts";

const MANTISSA_BITS = 23;
const MANTISSA_MASK = 0x7fffff;
const SIGN_BIT = 31;
const EXPONENT_BIAS = 127;
const ONE_BITS = 0x3f800000;
const SQRT_HALF_BITS = 0x3f3504f3;
const MIN_NORMAL = 1.1754943508222875e-38;

/** An f32 this large has no fraction bits. Adding it rounds a number, and leaves the integer in the lowest bits. */
const ROUNDING_SHIFT = 1.5 * 2 ** MANTISSA_BITS;

/** π split for Cody–Waite range reduction. The first two parts have so few bits that their multiples are exact. */
const PI_PARTS = [3.140625, 0.0009675025939941406, Math.PI - 3.140625 - 0.0009675025939941406];

/** The length of each series. They meet the accuracy that docs/sandbox.md states. */
const SERIES_TERMS = { sin: 6, cos: 7, exp: 8, log: 5 };

export function factorial(n: number): number {
  return n < 2 ? 1 : n * factorial(n - 1);
}

/** The sum of coefficient(n)·xⁿ for n from 0 to `terms` - 1, by Horner's method. */
export function polynomial(
  g: Graph,
  x: GraphNode,
  terms: number,
  coefficient: (n: number) => number,
): GraphNode {
  let sum = g.constant(coefficient(terms - 1));
  for (let n = terms - 2; n >= 0; n--) sum = g.add(g.mul(sum, x), coefficient(n));
  return sum;
}

/** Neither bound may be 0: see `atMost` in f64-operations.ts. */
export function clamp(g: Graph, x: GraphNode, min: number, max: number): GraphNode {
  return g.apply("atMost", g.apply("atLeast", x, min), max);
}

/** With x = r + kπ, sin x is sin r and cos x is cos r, both negated if k is odd. */
function sinOrCos(g: Graph, x: GraphNode, name: "sin" | "cos"): GraphNode {
  const shifted = g.add(g.mul(x, 1 / Math.PI), ROUNDING_SHIFT);
  const k = g.sub(shifted, ROUNDING_SHIFT);
  const r = PI_PARTS.reduce((rest, part) => g.sub(rest, g.mul(k, part)), x);
  const firstPower = name === "sin" ? 1 : 0;
  const coefficient = (n: number): number => (n % 2 ? -1 : 1) / factorial(2 * n + firstPower);
  const evenPowers = polynomial(g, g.mul(r, r), SERIES_TERMS[name], coefficient);
  const value = clamp(g, name === "sin" ? g.mul(evenPowers, r) : evenPowers, -1, 1);
  const valueBits = g.apply("toInteger", value);
  const signIfOdd = g.applyWithImmediate("shl", SIGN_BIT, g.apply("toInteger", shifted));
  return g.apply("fromBits", g.apply("xor", valueBits, signIfOdd));
}

/** With k the nearest integer to x, 2ˣ = eʳ·2ᵏ, where r = (x - k)·ln 2. 2ᵏ is written straight into the exponent bits. */
function exp2(g: Graph, x: GraphNode): GraphNode {
  const clamped = clamp(g, x, -EXPONENT_BIAS, EXPONENT_BIAS + 1);
  const shifted = g.add(clamped, ROUNDING_SHIFT + EXPONENT_BIAS);
  const k = g.sub(shifted, ROUNDING_SHIFT + EXPONENT_BIAS);
  const r = g.mul(g.sub(clamped, k), Math.LN2);
  const twoToK = g.apply(
    "fromBits",
    g.applyWithImmediate("shl", MANTISSA_BITS, g.apply("toInteger", shifted)),
  );
  const eToR = polynomial(g, r, SERIES_TERMS.exp, (n) => 1 / factorial(n));
  return g.mul(eToR, twoToK);
}

/** With x = m·2ᵉ and m between √½ and √2, log₂ x = e + log₂ m, and ln m = 2·artanh((m - 1) / (m + 1)). */
function log2(g: Graph, x: GraphNode): GraphNode {
  const bits = g.apply("addBits", g.apply("toInteger", x), ONE_BITS - SQRT_HALF_BITS);
  const e = g.sub(g.intToFloat(g.applyWithImmediate("shr", MANTISSA_BITS, bits)), EXPONENT_BIAS);
  const m = g.apply("fromBits", g.apply("addBits", g.apply("andBits", bits, MANTISSA_MASK), SQRT_HALF_BITS));
  const s = g.div(g.sub(m, 1), g.add(m, 1));
  const series = polynomial(g, g.mul(s, s), SERIES_TERMS.log, (n) => (2 * Math.LOG2E) / (2 * n + 1));
  const ifNormal = g.add(e, g.mul(s, series));
  const ifBelowNormal = g.select(g.less(x, 0), NaN, -Infinity);
  return g.select(g.less(x, MIN_NORMAL), ifBelowNormal, g.select(g.less(x, Infinity), ifNormal, x));
}

/** Builds an operation's result in graph `g` from simpler operations. */
export type Expansion = (g: Graph, ...args: GraphNode[]) => GraphNode;

export const ELEMENTARY_FUNCTIONS: Record<string, Expansion> = {
  sin: (g, x) => sinOrCos(g, x, "sin"),
  cos: (g, x) => sinOrCos(g, x, "cos"),
  exp2,
  log2,
};
