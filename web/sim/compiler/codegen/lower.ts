// Lowering: rewrites calls of Math functions in the few primitive operations that every backend has.
import { Graph, type GraphNode, isConstant, type Operand } from "../graph.ts";
import { clamp, ELEMENTARY_FUNCTIONS, type Expansion, factorial, polynomial } from "./elementary.ts";
import { expandRandom, offsetSalt } from "./random.ts";

/** The length of each series. A uniform is evaluated in f64, so it needs more terms than a value that varies. */
const ATAN_TERMS = { f32: 8, f64: 20 };
const EXPM1_TERMS = { f32: 8, f64: 15 };
/** Within this of 0, eˣ - 1 would lose digits to cancellation, so `expm1` uses its series. */
const EXPM1_SERIES_RANGE = 0.5;
/** A constant exponent up to this size is unrolled into at most a dozen multiplications. */
const MAX_UNROLLED_EXPONENT = 64;
/** 3¹⁵ and 3³³ are the last powers of 3 that f32 and f64 hold. Powers of 2 are exact by their logarithm anyway. */
const EXACT_EXPONENT_BITS = { f32: 4, f64: 6 };
/** From this size on, an f32 has no fraction, and soon cannot hold every whole number. */
const MIN_WHOLE_ONLY = 2 ** 23;
/** Beyond this, tanh is ±1 even in f64. Clamping there keeps e²ˣ from overflowing. */
const TANH_SATURATION = 20;

function call(g: Graph, op: string, ...args: GraphNode[]): GraphNode {
  return DERIVED_FUNCTIONS[op]?.(g, ...args) ?? g.apply(op, ...args);
}

/** `a < b ? ifTrue : ifFalse` */
function selectIfLess(g: Graph, a: Operand, b: Operand, ifTrue: Operand, ifFalse: Operand): GraphNode {
  return g.select(g.less(a, b), ifTrue, ifFalse);
}

/** `a === b ? ifTrue : ifFalse` */
function selectIfEqual(g: Graph, a: Operand, b: Operand, ifTrue: Operand, ifFalse: Operand): GraphNode {
  return g.select(g.equal(a, b), ifTrue, ifFalse);
}

/** True for -0 too, because 1 / -0 is -Infinity. */
function isNegative(g: Graph, x: GraphNode): GraphNode {
  return g.less(g.add(x, g.div(1, x)), 0);
}

/** Finds the angle in the first octant by a series about 0 or π/4, whichever is nearer, and then reflects it. */
function atan2(g: Graph, y: GraphNode, x: GraphNode): GraphNode {
  const rise = g.abs(y);
  const run = g.abs(x);
  const isSteep = g.less(run, rise);
  const quotient = g.div(g.select(isSteep, run, rise), g.select(isSteep, rise, run));
  // The quotient is NaN for 0 / 0 and for ∞ / ∞.
  const slope = selectIfEqual(g, rise, run, selectIfEqual(g, run, 0, 0, 1), quotient);
  // √2 - 1 is tan(π/8).
  const isNearDiagonal = g.less(Math.SQRT2 - 1, slope);
  const t = g.select(isNearDiagonal, g.div(g.sub(slope, 1), g.add(slope, 1)), slope);
  const terms = t.varies ? ATAN_TERMS.f32 : ATAN_TERMS.f64;
  const series = polynomial(g, g.mul(t, t), terms, (n) => (n % 2 ? -1 : 1) / (2 * n + 1));
  const inOctant = g.add(g.mul(series, t), g.select(isNearDiagonal, Math.PI / 4, 0));
  const inQuadrant = g.select(isSteep, g.sub(Math.PI / 2, inOctant), inOctant);
  const inUpperHalf = g.select(isNegative(g, x), g.sub(Math.PI, inQuadrant), inQuadrant);
  return g.select(isNegative(g, y), g.neg(inUpperHalf), inUpperHalf);
}

/** xⁿ by repeated squaring. */
function integerPower(g: Graph, x: GraphNode, n: number): GraphNode {
  if (n < 2) return n === 0 ? g.constant(1) : x;
  const evenPower = integerPower(g, g.mul(x, x), n >> 1);
  return n % 2 ? g.mul(evenPower, x) : evenPower;
}

