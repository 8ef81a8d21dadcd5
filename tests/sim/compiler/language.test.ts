import { describe, expect, test } from "vitest";
import { javaScriptFor } from "../../../web/benchmark/baselines/custom.ts";
import { createWorld } from "../../../web/index.ts";
import { stepOf } from "../../../web/sim/compiler/code/step.ts";
import { Input } from "../../../web/sim/compiler/graph.ts";
import { columnOf, readProgram } from "../../../web/sim/compiler/language/read.ts";
import { simulate } from "../../../web/sim/create-world.ts";
import { BACKENDS } from "../../../web/sim/runtime/backend-names.ts";
import { hashRandom } from "../../../web/util/random.ts";
import { FIELDS, plainly, randomFrom, randomProgram } from "./programs.ts";

const SEED = Number(process.env.SEED ?? 1);

/** What an expression of `x` and `y` comes to on each backend, which must agree. */
async function evaluate(expression, xs, ys = xs) {
  const source = `function update(b) { const { x, y } = b; b.vx = ${expression}; }`;
  const results = [];
  for (const backend of BACKENDS) {
    const world = await simulate({ source, bodies: xs.length, backend });
    world.arrays.x.set(xs);
    world.arrays.y.set(ys);
    world.step(1);
    results.push([...world.arrays.vx]);
  }
  expect(results[1]).toEqual(results[0]);
  expect(results[2]).toEqual(results[0]);
  return results[0];
}

/** The same, where x and y are the same for every body, and so are worked out in f64. */
async function evaluateOnce(expression, x, y, less = 0) {
  const source = `const x = param(0, -1e9, 1e9); const y = param(0, -1e9, 1e9); function start(b) { b.x = (${expression}) - (${less}); }`;
  return (await createWorld({ source, bodies: 1, params: { x, y }, backend: "js" })).read().x[0];
}

test("seeded random programs give the same bits on every backend, and what JavaScript gives in f64", async () => {
  const [count, dt] = [37, 0.25];
  const tally = { compared: 0, all: 0 };
  for (let seed = SEED; seed < SEED + Number(process.env.FUZZ_RUNS ?? 150); seed++) {
    const source = randomProgram(seed);
    const worlds = await Promise.all(BACKENDS.map((backend) => simulate({ source, bodies: count, backend })));
    const bodyOf = (index) =>
      Object.fromEntries(FIELDS.map((name) => [name, worlds[0].arrays[columnOf(name)][index]]));
    const before = Array.from({ length: count }, (_, index) => bodyOf(index));

    const program = readProgram(source);
    const columns = program.fields.map((name) => Float64Array.from(before, (body) => body[name]));
    const inputs = Object.assign(new Float64Array(20), {
      [Input.Dt]: dt,
      [Input.Count]: count,
      [Input.Params]: 0.8,
    });
    new Function("columns", javaScriptFor(stepOf(program), columns.length, false))(columns).loop(
      { inputs },
      0,
      count,
    );

    for (const world of worlds) world.step(dt);
    expect(new Set(worlds.map(({ bodies }) => bodies.hash())).size, source).toBe(1);
    const { update } = plainly(source, count);
    for (const [index, body] of before.entries()) {
      const after = (nudge) => {
        const b = { index, ...Object.fromEntries(FIELDS.map((name, i) => [name, body[name] + nudge(i)])) };
        update(b, dt, dt);
        return FIELDS.map((name) => Number(b[name]));
      };
      const right = after(() => 0);
      const near = (values, within) =>
        values.every((value, i) => Math.abs(value - right[i]) <= within * (1 + Math.abs(right[i])));
      tally.all++;
      // A body that sits on a branch's edge may rightly fall either way.
      if (
        ![1, 2, 3, 4].every((draw) =>
          near(
            after((i) => 2e-5 * (hashRandom(i, index, draw) - 0.5)),
            3e-4,
          ),
        )
      )
        continue;
      tally.compared++;
      const ours = Object.values(bodyOf(index));
      expect(near(ours, 1e-4), `seed ${seed}, body ${index}: ${ours} against ${right}\n${source}`).toBe(true);
      expect(
        near(
          FIELDS.map((name) => columns[program.fields.indexOf(name)][index]),
          1e-9,
        ),
        `the benchmark's JavaScript, seed ${seed}`,
      ).toBe(true);
    }
  }
  expect(tally.compared / tally.all).toBeGreaterThan(0.95);
});

