import { describe, expect, test } from "vitest";
import { createWorld } from "../../../web/index.ts";
import { buildStep, compileProgram, generateWasm, Schedule } from "../../../web/sim/compiler/index.ts";
import { simulate } from "../../../web/sim/create-world.ts";
import { BACKENDS } from "../../../web/sim/runtime/backend-names.ts";
import { createSeededChoices } from "./programs.ts";

const SEED = Number(process.env.SEED ?? 1);

/** Evaluates an expression of `x` and `y` in f32, with a body for each pair, and checks that all backends agree. */
async function evaluatePerBody(expression, xs, ys = xs) {
  const source = `function update(b) { const { x, y } = b; b.vx = ${expression}; }`;
  const results = [];
  for (const backend of BACKENDS) {
    const world = await simulate({ source, bodies: xs.length, backend });
    world.arrays.x.set(xs);
    world.arrays.y.set(ys);
    world.step(1);
    results.push([...world.arrays.vx]);
  }
  expect(results[0]).toHaveLength(xs.length);
  expect(results[1]).toEqual(results[0]);
  expect(results[2]).toEqual(results[0]);
  return results[0];
}

/** Makes `x` and `y` sliders, so that the expression is hoisted and evaluated in f64. Only the result is rounded to f32. */
async function evaluateAsUniform(expression, x, y) {
  const source = `const x = param(0, -1e9, 1e9); const y = param(0, -1e9, 1e9); function start(b) { b.x = ${expression}; }`;
  return (await createWorld({ source, bodies: 1, params: { x, y }, backend: "js" })).read().x[0];
}

const toJavaScriptFunction = (expression) => new Function("x", "y", `return ${expression}`);

// These are the bounds that docs/sandbox.md states. An error is relative unless it is marked absolute.
const ACCURACY = [
  ["Math.sin(x)", [-1e4, 1e4], 3e-7, "absolute"],
  ["Math.cos(x)", [-1e4, 1e4], 3e-7, "absolute"],
  ["Math.sin(x)", [-1, 1], 3e-7],
  ["Math.tan(x)", [-1.4, 1.4], 1e-6],
  ...["asin", "acos"].map((name) => [`Math.${name}(x)`, [-1, 1], 5e-7]),
  ["Math.atan(x)", [-50, 50], 5e-7],
  ["Math.atan2(y, x)", [-3, 3], 5e-7],
  ...["exp", "expm1", "sinh", "cosh"].flatMap((name) => [
    [`Math.${name}(x)`, [-10, 10], 1e-6],
    [`Math.${name}(x)`, [-80, 80], 6e-6],
    [`Math.${name}(x)`, [-1e-4, 1e-4], 1e-6],
  ]),
  ["Math.tanh(x)", [-12, 12], 5e-7],
  ...["log", "log2", "log10", "log1p", "cbrt"].flatMap((name) =>
    [1e-6, 3, 1e8].map((max) => [`Math.${name}(x)`, [0, max], 5e-7]),
  ),
  ["Math.abs(x) ** y", [-4, 4], 6e-6],
  ["Math.hypot(x, y)", [-9, 9], 5e-7],
];

test.each(ACCURACY)(
  "%s over %j has an error below %f",
  async (expression, [min, max], maxError, absolute) => {
    const { random } = createSeededChoices(SEED);
    const drawArguments = () => Float32Array.from({ length: 20_000 }, () => min + (max - min) * random());
    const xs = drawArguments();
    const ys = drawArguments();
    const reference = toJavaScriptFunction(expression);
    const errors = (await evaluatePerBody(expression, xs, ys)).map((actual, i) => {
      const expected = reference(xs[i], ys[i]);
      return Math.abs(actual - expected) / (absolute ? 1 : Math.abs(expected));
    });
    expect(Math.max(...errors)).toBeLessThan(maxError);

    for (let i = 0; i < 5; i++) {
      const expected = reference(xs[i], ys[i]);
      // The scene does the subtraction, since rounding its result to f32 would hide an error this small.
      const error = await evaluateAsUniform(`(${expression}) - (${expected})`, xs[i], ys[i]);
      expect(Math.abs(error)).toBeLessThan(1e-11 * Math.max(Math.abs(expected), 1));
    }
  },
);

