import { expect, test } from "vitest";
import { createWorld } from "../../../web/index.ts";
import { compileProgram } from "../../../web/sim/compiler/index.ts";

const wrapInUpdate = (code) => `function update(b, dt) {\n  ${code}\n}`;
const wrapInPairs = (code) => `neighbours(1, (b, other, dx, dy) => {\n  ${code}\n});`;
const addUpdate = (topLevelCode, code = "") => `${topLevelCode}\n${wrapInUpdate(code)}`;
const repeat = (count, generate, separator = "\n") =>
  Array.from({ length: count }, (_, i) => generate(i)).join(separator);

// § marks where the error must point.
test.each([
  [wrapInUpdate("§for (;;) {}"), /needs a variable of its own and a test.*constant bounds/],
  [wrapInUpdate("§while (b.x) b.x--;"), "cannot use this kind of loop. Write for (let i = 0;"],
  [wrapInUpdate("§switch (b.x) {}"), "cannot use switch. Use if"],
  [wrapInUpdate('b.x = §"1";'), "cannot use strings"],
  [wrapInUpdate("b.x = §`1`;"), "cannot use strings"],
  [wrapInUpdate("const v = { x: 1 }; b.x = §v.y;"), "This object has no y. It has x."],
  [wrapInUpdate("const v = [1]; b.x = §v.map;"), "An array in a scene has no map."],
  [wrapInUpdate("§paint(b, 1, 0);"), "Write paint(b, red, green, blue)."],
  [wrapInPairs("§b.n = other.x;"), "With this, b.n would depend on the order of the neighbours."],
  [wrapInPairs("§b.n = b.n * 0.5 + dx;"), "With this, b.n would depend on the order"],
  [wrapInPairs("§b.n *= dx;"), "With this, b.n would depend on the order"],
  [wrapInPairs("if (§b.n < 7) b.n += 1;"), "This body's n is still being added up here"],
  [wrapInPairs("b.n += 1; b.mean += dx / §b.n;"), "This body's n is still being added up here"],
  [wrapInPairs("b.n += §other.n;"), "The other body's n is still being added up here"],
  [wrapInPairs("§other.n += 1;"), "The other body is read-only"],
  [wrapInPairs("§b.vx += dx;"), "neighbours cannot change b.vx"],
  [wrapInPairs("b.n += §random();"), "random() cannot be called for each pair"],
  [wrapInUpdate('§b["x"] = 1;'), "Write the field's name after a dot"],
  [wrapInUpdate("§var v = 1;"), "with var. Use let or const."],
  [wrapInUpdate("b.x = §b.y ^ 2;"), "the ^ operator. For a power, use **."],
  [wrapInUpdate("b.x = §1n;"), "Use a plain number, true or false."],
  [wrapInUpdate("b.x = §window.innerWidth;"), /window is not defined.*The only globals are Math, pointer/],
  [wrapInUpdate("b.x = §Date.now();"), "Use the time parameter"],
  [wrapInUpdate("b.x = §sin(1);"), "Write Math.sin."],
  [wrapInUpdate("b.x = §Math.constructor;"), "cannot use Math.constructor. It can use abs"],
  [wrapInUpdate("b.x = §b.x.constructor;"), "This has no properties"],
  [wrapInUpdate("§Math.PI = 3;"), "This is read-only."],
  [wrapInUpdate("§pointer.x = 3;"), "This is read-only."],
  [wrapInUpdate("§b.index = 3;"), "b.index is read-only."],
  [wrapInUpdate("§b.ax = 3;"), "b.ax exists only in force."],
  [wrapInUpdate("b.x = §b;"), "This is an object, not a number."],
  [wrapInUpdate("b.x = §Math.sin;"), "This is a function, not a number. Call it"],
  [wrapInUpdate("b.x = §2(b.y);"), "To multiply, write *"],
  [wrapInUpdate("b.x = §decay(b.x, 1, 5);"), "Write decay(current, target, rate, dt)."],
  [wrapInUpdate("b.x = §random(1, 2);"), "random() takes no arguments"],
  [wrapInUpdate("b.x = §v; const v = 1;"), "v is used before it has a value."],
  [wrapInUpdate("const v = 1; §v = 2;"), /v cannot be changed.*declare it with let/],
  [
    wrapInUpdate("const k = §param(1, 0, 2);"),
    /param must be assigned to a top-level const.*outside any function/,
  ],
  [wrapInUpdate("§view(3);"), /view cannot be called here.*outside any function/],
  [wrapInUpdate("b.x = §;"), "Unexpected token. Check for a missing"],
  [wrapInUpdate("§this.x = 1;"), 'cannot use "this"'],
  ["function update(b) {\r\n  b.x = 1;\r\n§", "a bracket is still open"],
  [addUpdate("let total = 0;", "§total += 1;"), "use a field of the body, such as b.total."],
  [
    addUpdate("function f(x) { return §g(x); }\nfunction g(x) { return f(x); }", "b.x = g(1);"),
    "A function cannot call itself",
  ],
  [addUpdate("function f(x) { if (x > 0) return 1; }", "b.x = §f(b.y);"), "does not always return a number"],
  [addUpdate("const f = (x, y) => x;", "b.x = §f(1);"), "takes 2 arguments, but the call passes 1."],
  [addUpdate("function unused() { §fetch(1); }"), "fetch is not defined"],
  [addUpdate('§import fs from "node:fs";'), "cannot import other code"],
  [addUpdate("const r = §random();"), "Call it in start, force or update."],
  [addUpdate("const k = §param(5, 0, 1);"), "default must be between its min and max"],
  [addUpdate("const k = §param(count, 0, 1);"), "param takes three constant numbers."],
  [addUpdate("const §toString = param(1, 0, 1);"), "JavaScript already uses the name toString."],
  [addUpdate(`const §${"k".repeat(41)} = param(1, 0, 1);`), "at most 40 characters"],
  [addUpdate("§view(1, -1, 0, 1);"), /This view is empty.*view\(left, right, bottom, top\)/],
  [addUpdate("§view(1, 2);"), "view takes one number or four."],
  [addUpdate("view(1); §view(2);"), "The view is already set."],
  ["§async function update(b) {}", "cannot use async functions"],
  ["function force(b) { §b.vx = 1; }", /force can set only b.ax and b.ay.*Change b.vx in update/],
  ["function force(b) { §b.fy = -1; }", "Write b.ay."],
  ["function force(b, §dt) {}", "force receives the time, not dt"],
  ["function force(b) { b.ax = §dt; }", "Only update receives it"],
  ["function start(b, §time) {}", "Write start(b)."],
  ["function update(§dt, b) { b.x += dt; }", "The first parameter must be the body."],
  ["const friction = 1; function update(b) { b.x = §fricton; }", "Did you mean friction?"],
  ["§function Update(b) {}", "Write at least one of the functions"],
  [
    `${repeat(16, (i) => `const k${i} = param(1, 0, 2);`)}\nconst last = §param(1, 0, 2);`,
    "at most 16 sliders",
  ],
  [
    wrapInUpdate(`${repeat(16, (i) => `b.f${i} = 1;`)} b.radius = 1; b.color = 1; §b.last = 1;`),
    "at most 16 fields",
  ],
])("%j is a compile error", (markedSource, message) => {
  const linesBefore = markedSource.split("§")[0].split("\n");
  const compile = () => compileProgram(markedSource.replace("§", ""));
  expect(compile).toThrow(`Line ${linesBefore.length}, column ${linesBefore.at(-1).length + 1}: `);
  expect(compile).toThrow(message);
});

