import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { createWorld } from "../../../web/index.ts";
import { Schedule } from "../../../web/sim/compiler/code/schedule.ts";
import { stepOf } from "../../../web/sim/compiler/code/step.ts";
import { toWasm } from "../../../web/sim/compiler/code/wasm.ts";
import { readProgram } from "../../../web/sim/compiler/language/read.ts";
import { SourceError } from "../../../web/sim/compiler/language/source-error.ts";
import { randomFrom, randomProgram } from "./programs.ts";

const inUpdate = (line) => `function update(b, dt) {\n  ${line}\n}`;
const times = (count, make, between = "\n") => Array.from({ length: count }, (_, i) => make(i)).join(between);

// § marks where the error must point.
test.each([
  [inUpdate("§for (;;) {}"), /no loops.*helper/],
  [inUpdate("§while (b.x) b.x--;"), /no loops/],
  [inUpdate("§switch (b.x) {}"), /Use if/],
  [inUpdate('b.x = §"1";'), /no strings/],
  [inUpdate("b.x = §`1`;"), /no strings/],
  [inUpdate("const v = §{ x: 1 };"), /no objects/],
  [inUpdate("const v = §[1];"), /no arrays/],
  [inUpdate('§b["x"] = 1;'), /after a dot/],
  [inUpdate("§var v = 1;"), /let or const/],
  [inUpdate("b.x = §b.y ^ 2;"), /use \*\*/],
  [inUpdate("b.x = §1n;"), /plain numbers/],
  [inUpdate("b.x = §window.innerWidth;"), /window is not defined.*no globals/],
  [inUpdate("b.x = §Date.now();"), /Use the time/],
  [inUpdate("b.x = §sin(1);"), /Write Math.sin/],
  [inUpdate("b.x = §Math.constructor;"), /no Math.constructor/],
  [inUpdate("b.x = §b.x.constructor;"), /no fields/],
  [inUpdate("§Math.PI = 3;"), /only be read/],
  [inUpdate("§pointer.x = 3;"), /only be read/],
  [inUpdate("§b.index = 3;"), /never changes/],
  [inUpdate("§b.ax = 3;"), /Only force/],
  [inUpdate("b.x = §b;"), /not a number/],
  [inUpdate("b.x = §Math.sin;"), /Call it/],
  [inUpdate("b.x = §2(b.y);"), /To multiply/],
  [inUpdate("b.x = §decay(b.x, 1, 5);"), /decay\(current, target, rate, dt\)/],
  [inUpdate("b.x = §random(1, 2);"), /takes nothing/],
  [inUpdate("b.x = §v; const v = 1;"), /before it has a value/],
  [inUpdate("const v = 1; §v = 2;"), /declare it with let/],
  [inUpdate("const k = §param(1, 0, 2);"), /outside any function/],
  [inUpdate("§view(3);"), /outside any function/],
  [inUpdate("b.x = §;"), /Unexpected token/],
  [inUpdate("§this.x = 1;"), /no this/],
  ["function update(b) {\r\n  b.x = 1;\r\n§", /bracket is still open/],
  [`let total = 0;\n${inUpdate("§total += 1;")}`, /goes in a field, such as b.total/],
  [
    `function f(x) { return §g(x); }\nfunction g(x) { return f(x); }\n${inUpdate("b.x = g(1);")}`,
    /cannot call itself/,
  ],
  [`function f(x) { if (x > 0) return 1; }\n${inUpdate("b.x = §f(b.y);")}`, /every path/],
  [`const f = (x, y) => x;\n${inUpdate("b.x = §f(1);")}`, /takes 2 arguments, and is given 1/],
  [`function unused() { §fetch(1); }\n${inUpdate("")}`, /fetch is not defined/],
  [`§import fs from "node:fs";\n${inUpdate("")}`, /imports nothing/],
  [`const r = §random();\n${inUpdate("")}`, /each body its own/],
  [`const k = §param(5, 0, 1);\n${inUpdate("")}`, /between the least and the most/],
  [`const k = §param(count, 0, 1);\n${inUpdate("")}`, /three plain numbers/],
  [`const §toString = param(1, 0, 1);\n${inUpdate("")}`, /Choose another/],
  [`§view(1, -1, 0, 1);\n${inUpdate("")}`, /left, right, bottom, top/],
  ["§async function update(b) {}", /plain one/],
  ["function force(b) { §b.vx = 1; }", /only ax and ay/],
  ["function force(b, §dt) {}", /the time, not dt/],
  ["function force(b) { b.ax = §dt; }", /Only update has it/],
  ["function start(b, §time) {}", /Write start\(b\)/],
  ["§function Update(b) {}", /at least one of/],
  [`${times(16, (i) => `const k${i} = param(1, 0, 2);`)}\nconst last = §param(1, 0, 2);`, /16 sliders/],
  [inUpdate(`${times(16, (i) => `b.f${i} = 1;`)} b.radius = 1; b.color = 1; §b.last = 1;`), /16 fields/],
])("%j is refused", (marked, advice) => {
  const lines = marked.split("§")[0].split("\n");
  const read = () => readProgram(marked.replace("§", ""));
  expect(read).toThrow(`Line ${lines.length}, column ${lines.at(-1).length + 1}: `);
  expect(read).toThrow(advice);
});