// The bounds that docs/sandbox.md states. An error is relative unless it is marked absolute.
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
    [1e-6, 3, 1e8].map((most) => [`Math.${name}(x)`, [0, most], 5e-7]),
  ),
  ["Math.abs(x) ** y", [-4, 4], 6e-6],
  ["Math.hypot(x, y)", [-9, 9], 5e-7],
];

test.each(ACCURACY)("%s over %j is within %f", async (expression, [least, most], bound, absolute) => {
  const { random } = randomFrom(SEED);
  const [xs, ys] = [0, 1].map(() =>
    Float32Array.from({ length: 20_000 }, () => least + (most - least) * random()),
  );
  const right = new Function("x", "y", `return ${expression}`);
  const errors = (await evaluate(expression, xs, ys)).map((value, i) => {
    const truth = right(xs[i], ys[i]);
    return Math.abs(value - truth) / (absolute ? 1 : Math.abs(truth));
  });
  expect(Math.max(...errors)).toBeLessThan(bound);
  for (let i = 0; i < 5; i++) {
    const truth = right(xs[i], ys[i]);
    expect(Math.abs(await evaluateOnce(expression, xs[i], ys[i], truth))).toBeLessThan(
      1e-11 * Math.max(Math.abs(truth), 1),
    );
  }
});

test.each([
  ..."sin cos tan asin acos atan sinh cosh tanh exp expm1 log log2 log10 log1p sqrt cbrt abs sign floor ceil round trunc"
    .split(" ")
    .map((name) => `Math.${name}(x)`),
  ...[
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
  ],
  "Math.abs(y) < 9 && Math.abs(x) < 9 ? x ** y : 0",
])("%s treats zeros, halves, infinities and NaN as JavaScript does", async (expression) => {
  const specials = [0, -0, 1, -1, 0.5, -0.5, 2.5, -2.5, 2, 3, 8, Infinity, -Infinity, NaN];
  const [xs, ys] = [specials.flatMap((x) => specials.map(() => x)), specials.flatMap(() => specials)];
  const right = new Function("x", "y", `return ${expression}`);
  for (const [i, value] of (await evaluate(expression, xs, ys)).entries()) {
    const truth = right(xs[i], ys[i]);
    // A power of -0 has the right size, and the sign of a power of +0.
    const [ours, theirs] =
      expression.includes("** y") && xs[i] === 0 ? [value, truth].map(Math.abs) : [value, truth];
    if (Number.isFinite(truth))
      expect(Math.abs(ours - theirs), `${xs[i]}, ${ys[i]}`).toBeLessThan(3e-6 * (1 + Math.abs(truth)));
    else expect(ours, `${xs[i]}, ${ys[i]}`).toBe(theirs);
  }
});

test("what must be whole is whole", async () => {
  const indices = Array.from({ length: 5000 }, (_, i) => 3_999_999 - 797 * i);
  for (const by of [3, 7, 1000, 1023]) {
    expect(await evaluate(`x % ${by}`, indices)).toEqual(indices.map((i) => i % by));
    expect(await evaluate(`Math.floor(x / ${by})`, indices)).toEqual(indices.map((i) => Math.floor(i / by)));
  }
  expect(await evaluate("Math.log2(2 ** x)", [-3, 0, 10, 23])).toEqual([-3, 0, 10, 23]);
  expect(await evaluate("Math.cos(x)", [0])).toEqual([1]);
  expect(await evaluateOnce("Math.floor(Math.cbrt(x)) + Math.floor(Math.log2(y))", 1e6, 2 ** 29)).toBe(129);
});

describe("it reads as JavaScript", () => {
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
    ["const lerp = (a) => a + 9; function update(b) { b.x = lerp(0); }", 9],
    [
      "function update(b) { b.constructor = 2; b.__proto__ = 3; b.hash = 4; b.x = b.constructor * b.__proto__ * b.hash; }",
      24,
    ],
  ])("%s", async (source, x) => {
    const world = await createWorld({ source, bodies: 1 });
    world.step(1 / 60);
    expect(world.read().x[0]).toBe(x);
  });
});
