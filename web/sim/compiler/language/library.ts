// What a scene can use without declaring it.
import { type Graph, Input, type Term } from "../graph.ts";

export interface Builtin {
  /** How it is called, for a message. */
  readonly usage: string;
  readonly least: number;
  readonly most: number;
  make(g: Graph, ...args: Term[]): Term;
}

function builtin(usage: string, make: Builtin["make"]): Builtin {
  const parameters = /\((.*)\)/.exec(usage)?.[1].split(", ") ?? [];
  const least = parameters.filter((name) => !/[?…]/.test(name)).length;
  return { usage, least, most: usage.includes("…") ? Infinity : parameters.length, make };
}

/** The share of the gap that it closes often depends only on dt, and is then worked out once a step. */
function decay(g: Graph, current: Term, target: Term, rate: Term, dt: Term): Term {
  const still = g.of("or", g.of("==", rate, 0), g.of("==", dt, 0));
  const share = g.of("select", still, 0, g.of("neg", g.of("expm1", g.of("neg", g.of("*", rate, dt)))));
  return g.of("+", current, g.of("*", g.of("-", target, current), share));
}

export const TIME_LIBRARY = new Map<string, Builtin>(
  Object.entries({
    lerp: builtin("lerp(a, b, t)", (g, a, b, t) =>
      g.of("select", g.of("==", t, 1), b, g.of("+", a, g.of("*", g.of("-", b, a), t))),
    ),
    decay: builtin("decay(current, target, rate, dt)", decay),
    smooth: builtin("smooth(current, target, halfLife, dt)", (g, current, target, halfLife, dt) =>
      decay(g, current, target, g.of("/", Math.LN2, halfLife), dt),
    ),
    damp: builtin("damp(value, factor, dt, referenceFps?)", (g, value, factor, dt, fps = g.constant(60)) =>
      g.of("*", value, g.of("pow", factor, g.of("*", dt, fps))),
    ),
  }),
);

const OF_ONE = `abs sign floor ceil round trunc sqrt cbrt exp expm1 log log2 log10 log1p
  sin cos tan asin acos atan sinh cosh tanh`.split(/\s+/);

export const MATH_FUNCTIONS = new Map<string, Builtin>([
  ...OF_ONE.map((op) => [op, builtin(`Math.${op}(x)`, (g, x) => g.of(op, x))] as const),
  ...["min", "max"].map(
    (op) => [op, builtin(`Math.${op}(a, …)`, (g, ...all) => all.reduce((a, b) => g.of(op, a, b)))] as const,
  ),
  ["pow", builtin("Math.pow(base, exponent)", (g, x, y) => g.of("pow", x, y))],
  ["atan2", builtin("Math.atan2(y, x)", (g, y, x) => g.of("atan2", y, x))],
  [
    "hypot",
    builtin("Math.hypot(a, …)", (g, ...all) =>
      g.of(
        "sqrt",
        all.map((x) => g.of("*", x, x)).reduce((a, b) => g.of("+", a, b)),
      ),
    ),
  ],
]);

export const MATH_CONSTANTS = new Map<string, number>(
  (["PI", "E", "SQRT2", "SQRT1_2", "LN2", "LN10", "LOG2E", "LOG10E"] as const).map((name) => [
    name,
    Math[name],
  ]),
);

export const POINTER = new Map([
  ["x", Input.PointerX],
  ["y", Input.PointerY],
  ["vx", Input.PointerVx],
  ["vy", Input.PointerVy],
  ["down", Input.PointerDown],
]);

export const GLOBAL_NAMES = [
  "Math",
  "pointer",
  "count",
  "random",
  "param",
  "view",
  "Infinity",
  "NaN",
  ...TIME_LIBRARY.keys(),
];
