// Rewrites a formula's functions in the few operations that every backend has.
import { Graph, isConstant, type Operand, type Term } from "../graph.ts";
import { clamp, ELEMENTARY, factorial, noise, series } from "./elementary.ts";

/** A function, from another or from arithmetic. What is the same for every body stays whole, for f64. */
function call(g: Graph, op: string, ...args: Term[]): Term {
  const rewrite = DERIVED[op] ?? (args.some(({ varies }) => varies) ? ELEMENTARY[op] : undefined);
  return rewrite ? rewrite(g, ...args) : g.of(op, ...args);
}

function where(g: Graph, a: Operand, comparison: string, b: Operand, yes: Operand, no: Operand): Term {
  return g.of("select", g.of(comparison, a, b), yes, no);
}

/** True of -0 too. */
function negative(g: Graph, x: Term): Term {
  return g.of("<", g.of("+", x, g.of("/", 1, x)), 0);
}

/** The angle within the first eighth of a turn, taken from 0 or from π/4, whichever is nearer, and then mirrored. */
function atan2(g: Graph, y: Term, x: Term): Term {
  const [rise, run] = [g.of("abs", y), g.of("abs", x)];
  const steep = g.of("<", run, rise);
  const slope = g.of("/", g.of("select", steep, run, rise), g.of("select", steep, rise, run));
  const ratio = where(g, rise, "==", run, where(g, run, "==", 0, 0, 1), slope);
  const far = g.of("<", Math.SQRT2 - 1, ratio);
  const t = g.of("select", far, g.of("/", g.of("-", ratio, 1), g.of("+", ratio, 1)), ratio);
  const near = series(g, g.of("*", t, t), t.varies ? 8 : 20, (n) => (n % 2 ? -1 : 1) / (2 * n + 1));
  const eighth = g.of("+", g.of("*", near, t), g.of("select", far, Math.PI / 4, 0));
  const quarter = g.of("select", steep, g.of("-", Math.PI / 2, eighth), eighth);
  const half = g.of("select", negative(g, x), g.of("-", Math.PI, quarter), quarter);
  return g.of("select", negative(g, y), g.of("neg", half), half);
}

function wholePower(g: Graph, x: Term, n: number): Term {
  if (n < 2) return n === 0 ? g.constant(1) : x;
  const rest = wholePower(g, g.of("*", x, x), n >> 1);
  return n % 2 ? g.of("*", rest, x) : rest;
}

function pow(g: Graph, x: Term, y: Term): Term {
  const size = Math.abs(y.value);
  if (isConstant(y) && Number.isInteger(2 * size) && size <= 64) {
    const power = g.of("*", wholePower(g, x, Math.floor(size)), size % 1 ? g.of("sqrt", x) : 1);
    return y.value < 0 ? g.of("/", 1, power) : power;
  }
  const power = call(g, "exp2", g.of("*", y, call(g, "log2", g.of("abs", x))));
  const half = g.of("*", y, 0.5);
  const sign = where(g, g.of("floor", y), "==", y, where(g, g.of("floor", half), "==", half, 1, -1), NaN);
  return where(g, y, "==", 0, 1, g.of("*", power, where(g, x, "<", 0, sign, 1)));
}

function expm1(g: Graph, x: Term): Term {
  const small = g.of(
    "*",
    x,
    series(g, x, x.varies ? 8 : 15, (n) => 1 / factorial(n + 1)),
  );
  return where(g, g.of("abs", x), "<", 0.5, small, g.of("-", call(g, "exp", x), 1));
}

/** 1 + x is rounded, and x over what that kept of it makes up for the loss. */
function log1p(g: Graph, x: Term): Term {
  const sum = g.of("+", 1, x);
  const kept = g.of("-", sum, 1);
  return where(
    g,
    kept,
    "==",
    0,
    x,
    g.of("*", call(g, "log", sum), where(g, kept, "==", x, 1, g.of("/", x, kept))),
  );
}

/** A step of Newton's method makes the root of a whole cube exact. */
function cbrt(g: Graph, x: Term): Term {
  const size = g.of("abs", x);
  const rough = call(g, "exp2", g.of("/", call(g, "log2", size), 3));
  const root = g.of("+", rough, g.of("/", g.of("-", g.of("/", size, g.of("*", rough, rough)), rough), 3));
  return where(g, g.of("abs", root), "<", Infinity, where(g, x, "<", 0, g.of("neg", root), root), x);
}

const otherSide = (g: Graph, x: Term): Term => g.of("sqrt", g.of("*", g.of("-", 1, x), g.of("+", 1, x)));

const DERIVED: Record<string, (g: Graph, ...args: Term[]) => Term> = {
  round(g, x) {
    const up = g.of("ceil", x);
    return where(g, x, "<", g.of("-", up, 0.5), g.of("-", up, 1), up);
  },
  sign: (g, x) => where(g, 0, "<", x, 1, where(g, x, "<", 0, -1, x)),
  pow,
  cbrt,
  exp: (g, x) => call(g, "exp2", g.of("*", x, Math.LOG2E)),
  expm1,
  log: (g, x) => g.of("*", call(g, "log2", x), Math.LN2),
  log10: (g, x) => g.of("/", call(g, "log2", x), Math.LN10 / Math.LN2),
  log1p,
  tan: (g, x) => g.of("/", call(g, "sin", x), call(g, "cos", x)),
  asin: (g, x) => atan2(g, x, otherSide(g, x)),
  acos: (g, x) => atan2(g, otherSide(g, x), x),
  atan: (g, x) => atan2(g, x, g.constant(1)),
  atan2,
  sinh: (g, x) => g.of("*", g.of("-", expm1(g, x), expm1(g, g.of("neg", x))), 0.5),
  cosh: (g, x) => g.of("*", g.of("+", call(g, "exp", x), call(g, "exp", g.of("neg", x))), 0.5),
  tanh(g, x) {
    const grown = expm1(g, g.of("*", clamp(g, x, -20, 20), 2));
    return g.of("/", grown, g.of("+", grown, 2));
  },
};

export function lower(roots: readonly Term[]): Term[] {
  const g = new Graph();
  return g.copy(roots, ({ op, value }, args) => {
    if (op === "random") return noise(g, args[0], args[1], value);
    return op in DERIVED || op in ELEMENTARY ? call(g, op, ...args) : undefined;
  });
}
