// Replaces calls of Math with what is fastest in JavaScript at about the kernels' accuracy. The kernels use
// polynomials, but without SIMD a table with linear interpolation measured faster.
import { Graph, type GraphNode, isConstant } from "../../sim/compiler/index.ts";
import { TINY } from "./identities.ts";

/** The tables that generated code can read. A `lookup` node's value is an index into this list. */
export const TABLES = [
  {
    name: "SINES",
    code: `// A value and a slope for each 1/2048 of a turn. The scale centres the error, which is under 6e-7.
const sineAt = (k) => (1 + (Math.PI / 1024) ** 2 / 16) * Math.sin((k * Math.PI) / 1024);
const SINES = Float64Array.from({ length: 4096 }, (_, j) => (j % 2 ? sineAt((j + 1) / 2) - sineAt((j - 1) / 2) : sineAt(j / 2)));`,
  },
  {
    name: "ANGLES",
    code: `// A value and a slope of atan2(|y|, x), against x / (|x| + |y|).
const angleAt = (k) => Math.atan2(1 - Math.abs(k / 1024 - 1), k / 1024 - 1);
const ANGLES = Float64Array.from({ length: 4098 }, (_, j) => (j % 2 ? angleAt((j + 1) / 2) - angleAt((j - 1) / 2) : angleAt(j / 2)));`,
  },
  { name: "POWERS", code: "const POWERS = Float64Array.from({ length: 2048 }, (_, j) => 2 ** (j - 1023));" },
  { name: "ROOTS", code: "const ROOTS = Float64Array.from({ length: 1024 }, (_, j) => 2 ** (j / 1024));" },
  {
    name: "LOGS",
    code: `// The logarithm and the reciprocal of each value that a mantissa's first ten bits can have.
const LOGS = Float64Array.from({ length: 2048 }, (_, j) => (j % 2 ? 1 / (1 + (j - 1) / 2048) : Math.log(1 + j / 2048)));
const DOUBLE = new Float64Array(1);
const WORDS = new Int32Array(DOUBLE.buffer);`,
  },
] as const;

const SINE_STEPS = 2048;
const TABLE_STEPS = 1024;
const EXPONENT_BIAS = 1023;
/** Beyond these, a result leaves the range of the tables, and Math is called after all. */
const MAX_EXP_ARGUMENT = 700;
const MAX_LOG_ARGUMENT = 1e300;
/** Up to this exponent, multiplying is faster than going through a logarithm. */
const MAX_EXPANDED_EXPONENT = 64;

type Approximation = (g: Graph, ...args: GraphNode[]) => GraphNode;

function lookUp(g: Graph, table: (typeof TABLES)[number]["name"], index: GraphNode): GraphNode {
  return g.applyWithImmediate(
    "lookup",
    TABLES.findIndex(({ name }) => name === table),
    index,
  );
}

/** Reads a table of values and slopes. `position` counts its entries, and `entry` is the whole one to start from. */
function interpolate(g: Graph, table: "SINES" | "ANGLES", position: GraphNode, entry: GraphNode): GraphNode {
  const index = g.applyWithImmediate("shl", 1, entry);
  const fraction = g.sub(position, g.apply("floor", position));
  return g.add(lookUp(g, table, index), g.mul(lookUp(g, table, g.apply("addBits", index, 1)), fraction));
}

function sine(g: Graph, x: GraphNode, quarterTurns: number): GraphNode {
  const position = g.mul(x, SINE_STEPS / (2 * Math.PI));
  const entry = g.apply("floor", position);
  const turned = quarterTurns
    ? g.apply("addBits", g.apply("andBits", entry, -1), (quarterTurns * SINE_STEPS) / 4)
    : entry;
  return interpolate(g, "SINES", position, g.apply("andBits", turned, SINE_STEPS - 1));
}

function exp(g: Graph, x: GraphNode): GraphNode {
  const position = g.mul(x, TABLE_STEPS * Math.LOG2E);
  const whole = g.apply("floor", position);
  const biased = g.apply("addBits", g.apply("andBits", whole, -1), EXPONENT_BIAS * TABLE_STEPS);
  const power = lookUp(g, "POWERS", g.applyWithImmediate("shr", Math.log2(TABLE_STEPS), biased));
  const root = lookUp(g, "ROOTS", g.apply("andBits", biased, TABLE_STEPS - 1));
  const rest = g.add(1, g.mul(g.sub(position, whole), g.sub(g.apply("exp2", 1 / TABLE_STEPS), 1)));
  return g.select(g.less(g.abs(x), MAX_EXP_ARGUMENT), g.mul(g.mul(power, root), rest), g.apply("exp", x));
}

function log(g: Graph, x: GraphNode): GraphNode {
  const highWord = g.apply("highWord", x);
  const exponent = g.applyWithImmediate("shr", 20, highWord);
  const index = g.apply("andBits", g.applyWithImmediate("shr", 9, highWord), 2 * TABLE_STEPS - 2);
  const inverseExponent = g.apply("addBits", g.apply("xor", exponent, -1), 2 * EXPONENT_BIAS + 1);
  const mantissa = g.mul(x, lookUp(g, "POWERS", inverseExponent));
  const rest = g.sub(g.mul(mantissa, lookUp(g, "LOGS", g.apply("addBits", index, 1))), 1);
  const wholePart = g.add(
    g.mul(g.sub(g.intToFloat(exponent), EXPONENT_BIAS), Math.LN2),
    lookUp(g, "LOGS", index),
  );
  const isInRange = g.apply("and", g.less(1 / MAX_LOG_ARGUMENT, x), g.less(x, MAX_LOG_ARGUMENT));
  return g.select(isInRange, g.add(wholePart, g.mul(rest, g.sub(1, g.mul(rest, 0.5)))), g.apply("log", x));
}