test.each([
  ..."sin cos tan asin acos atan sinh cosh tanh exp expm1 log log2 log10 log1p sqrt cbrt abs sign floor ceil round trunc"
    .split(" ")
    .map((name) => `Math.${name}(x)`),
  "Math.atan2(y, x)",
  "Math.min(x, y)",
  "Math.max(x, y)",
  "x % y",
  "x || y",
  "x && y",
  "+!x",
  "x ** 3",
  "x ** 0",
  "x ** -2",
  "Math.abs(y) < 9 && Math.abs(x) < 9 ? x ** y : 0",
])("%s treats zeros, halves, infinities and NaN as JavaScript does", async (expression) => {
  const specialValues = [0, -0, 1, -1, 0.5, -0.5, 2.5, -2.5, 2, 3, 8, Infinity, -Infinity, NaN];
  const xs = specialValues.flatMap((x) => specialValues.map(() => x));
  const ys = specialValues.flatMap(() => specialValues);
  const reference = toJavaScriptFunction(expression);
  for (const [i, result] of (await evaluatePerBody(expression, xs, ys)).entries()) {
    // One known difference: a variable power of -0 has the sign of a power of +0.
    const normalise = expression.includes("** y") && xs[i] === 0 ? Math.abs : (value) => value;
    const actual = normalise(result);
    const expected = normalise(reference(xs[i], ys[i]));
    const label = `x = ${xs[i]}, y = ${ys[i]}`;
    if (Number.isFinite(expected))
      expect(Math.abs(actual - expected), label).toBeLessThan(3e-6 * (1 + Math.abs(expected)));
    else expect(actual, label).toBe(expected);
  }
});

test("results that should be whole numbers are exact", async () => {
  const indices = Array.from({ length: 5000 }, (_, i) => 3_999_999 - 797 * i);
  for (const divisor of [3, 7, 1000, 1023]) {
    expect(await evaluatePerBody(`x % ${divisor}`, indices)).toEqual(indices.map((i) => i % divisor));
    expect(await evaluatePerBody(`Math.floor(x / ${divisor})`, indices)).toEqual(
      indices.map((i) => Math.floor(i / divisor)),
    );
  }
  expect(await evaluatePerBody("Math.log2(2 ** x)", [-3, 0, 10, 23])).toEqual([-3, 0, 10, 23]);
  expect(await evaluatePerBody("Math.cos(x)", [0])).toEqual([1]);
  expect(await evaluateAsUniform("Math.floor(Math.cbrt(x)) + Math.floor(Math.log2(y))", 1e6, 2 ** 29)).toBe(
    129,
  );
});

test("% gives JavaScript's remainder exactly, for operands of any size and sign", async () => {
  const { random } = createSeededChoices(SEED);
  const draw = () => Math.fround((random() < 0.5 ? -1 : 1) * 2 ** (100 * random() ** 3 - 20));
  const [xs, ys] = [0, 1].map(() => Array.from({ length: 2000 }, draw));
  expect(await evaluatePerBody("x % y", xs, ys)).toEqual(xs.map((x, i) => x % ys[i]));
});

test.each(["(x + 1e10) % 3", "(1e10 - x) % 7", "(x - 1e12) % 5", "(123456789012 + x) % -11"])(
  "%s is exact, though f32 cannot hold the sum",
  async (expression) => {
    const xs = Array.from({ length: 40 }, (_, i) => i - 8);
    const withoutNegativeZero = (values) => values.map((value) => value + 0);
    expect(withoutNegativeZero(await evaluatePerBody(expression, xs))).toEqual(
      withoutNegativeZero(xs.map(toJavaScriptFunction(expression))),
    );
  },
);