test.each([
  ["a long source", inUpdate(" ".repeat(16_000)), /limit is 16,000/],
  ["deep brackets", inUpdate(`b.x = ${"(".repeat(7000)}1${")".repeat(7000)};`), /more than 200 deep/],
  ["deep blocks", inUpdate(`${"{".repeat(300)}${"}".repeat(300)}`), /more than 200 deep/],
  ["a long chain", inUpdate(`b.x = ${times(2500, () => "b.y", "+")};`), /more than 200 deep/],
  [
    "deep calls",
    `${times(250, (i) => `const f${i + 1} = (x) => f${i}(x);`)} const f0 = (x) => x; ${inUpdate("b.x = f250(1);")}`,
    /more than 200 deep/,
  ],
  [
    "helpers that double",
    `${times(30, (i) => `const f${i + 1} = (x) => f${i}(x) + f${i}(x + 1);`)} const f0 = (x) => x; ${inUpdate("b.x = f30(b.x);")}`,
    /10,000 operations/,
  ],
  ["too much Math", inUpdate(times(400, () => "b.x = b.x ** b.y;")), /10,000 operations/],
])("%s is past a limit", (_name, source, message) => {
  expect(() => readProgram(source)).toThrow(message);
});

test("a force just within the limit runs under rk4 on every backend", async () => {
  const source = `function start(b) { b.x = random(); }\nfunction force(b) { let a = b.x;\n${times(320, (i) => `a = Math.sin(a) + ${i};`)}\nb.ax = a; }`;
  const hashes = new Set();
  for (const backend of ["js", "wasm", "simd"] as const) {
    const world = await createWorld({ source, bodies: 5, integrator: "rk4", backend });
    world.step(0.01, 300);
    hashes.add(world.hash());
  }
  expect(hashes.size).toBe(1);
});

test("a field that nothing sets is 0, with a warning", () => {
  expect(readProgram(inUpdate("b.age += dt; b.x = b.agee;")).warnings).toEqual([
    { text: "Nothing sets agee, so it is always 0.", line: 2, column: 22, length: 6 },
  ]);
});

test("names and numbers leave no trace in the generated code", () => {
  const binary = (name, number) =>
    toWasm(
      new Schedule(
        stepOf(readProgram(inUpdate(`const ${name} = ${number}; b.${name} += ${name} * dt; // ${name}`))),
      ),
      [0, 64, 128, 192, 256],
      true,
      false,
    );
  expect(binary("unreachable", 3)).toEqual(binary("$at", 4.5));
});

test("a mutated source is refused with a place, or runs alike on every backend", async () => {
  const folder = new URL("../../../web/sim/scenes/custom/examples/", import.meta.url);
  const seeds = [
    ...readdirSync(folder).map((name) => readFileSync(new URL(name, folder), "utf8")),
    ...[1, 2, 3].map(randomProgram),
  ];
  const extras =
    "b Math pointer count param view random update start return else => = , ( ) { } ... ?. ?? async new import export yield super #p /x/ ' ` \\ 1e999 NaN true null\u2028 \0".split(
      " ",
    );
  const { random, pick } = randomFrom(Number(process.env.SEED ?? 1));
  const outcomes = { refused: 0, ran: 0 };
  for (let run = 0; run < Number(process.env.FUZZ_RUNS ?? 3000); run++) {
    const tokens = pick(seeds)
      .replace(/\/\/.*/g, "")
      .match(/[\w.]*\d\b|\w+|[-+*/%<>=!&|]+|\S/g);
    for (let edits = 1 + Math.floor(2 * random()); edits > 0; edits--)
      tokens.splice(
        Math.floor(random() * tokens.length),
        pick([0, 1, 1, 1, 3]),
        ...pick([[], [pick(tokens)], [pick(tokens)], [pick(extras)]]),
      );
    const source = tokens.join(" ");
    try {
      readProgram(source);
    } catch (error) {
      expect(error, source).toBeInstanceOf(SourceError);
      expect(error.message).toMatch(/^Line \d+, column \d+: \S/);
      outcomes.refused++;
      continue;
    }
    const hashes = new Set();
    for (const backend of ["js", "wasm", "simd"] as const) {
      const world = await createWorld({ source, bodies: 6, backend });
      world.step(0.1, 3);
      hashes.add(world.hash());
    }
    expect(hashes.size, source).toBe(1);
    outcomes.ran++;
  }
  expect(Math.min(outcomes.refused, outcomes.ran)).toBeGreaterThan(50);
});

test.each([
  ["function update(b, time) { b.x = time; }", /given dt, not the time/],
  ["function update(b, time, dt) { b.x += dt; }", /given dt, not the time/],
  ["function setup(b) { b.x = 1; } function update(b) {}", /Nothing calls setup. Did you mean start/],
  ["function start(b) {} function udpate(b) { b.x = 1; }", /Nothing calls udpate. Did you mean update/],
  ["function force(b) { return -b.x; }", /pushes nothing/],
  ["function start(b) { b.vx = 1; }", /moves nothing by itself/],
  ["function update(b, dt) { b.X += dt; }", /Did you mean b.x/],
  ["function force(b) { b.ay = -9; } function update(b, dt) { b.y += b.vy * dt; }", /moves each body twice/],
])("%s runs, with a warning", async (source, expected) => {
  const world = await createWorld({ source, bodies: 1 });
  expect(world.notices).toEqual([expect.stringMatching(expected)]);
});

test.each([
  "function init(b) { b.x = 1; } function update(b) { if (b.x > 2) init(b); }",
  "function start(b) { b.vx = 1; } function force(b) {}",
  "function force(b) { b.ay = -9; } function update(b, dt) { b.y += 2 * dt; }",
])("%s has no warning", (source) => {
  expect(readProgram(source).warnings).toEqual([]);
});

test.each([
  ["const friction = 1; function update(b) { b.x = fricton; }", /Did you mean friction/],
  ["function update(dt, b) { b.x += dt; }", /The body comes first/],
  ["function force(b) { b.fy = -1; }", /Write b.ay/],
])("%s is told what was meant", (source, expected) => {
  expect(() => readProgram(source)).toThrow(expected);
});
