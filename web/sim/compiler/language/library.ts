// The functions and constants that a scene can use without declaring them.
import { type Graph, type GraphNode, Input, type Operand } from "../graph.ts";
import { buildNoise } from "./noise.ts";

export interface Builtin {
  /** How to call it, such as `lerp(a, b, t)`. Error messages and the editor's reference show this. */
  readonly usage: string;
  readonly minArgs: number;
  readonly maxArgs: number;
  build(g: Graph, ...args: GraphNode[]): GraphNode;
}

/** The argument counts come from `usage`, where "?" marks an optional parameter and "…" any number more. */
function defineBuiltin(usage: string, build: Builtin["build"]): Builtin {
  const parameters = /\((.*)\)/.exec(usage)?.[1].split(", ") ?? [];
  const minArgs = parameters.filter((name) => !/[?…]/.test(name)).length;
  return { usage, minArgs, maxArgs: usage.includes("…") ? Infinity : parameters.length, build };
}

function lerp(g: Graph, a: GraphNode, b: GraphNode, t: GraphNode): GraphNode {
  return g.select(g.equal(t, 1), b, g.add(a, g.mul(g.sub(b, a), t)));
}

/** The blend factor is a separate expression, so that it is hoisted whenever `rate` and `dt` are uniform. */
function decay(g: Graph, current: GraphNode, target: GraphNode, rate: GraphNode, dt: GraphNode): GraphNode {
  // Without this test, an infinite rate times a dt of 0 would give NaN.
  const isStill = g.apply("or", g.equal(rate, 0), g.equal(dt, 0));
  const blend = g.select(isStill, 0, g.neg(g.apply("expm1", g.neg(g.mul(rate, dt)))));
  return g.add(current, g.mul(g.sub(target, current), blend));
}

/** The same default as in the time library's `damp`. */
const DEFAULT_REFERENCE_FPS = 60;

/** The functions of timestep-lab/time that a scene has. */
export const TIME_LIBRARY = new Map<string, Builtin>(
  Object.entries({
    lerp: defineBuiltin("lerp(a, b, t)", lerp),
    decay: defineBuiltin("decay(current, target, rate, dt)", decay),
    smooth: defineBuiltin("smooth(current, target, halfLife, dt)", (g, current, target, halfLife, dt) =>
      decay(g, current, target, g.div(Math.LN2, halfLife), dt),
    ),
    damp: defineBuiltin(
      "damp(value, factor, dt, referenceFps?)",
      (g, value, factor, dt, fps = g.constant(DEFAULT_REFERENCE_FPS)) =>
        g.mul(value, g.apply("pow", factor, g.mul(dt, fps))),
    ),
  }),
);

export function clamp(g: Graph, x: GraphNode, min: Operand, max: Operand): GraphNode {
  return g.apply("min", g.apply("max", x, min), max);
}

/** What people know from shaders. */
export const SHADER_FUNCTIONS = new Map<string, Builtin>(
  Object.entries({
    clamp: defineBuiltin("clamp(x, min, max)", clamp),
    mix: defineBuiltin("mix(a, b, t)", lerp),
    smoothstep: defineBuiltin("smoothstep(from, to, x)", (g, from, to, x) => {
      const t = clamp(g, g.div(g.sub(x, from), g.sub(to, from)), 0, 1);
      return g.mul(g.mul(t, t), g.sub(3, g.mul(t, 2)));
    }),
    fract: defineBuiltin("fract(x)", (g, x) => g.sub(x, g.apply("floor", x))),
    noise: defineBuiltin("noise(x, y?, z?)", buildNoise),
  }),
);

const UNARY_FUNCTIONS = `abs sign floor ceil round trunc sqrt cbrt exp expm1 log log2 log10 log1p
  sin cos tan asin acos atan sinh cosh tanh`.split(/\s+/);

function defineUnary(name: string): [string, Builtin] {
  return [name, defineBuiltin(`Math.${name}(x)`, (g, x) => g.apply(name, x))];
}

function defineReduction(name: string): [string, Builtin] {
  return [
    name,
    defineBuiltin(`Math.${name}(a, …)`, (g, ...args) => args.reduce((a, b) => g.apply(name, a, b))),
  ];
}

function hypot(g: Graph, ...args: GraphNode[]): GraphNode {
  const sumOfSquares = args.map((x) => g.mul(x, x)).reduce((a, b) => g.add(a, b));
  return g.apply("sqrt", sumOfSquares);
}

export const MATH_FUNCTIONS = new Map<string, Builtin>([
  ...UNARY_FUNCTIONS.map(defineUnary),
  ...["min", "max"].map(defineReduction),
  ["pow", defineBuiltin("Math.pow(base, exponent)", (g, x, y) => g.apply("pow", x, y))],
  ["atan2", defineBuiltin("Math.atan2(y, x)", (g, y, x) => g.apply("atan2", y, x))],
  ["hypot", defineBuiltin("Math.hypot(a, …)", hypot)],
]);

const CONSTANT_NAMES = ["PI", "E", "SQRT2", "SQRT1_2", "LN2", "LN10", "LOG2E", "LOG10E"] as const;

export const MATH_CONSTANTS = new Map<string, number>(CONSTANT_NAMES.map((name) => [name, Math[name]]));

export const POINTER_INPUTS = new Map([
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
  "wrap",
  "neighbours",
  "neighbors",
  "paint",
  "setAlpha",
  "hide",
  "Infinity",
  "NaN",
  ...TIME_LIBRARY.keys(),
  ...SHADER_FUNCTIONS.keys(),
];