const TOO_DEEP = "more than 200 levels deep";
const TOO_LARGE = "more than 10,000 operations";

test.each([
  ["a long source", wrapInUpdate(" ".repeat(16_000)), "the limit is 16,000"],
  ["deeply nested brackets", wrapInUpdate(`b.x = ${"(".repeat(7000)}1${")".repeat(7000)};`), TOO_DEEP],
  ["deeply nested blocks", wrapInUpdate(`${"{".repeat(300)}${"}".repeat(300)}`), TOO_DEEP],
  ["a long sum", wrapInUpdate(`b.x = ${repeat(2500, () => "b.y", "+")};`), TOO_DEEP],
  [
    "a deep chain of calls",
    addUpdate(
      `${repeat(250, (i) => `const f${i + 1} = (x) => f${i}(x);`)} const f0 = (x) => x;`,
      "b.x = f250(1);",
    ),
    TOO_DEEP,
  ],
  [
    "calls that double at each level",
    addUpdate(
      `${repeat(30, (i) => `const f${i + 1} = (x) => f${i}(x) + f${i}(x + 1);`)} const f0 = (x) => x;`,
      "b.x = f30(b.x);",
    ),
    TOO_LARGE,
  ],
  [
    "powers that lower to too many operations",
    wrapInUpdate(repeat(400, () => "b.x = b.x ** b.y;")),
    TOO_LARGE,
  ],
])("a limit stops %s", (_name, source, message) => {
  expect(() => compileProgram(source)).toThrow(message);
});

test("a field that nothing sets gets a warning at its first use", () => {
  expect(compileProgram(wrapInUpdate("b.age += dt; b.x = b.agee;")).warnings).toEqual([
    {
      text: "Nothing sets b.agee, so it is always 0. Check the spelling, or set it in start(b).",
      line: 2,
      column: 22,
      length: 6,
    },
  ]);
});

test.each([
  ["function update(b, time) { b.x = time; }", "receives dt, not the time"],
  ["function update(b, time, dt) { b.x += dt; }", "receives dt, not the time"],
  [
    "function setup(b) { b.x = 1; } function update(b) {}",
    "Nothing calls setup. Did you mean to name it start?",
  ],
  [
    "function start(b) {} function udpate(b) { b.x = 1; }",
    "Nothing calls udpate. Did you mean to name it update?",
  ],
  ["function force(b) { return -b.x; }", "The value that force returns is ignored."],
  ["function start(b) { b.vx = 1; }", "start sets a velocity, but nothing applies it."],
  ["function update(b, dt) { b.X += dt; }", "Did you mean b.x?"],
  ["function force(b) { b.ay = -9; } function update(b, dt) { b.y += b.vy * dt; }", "moves each body twice"],
])("%s runs, with a warning", async (source, message) => {
  const world = await createWorld({ source, bodies: 1 });
  expect(world.notices).toEqual([expect.stringContaining(message)]);
});

test.each([
  "function init(b) { b.x = 1; } function update(b) { if (b.x > 2) init(b); }",
  "function start(b) { b.vx = 1; } function force(b) {}",
  "function force(b) { b.ay = -9; } function update(b, dt) { b.y += 2 * dt; }",
])("%s has no warning", (source) => {
  expect(compileProgram(source).warnings).toEqual([]);
});