test("a whole power is exact wherever f32 can hold it, whether the exponent is a field or a slider", async () => {
  const pairs = [];
  for (let x = -40; x <= 40; x++)
    for (let y = 0; y < 30; y++) if (Math.abs(x ** y) <= 2 ** 24) pairs.push([x, y]);
  const [xs, ys] = [0, 1].map((side) => pairs.map((pair) => pair[side]));
  expect(await evaluatePerBody("x ** y", xs, ys)).toEqual(pairs.map(([x, y]) => x ** y));

  const source = "const p = param(2, 0, 4); function start(b) { b.x = Math.floor(b.index ** p); }";
  const { x } = (await createWorld({ source, bodies: 4096 })).read();
  expect([...x]).toEqual(Array.from(x, (_, index) => index * index));
});

test("a closure that changes a variable of its own from call to call is refused, with the line", async () => {
  const source = [
    "function createCounter() {",
    "  let count = 0;",
    "  return () => ++count;",
    "}",
    "const next = createCounter();",
    "function update(b) { b.x = next(); }",
  ].join("\n");
  await expect(createWorld({ source })).rejects.toThrow(/line 3.*count cannot be changed/is);
});

describe("a scene means the same as in JavaScript", () => {
  test.each([
    ["const half = (v) => v / 2; function update(b) { b.x = half(b.x + 3); }", 1.5],
    ["export function update(b) { let s; if (b.x < 1) s = 4; else s = 5; b.x = s; }", 4],
    [
      '"use strict"; import { lerp } from "timestep-lab/time"; export const update = (b) => { b.x = lerp(2, 4, 0.5); };',
      3,
    ],
    ["const { max, PI: half } = Math; function update(b) { b.x = max(half, 1) > 3; }", 1],
    [
      "function push(p, by = 2) { if (p.x > 0) return; p.x += by; } function update(b) { push(b); push(b, 7); }",
      2,
    ],
    ["function update(b) { const x = 1; { const x = 5; b.x += x; } b.x += x; }", 6],
    [
      "function update(b) { let n = 0; const next = () => ++n; b.x = next() + 10 * next() + 100 * n--; b.x += n; }",
      222,
    ],
    ["function update(b) { b.on = true; b.x ||= 3; b.x &&= b.x + 1; if (b.on) b.x **= 2; b.x %= 7; }", 2],
    [
      'import type { Body } from "x"; interface P { x: number } type N = number; const k: N = 2 as const; ' +
        "const same = <T,>(v: T): T => v; export function update(b: P, dt?: number): void { b.x = same<N>(k)! * (3 satisfies N); }",
      6,
    ],
    ["const lerp = (a) => a + 9; function update(b) { b.x = lerp(0); }", 9],
    [
      "function update(b) { b.constructor = 2; b.__proto__ = 3; b.hash = 4; b.x = b.constructor * b.__proto__ * b.hash; }",
      24,
    ],
  ])("%s", async (source, expectedX) => {
    const world = await createWorld({ source, bodies: 1 });
    world.step(1 / 60);
    expect(world.read().x[0]).toBe(expectedX);
  });
});

test("a force just within the limit on operations runs under rk4 on every backend", async () => {
  const lines = Array.from({ length: 320 }, (_, i) => `a = Math.sin(a) + ${i};`);
  const source = `function start(b) { b.x = random(); }\nfunction force(b) { let a = b.x;\n${lines.join("\n")}\nb.ax = a; }`;
  const hashes = new Set();
  for (const backend of BACKENDS) {
    const world = await createWorld({ source, bodies: 5, integrator: "rk4", backend });
    world.step(0.01, 300);
    hashes.add(world.hash());
  }
  expect(hashes.size).toBe(1);
});

test("the user's names, numbers and comments do not appear in the generated code", () => {
  function compileToWasm(name, number) {
    const source = `function update(b, dt) { const ${name} = ${number}; b.${name} += ${name} * dt; // ${name}\n}`;
    const schedule = new Schedule(buildStep(compileProgram(source)));
    return generateWasm([{ schedule }], [0, 64, 128, 192, 256], { simd: true, sharedMemory: false });
  }
  // One name is a WebAssembly instruction, and the other is one of the generated function's locals.
  expect(compileToWasm("unreachable", 3)).toEqual(compileToWasm("$offset", 4.5));
});