function pow(g: Graph, x: GraphNode, y: GraphNode): GraphNode {
  const exponent = Math.abs(y.value);
  if (isConstant(y) && Number.isInteger(2 * exponent) && exponent <= MAX_UNROLLED_EXPONENT) {
    const power = g.mul(integerPower(g, x, Math.floor(exponent)), exponent % 1 ? g.apply("sqrt", x) : 1);
    return y.value < 0 ? g.div(1, power) : power;
  }
  const magnitude = call(g, "exp2", g.mul(y, call(g, "log2", g.abs(x))));
  // A negative base gives a positive result if y is even, a negative one if y is odd, and otherwise NaN.
  const halfY = g.mul(y, 0.5);
  const floorY = g.apply("floor", y);
  const signIfInteger = selectIfEqual(g, g.apply("floor", halfY), halfY, 1, -1);
  const signIfNegative = selectIfEqual(g, floorY, y, signIfInteger, NaN);
  const general = g.mul(magnitude, selectIfLess(g, x, 0, signIfNegative, 1));
  return isConstant(y) ? general : selectWholePower(g, x, y, general);
}

/** xʸ by repeated squaring if y is a small whole number, which is exact whenever the answer fits. Otherwise it is `general`. */
function selectWholePower(g: Graph, x: GraphNode, y: GraphNode, general: GraphNode): GraphNode {
  const bits = x.varies || y.varies ? EXACT_EXPONENT_BITS.f32 : EXACT_EXPONENT_BITS.f64;
  let power = g.constant(1);
  let square = x;
  let rest = y;
  for (let bit = 0; bit < bits; bit++) {
    const half = g.apply("floor", g.mul(rest, 0.5));
    power = g.mul(power, selectIfEqual(g, g.add(half, half), rest, 1, square));
    square = g.mul(square, square);
    rest = half;
  }
  const isSmallWhole = g.apply("and", g.equal(rest, 0), g.equal(g.apply("floor", y), y));
  return g.select(isSmallWhole, power, general);
}

/** In `(index + 1e10) % 3` the sum does not fit in f32, though the answer does. So a large uniform is reduced first, in f64. */
function remainder(g: Graph, dividend: GraphNode, divisor: GraphNode): GraphNode {
  const isSum = (dividend.op === "+" || dividend.op === "-") && dividend.varies && !divisor.varies;
  const offset = isSum ? dividend.args.find(({ varies }) => !varies) : undefined;
  if (!offset || (isConstant(offset) && Math.abs(offset.value) < MIN_WHOLE_ONLY))
    return g.apply("%", dividend, divisor);
  const reduced = selectIfLess(g, g.abs(offset), MIN_WHOLE_ONLY, offset, g.apply("%", offset, divisor));
  const result = g.apply(
    "%",
    g.apply(dividend.op, ...dividend.args.map((arg) => (arg === offset ? reduced : arg))),
    divisor,
  );
  // The result must have the sign of the real sum.
  const period = selectIfLess(g, dividend, 0, g.neg(g.abs(divisor)), g.abs(divisor));
  return selectIfLess(g, g.mul(result, period), 0, g.add(result, period), result);
}

function expm1(g: Graph, x: GraphNode): GraphNode {
  const terms = x.varies ? EXPM1_TERMS.f32 : EXPM1_TERMS.f64;
  const series = polynomial(g, x, terms, (n) => 1 / factorial(n + 1));
  const nearZero = g.mul(x, series);
  return selectIfLess(g, g.abs(x), EXPM1_SERIES_RANGE, nearZero, g.sub(call(g, "exp", x), 1));
}

/** The sum 1 + x loses low bits of x. Scaling its logarithm by x / ((1 + x) - 1) corrects for that. */
function log1p(g: Graph, x: GraphNode): GraphNode {
  const sum = g.add(1, x);
  const roundedX = g.sub(sum, 1);
  const corrected = g.mul(call(g, "log", sum), selectIfEqual(g, roundedX, x, 1, g.div(x, roundedX)));
  return selectIfEqual(g, roundedX, 0, x, corrected);
}

