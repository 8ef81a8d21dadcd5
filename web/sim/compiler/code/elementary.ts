// sin, cos, 2ˣ and log₂ for f32, from arithmetic and bits alone, so that every backend gets the same result.
// Each brings its argument near 0, where a few terms of the Taylor series are enough.
import type { Graph, Term } from "../graph.ts";

/** Adding this to an f32 leaves no room for a fraction, so it rounds, and the whole number is then the lowest bits. */
const ROUNDER = 1.5 * 2 ** 23;
/** π in parts so short that a whole number times either of the first two is exact. */
const PI_PARTS = [3.140625, 0.0009675025939941406, Math.PI - 3.140625 - 0.0009675025939941406];
const ROOT_HALF_BITS = 0x3f3504f3;
const LEAST_NORMAL = 1.1754943508222875e-38;

export function factorial(n: number): number {
  return n < 2 ? 1 : n * factorial(n - 1);
}

/** The sum of coefficient(n)·xⁿ over some terms. */
export function series(g: Graph, x: Term, terms: number, coefficient: (n: number) => number): Term {
  let sum = g.constant(coefficient(terms - 1));
  for (let n = terms - 2; n >= 0; n--) sum = g.of("+", g.of("*", sum, x), coefficient(n));
  return sum;
}

export function clamp(g: Graph, x: Term, least: number, most: number): Term {
  return g.of("atMost", g.of("atLeast", x, least), most);
}

/** With x = r + kπ, both sin x and cos x are that of r, negated if k is odd. */
function wave(g: Graph, x: Term, odd: 0 | 1): Term {
  const rounded = g.of("+", g.of("*", x, 1 / Math.PI), ROUNDER);
  const k = g.of("-", rounded, ROUNDER);
  const r = PI_PARTS.reduce((rest, part) => g.of("-", rest, g.of("*", k, part)), x);
  const even = series(g, g.of("*", r, r), 7 - odd, (n) => (n % 2 ? -1 : 1) / factorial(2 * n + odd));
  const value = clamp(g, odd ? g.of("*", even, r) : even, -1, 1);
  return g.of("fromBits", g.of("xor", g.of("toBits", value), g.with(31, "shl", g.of("toBits", rounded))));
}

function exp2(g: Graph, x: Term): Term {
  const held = clamp(g, x, -127, 128);
  const rounded = g.of("+", held, ROUNDER + 127);
  const rest = g.of("*", g.of("-", held, g.of("-", rounded, ROUNDER + 127)), Math.LN2);
  const wholePower = g.of("fromBits", g.with(23, "shl", g.of("toBits", rounded)));
  return g.of(
    "*",
    series(g, rest, 8, (n) => 1 / factorial(n)),
    wholePower,
  );
}

/** With x = m·2ᵉ and m near 1, ln m = 2·artanh((m - 1) / (m + 1)). */
function log2(g: Graph, x: Term): Term {
  const bits = g.of("addBits", g.of("toBits", x), 0x3f800000 - ROOT_HALF_BITS);
  const e = g.of("-", g.of("count", g.with(23, "shr", bits)), 127);
  const m = g.of("fromBits", g.of("addBits", g.of("andBits", bits, 0x7fffff), ROOT_HALF_BITS));
  const s = g.of("/", g.of("-", m, 1), g.of("+", m, 1));
  const usual = g.of(
    "+",
    e,
    g.of(
      "*",
      s,
      series(g, g.of("*", s, s), 5, (n) => (2 * Math.LOG2E) / (2 * n + 1)),
    ),
  );
  const small = g.of("select", g.of("<", x, 0), NaN, -Infinity);
  return g.of("select", g.of("<", x, LEAST_NORMAL), small, g.of("select", g.of("<", x, Infinity), usual, x));
}

/** Exact while the quotient times the divisor fits in f32, as for a body's index. It has the dividend's sign. */
function remainder(g: Graph, a: Term, b: Term): Term {
  const [size, divisor] = [g.of("abs", a), g.of("abs", b)];
  const rough = g.of("-", size, g.of("*", g.of("floor", g.of("/", size, divisor)), divisor));
  const raised = g.of("select", g.of("<", rough, 0), g.of("+", rough, divisor), rough);
  const rest = g.of("select", g.of("or", g.of("<", raised, 0), g.of("<=", divisor, raised)), 0, raised);
  return g.of(
    "select",
    g.of("<", size, divisor),
    a,
    g.of("select", g.of("<", a, 0), g.of("neg", rest), rest),
  );
}

export const ELEMENTARY: Record<string, (g: Graph, ...args: Term[]) => Term> = {
  sin: (g, x) => wave(g, x, 1),
  cos: (g, x) => wave(g, x, 0),
  exp2,
  log2,
  "%": remainder,
};

/** The same numbers as `noise` in maths/noise.ts. */
export function noise(g: Graph, index: Term, salt: Term, draw: number): Term {
  const stir = (bits: Term, shift: number): Term => g.of("xor", bits, g.with(shift, "shr", bits));
  const key = g.of("addBits", index, g.of("addBits", salt, Math.imul(draw, 0x9e3779b9)));
  const twice = g.of("mulBits", stir(g.of("mulBits", stir(key, 16), 0x85ebca6b), 13), 0xc2b2ae35);
  return g.of("*", g.of("count", g.with(8, "shr", stir(twice, 16))), 1 / 16777216);
}