/** It has no branch, since a body's quadrant cannot be predicted. */
function atan2(g: Graph, y: GraphNode, x: GraphNode): GraphNode {
  const ratio = g.div(g.add(x, TINY), g.add(g.add(g.abs(x), g.abs(y)), TINY));
  const position = g.add(g.mul(ratio, TABLE_STEPS), TABLE_STEPS);
  const angle = interpolate(g, "ANGLES", position, g.apply("floor", position));
  return g.mul(angle, select(g, g.less(y, 0), g.constant(-1), g.constant(1)));
}

/** A choice between two constants is arithmetic, which cannot be mispredicted. */
function select(g: Graph, test: GraphNode, ifTrue: GraphNode, ifFalse: GraphNode): GraphNode {
  const gap = ifTrue.value - ifFalse.value;
  const isExact = isConstant(ifTrue) && isConstant(ifFalse) && ifFalse.value + gap === ifTrue.value;
  return isExact && Number.isFinite(gap)
    ? g.add(ifFalse, g.mul(g.apply("zeroOrOne", test), gap))
    : g.select(test, ifTrue, ifFalse);
}

function wholePower(g: Graph, x: GraphNode, n: number): GraphNode {
  if (n < 2) return n === 0 ? g.constant(1) : x;
  return g.mul(wholePower(g, g.mul(x, x), n >> 1), n % 2 ? x : 1);
}

function pow(g: Graph, x: GraphNode, y: GraphNode): GraphNode {
  const size = Math.abs(y.value);
  if (isConstant(y) && Number.isInteger(2 * size) && size <= MAX_EXPANDED_EXPONENT) {
    const power = g.mul(wholePower(g, x, Math.floor(size)), size % 1 ? g.apply("sqrt", x) : 1);
    return y.value < 0 ? g.div(1, power) : power;
  }
  const logarithm = x.varies ? log(g, x) : g.apply("log", x);
  return g.select(g.less(0, x), exp(g, g.mul(y, logarithm)), g.apply("pow", x, y));
}

function bound(g: Graph, name: "min" | "max", a: GraphNode, b: GraphNode): GraphNode {
  const [value, limit] = a.varies ? [a, b] : [b, a];
  if (limit.varies) return g.apply(name, a, b);
  return g.select(name === "min" ? g.less(limit, value) : g.less(value, limit), limit, value);
}

const findOtherSide = (g: Graph, x: GraphNode): GraphNode => g.apply("sqrt", g.sub(1, g.mul(x, x)));

const APPROXIMATIONS: Record<string, Approximation> = {
  sin: (g, x) => sine(g, x, 0),
  cos: (g, x) => sine(g, x, 1),
  tan: (g, x) => g.div(sine(g, x, 0), sine(g, x, 1)),
  atan2,
  atan: (g, x) => atan2(g, x, g.constant(1)),
  asin: (g, x) => atan2(g, x, findOtherSide(g, x)),
  acos: (g, x) => atan2(g, findOtherSide(g, x), x),
  exp,
  expm1: (g, x) => g.sub(exp(g, x), 1),
  sinh: (g, x) => g.mul(g.sub(exp(g, x), g.div(1, exp(g, x))), 0.5),
  cosh: (g, x) => g.mul(g.add(exp(g, x), g.div(1, exp(g, x))), 0.5),
  tanh: (g, x) => g.sub(1, g.div(2, g.add(exp(g, g.mul(x, 2)), 1))),
  log,
  log2: (g, x) => g.mul(log(g, x), Math.LOG2E),
  log10: (g, x) => g.mul(log(g, x), Math.LOG10E),
  log1p: (g, x) => log(g, g.add(x, 1)),
  pow,
  cbrt: (g, x) => g.mul(g.apply("sign", x), exp(g, g.div(log(g, g.abs(x)), 3))),
  round: (g, x) => g.apply("floor", g.add(x, 0.5)),
  // JavaScript's own % on doubles is a slow library call.
  "%"(g, x, divisor) {
    const remainder = g.sub(x, g.mul(divisor, g.apply("trunc", g.div(x, divisor))));
    // A sum is most often a timer or a position that wraps, and seldom gets that far.
    return x.op === "+" ? g.select(g.less(g.abs(x), g.abs(divisor)), x, remainder) : remainder;
  },
  // Math.min and Math.max are slow for the sake of NaN and -0, and a bound that is the same for every body is seldom reached.
  min: (g, a, b) => bound(g, "min", a, b),
  max: (g, a, b) => bound(g, "max", a, b),
  select,
};

/** Returns the same expressions in a new graph. What is the same for every body still calls Math, once a step. */
export function approximate(roots: readonly GraphNode[]): GraphNode[] {
  const g = new Graph();
  return g.copy(roots, ({ op, varies }, args) => (varies ? APPROXIMATIONS[op]?.(g, ...args) : undefined));
}