/** One step of Newton's method makes the root of a perfect cube exact. */
function cbrt(g: Graph, x: GraphNode): GraphNode {
  const magnitude = g.abs(x);
  const estimate = call(g, "exp2", g.div(call(g, "log2", magnitude), 3));
  const root = g.add(estimate, g.div(g.sub(g.div(magnitude, g.mul(estimate, estimate)), estimate), 3));
  // The step gives NaN for 0, Infinity and NaN, each of which is its own cube root.
  return selectIfLess(g, g.abs(root), Infinity, selectIfLess(g, x, 0, g.neg(root), root), x);
}

/** √(1 - x²), factored so that it stays accurate near ±1. */
function sqrtOneMinusSquare(g: Graph, x: GraphNode): GraphNode {
  return g.apply("sqrt", g.mul(g.sub(1, x), g.add(1, x)));
}

/** Up to this many values, comparing the index with each is faster than loading one for each body. */
const MAX_COMPARED_ELEMENTS = 3;

/** An array's value at an index, or NaN if it has none there. `gather` loads it from a table of uniforms. */
function element(g: Graph, index: GraphNode, ...values: GraphNode[]): GraphNode {
  if (!index.varies || values.length <= MAX_COMPARED_ELEMENTS || values.some(({ varies }) => varies))
    return values.reduce((rest, value, i) => selectIfEqual(g, index, i, value, rest), g.constant(NaN));
  const safeIndex = g.apply("truncate", clamp(g, index, -0.5, values.length - 1));
  return selectIfEqual(g, g.intToFloat(safeIndex), index, g.apply("gather", safeIndex, ...values), NaN);
}

/** Functions that are written in terms of the elementary ones, for uniforms and varying values alike. */
const DERIVED_FUNCTIONS: Record<string, Expansion> = {
  round(g, x) {
    const ceiling = g.apply("ceil", x);
    return selectIfLess(g, x, g.sub(ceiling, 0.5), g.sub(ceiling, 1), ceiling);
  },
  sign: (g, x) => selectIfLess(g, 0, x, 1, selectIfLess(g, x, 0, -1, x)),
  pow,
  element,
  "%": remainder,
  cbrt,
  exp: (g, x) => call(g, "exp2", g.mul(x, Math.LOG2E)),
  expm1,
  log: (g, x) => g.mul(call(g, "log2", x), Math.LN2),
  log10: (g, x) => g.div(call(g, "log2", x), Math.LN10 / Math.LN2),
  log1p,
  tan: (g, x) => g.div(call(g, "sin", x), call(g, "cos", x)),
  asin: (g, x) => atan2(g, x, sqrtOneMinusSquare(g, x)),
  acos: (g, x) => atan2(g, sqrtOneMinusSquare(g, x), x),
  atan: (g, x) => atan2(g, x, g.constant(1)),
  atan2,
  sinh: (g, x) => g.mul(g.sub(expm1(g, x), expm1(g, g.neg(x))), 0.5),
  cosh: (g, x) => g.mul(g.add(call(g, "exp", x), call(g, "exp", g.neg(x))), 0.5),
  tanh(g, x) {
    const t = expm1(g, g.mul(clamp(g, x, -TANH_SATURATION, TANH_SATURATION), 2));
    return g.div(t, g.add(t, 2));
  },
};

/** Returns the same expressions, lowered, in a new graph. With `keepsCalls`, the elementary functions and `random` stay as calls. */
export function lower(roots: readonly GraphNode[], keepsCalls = false): GraphNode[] {
  const g = new Graph();
  const withCalls = g.copy(roots, ({ op, value }, args) => {
    if (op === "random") return g.apply(op, args[0], offsetSalt(g, args[1], value));
    return DERIVED_FUNCTIONS[op]?.(g, ...args);
  });
  if (keepsCalls) return withCalls;
  // An elementary function of uniforms stays a single node, since the host evaluates it in f64.
  const expanded = new Graph();
  return expanded.copy(withCalls, ({ op, varies }, args) => {
    if (op === "random") return expandRandom(expanded, args[0], args[1], 0);
    return varies ? ELEMENTARY_FUNCTIONS[op]?.(expanded, ...args) : undefined;
  });
}
