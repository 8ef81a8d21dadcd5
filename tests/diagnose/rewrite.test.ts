// The edits of the `lines` strategy, on source alone. A line that ends in `//!` is faulty.
import { expect, test } from "vitest";
import { writeLinePatch } from "../../web/diagnose/fix/rewrite/lines.ts";
import { createDt } from "../../web/diagnose/fix/rewrite/loop-dt.ts";
import { getRule } from "../../web/diagnose/rules/index.ts";
import { AuthoredFile } from "../../web/diagnose/source/authored-file.ts";
import { findFunctionName } from "../../web/diagnose/source/scope.ts";
import { applyEdits } from "../../web/diagnose/source/site.ts";

/** `dt` is a name that holds it in the function `tick`. `engineCalls` names a function that an engine calls. */
function rewrite(text, { cause = "dt-missing", dt, unit = 1, name = "game.js", engineCalls, interval } = {}) {
  const file = new AuthoredFile(name, text);
  const code = { file: name, tree: file.tree, offset: 0 };
  const rule = getRule(cause);
  const lines = file.nodes
    .filter((site) => file.describe(site).code.endsWith("//!") && rule.canBlame(file.describe(site).syntax))
    .filter(({ kind }) => kind !== "sum")
    .map(({ node }) => ({ place: { code, node }, rule, interval }));
  expect(lines).not.toEqual([]);
  const nameOf = (node) => findFunctionName(file.tree, node)?.name;
  const tick = file.tree.nodes.find((node) => node.params && nameOf(node) === "tick");
  const dts = dt ? [{ ...createDt(dt, unit), place: { code, node: tick.body.body.at(-1) } }] : [];
  const isCalledByEngine = ({ node }) => !!engineCalls && nameOf(node) === engineCalls;
  const { writer, skipped } = writeLinePatch({ codes: [code] }, { dts, isCalledByEngine }, lines);
  return skipped.size > 0
    ? [...skipped.values()][0]
    : applyEdits(text, writer.authored.get(name)).replaceAll(" //!", "");
}

test.each([
  "if (pipe.x === 80) score++;",
  "for (const each of pipes) if (80 == each.x) score++;",
  "if (pipe.x % 16 === 0) turn();",
  "if (!(pipe.x % 16)) turn();",
  "if (pipe.x <= 80 && pipe.x > 78) score++;",
  "switch (pipe.x) { case 80: score++; }",
])("a line is left alone if %s needs its exact steps", (use) => {
  const text = `function tick(dt) {\n  pipe.x -= 2; //!\n  ${use}\n}`;
  expect(rewrite(text, { dt: "dt" })).toMatch(/needs it to move in exact steps/);
});

test.each([
  "if (pipe.x < 0) pipe.x = 0; if (pipe.x === 0) stop();",
  "pipe.x = Math.max(pipe.x, left); if (pipe.x === left) stop();",
  "if (pipe.x > 20 && pipe.x < 80) hit();",
  "if (pipe.x === undefined || x === 80) stop();",
])("%s does not need exact steps", (use) => {
  const text = `function tick(dt) {\n  pipe.x -= 2; //!\n  ${use}\n}`;
  expect(rewrite(text, { dt: "dt" })).toContain("pipe.x -= 120 * dt;");
});

test("a counter is left alone if it is tested exactly under another name", () => {
  const text =
    "class Shot {\n  tick(dt) {\n    this.life--; //!\n  }\n}\nconst live = shots.filter((s) => s.life !== 0);";
  expect(rewrite(text, { dt: "dt" })).toMatch(/s\.life !== 0 needs/);
});

const inTick = (line) => `function tick(dt) {\n  ${line}\n}`;

test.each([
  ["dt-missing", "x += speed + boost;", "x += (speed + boost) * 60 * dt;"],
  ["dt-missing", "x -= Math.cos(a + b) * 2;", "x -= Math.cos(a + b) * 2 * 60 * dt;"],
  ["dt-missing", "x = Math.min(x + 2, 9);", "x = Math.min(x + 120 * dt, 9);"],
  ["per-frame-smoothing", "x *= 0.9;", "x *= 0.9 ** (60 * dt);"],
  ["per-frame-smoothing", "x *= 1 - drag;", "x *= (1 - drag) ** (60 * dt);"],
  ["per-frame-smoothing", "x += (goal - x) / 10;", "x += (goal - x) * (1 - 0.9 ** (60 * dt));"],
  ["per-frame-smoothing", "x += (goal - x) * drag;", "x += (goal - x) * (1 - (1 - drag) ** (60 * dt));"],
  [
    "per-frame-smoothing",
    "x = x * 0.9 - goal * 0.1;",
    "x = x * 0.9 ** (60 * dt) - goal * (1 - 0.9 ** (60 * dt));",
  ],
  [
    "per-frame-smoothing",
    "x = 0.3 * goal + 0.9 * x;",
    "x = (1 - 0.9 ** (60 * dt)) * 3 * goal + 0.9 ** (60 * dt) * x;",
  ],
])("%s: %s keeps its result at 60 fps, and gives it at any rate", (cause, line, expected) => {
  const fixed = rewrite(inTick(`${line} //!`), { cause, dt: "dt" });
  expect(fixed).toBe(inTick(expected));
  const run = (source, rate) =>
    new Function(`let x = 1, speed = 2, boost = 3, a = 1, b = 1, goal = 7, drag = 0.2; ${source}
      for (let i = 0; i < ${rate / 6}; i++) tick(1 / ${rate}); return x;`)();
  for (const rate of [30, 60, 144]) expect(run(fixed, rate)).toBeCloseTo(run(inTick(line), 60), 9);
});

test.each([
  [
    "in frames",
    "function tick(delta) {\n  x += vx; //!\n}",
    { dt: "delta", unit: 60 },
    "function tick(delta) {\n  x += vx * delta;\n}",
  ],
  [
    "from another function's member, in old syntax",
    "var $ = {};\nfunction tick() { $.dt = 1; }\nfunction slide() {\n  v *= 0.9; //!\n}",
    { dt: "$.dt", unit: 60, cause: "per-frame-smoothing" },
    "var $ = {};\nfunction tick() { $.dt = 1; }\nfunction slide() {\n  v *= Math.pow(0.9, $.dt);\n}",
  ],
  [
    "passed down two levels, in its own unit",
    "const move = p => {\n  p.x += 3 //!\n}\nfunction all() {\n  list.forEach((p) => move((p)))\n}\nfunction tick(ms) {\n  all()\n}",
    { dt: "ms", unit: 1000 },
    "const move = (p, ms) => {\n  p.x += 0.18 * ms\n}\nfunction all(ms) {\n  list.forEach((p) => move((p), ms))\n}\nfunction tick(ms) {\n  all(ms)\n}",
  ],
  [
    "with a default, for a caller that has none",
    "function move() {\n  x += 1; //!\n}\nonkeydown = () => move();\nfunction tick(dt) {\n  move();\n}",
    { dt: "dt" },
    "function move(dt = 1 / 60) {\n  x += 60 * dt;\n}\nonkeydown = () => move();\nfunction tick(dt) {\n  move(dt);\n}",
  ],
  [
    "with its type, in an interface and a base class too",
    "interface Mover { move(): void }\nclass Base { move() {} }\nclass Ship extends Base {\n  move(): void {\n    this.x += 1; //!\n  }\n}\nfunction tick(dt: number) {\n  for (const each of all) each.move();\n}",
    { dt: "dt", name: "game.ts" },
    "interface Mover { move(dt: number): void }\nclass Base { move(_dt?: number) {} }\nclass Ship extends Base {\n  move(dt: number): void {\n    this.x += 60 * dt;\n  }\n}\nfunction tick(dt: number) {\n  for (const each of all) each.move(dt);\n}",
  ],
  [
    "from the frame's timestamp, with tabs and no semicolons, above a comment",
    "let x = 0\n// The loop\nfunction loop() {\n\t// Move\n\tx += 2 //!\n\trequestAnimationFrame(loop)\n}\nrequestAnimationFrame(loop)",
    {},
    "let x = 0\nlet lastTime\n// The loop\nfunction loop(now) {\n\tconst dt = lastTime === undefined ? 1 / 60 : Math.min((now - lastTime) / 1000, 0.1)\n\tlastTime = now\n\t// Move\n\tx += 120 * dt\n\trequestAnimationFrame(loop)\n}\nrequestAnimationFrame(loop)",
  ],
  [
    "from the clock, declared before a hoisted loop is first called",
    "loop();\nfunction loop() {\n  x += 2; //!\n  requestAnimationFrame(loop);\n}",
    {},
    "let lastTime;\nloop();\nfunction loop() {\n  const now = performance.now();\n  const dt = lastTime === undefined ? 1 / 60 : Math.min((now - lastTime) / 1000, 0.1);\n  lastTime = now;\n  x += 120 * dt;\n  requestAnimationFrame(loop);\n}",
  ],
  [
    "from PixiJS",
    "app.ticker.add(() => {\n  x += 2; //!\n});",
    {},
    "app.ticker.add(() => {\n  const dt = app.ticker.deltaMS / 1000;\n  x += 120 * dt;\n});",
  ],
  [
    "from Phaser",
    "class Main extends Phaser.Scene {\n  update() {\n    this.ship.x += 2; //!\n  }\n}",
    { engineCalls: "update" },
    "class Main extends Phaser.Scene {\n  update(_time, delta) {\n    this.ship.x += 0.12 * delta;\n  }\n}",
  ],
  [
    "from p5 in instance mode",
    "p.setup = () => p.createCanvas(9, 9);\np.draw = () => {\n  x += 2; //!\n};",
    { engineCalls: "draw" },
    "p.setup = () => p.createCanvas(9, 9);\np.draw = () => {\n  x += 0.12 * p.deltaTime;\n};",
  ],
])("dt comes %s", (_name, text, options, expected) => {
  expect(rewrite(text, options)).toBe(expected);
});

test("a closure that outlives its frame does not use that frame's dt", () => {
  const text = "function tick(dt) {\n  later = () => {\n    x += 2; //!\n  };\n}";
  expect(rewrite(text, { dt: "dt" })).toMatch(/^no dt is in scope/);
});

test.each([
  [
    "n++; //!\n  if (n % 90 === 0) spawn();",
    "const previousN = n;\n  n += 60 * dt;\n  if (Math.floor(n / 90) !== Math.floor(previousN / 90)) spawn();",
  ],
  ["n++; //!\n  if (n === 30) n = 0;", "n += 60 * dt;\n  if (n >= 30) n = 0;"],
  [
    "n += 1; //!\n  draw(sprites[n % 4], { n }, Math.sin(n / 9), n > 5);",
    "n += 60 * dt;\n  draw(sprites[Math.floor(n) % 4], { n: Math.floor(n) }, Math.sin(n / 9), n > 5);",
  ],
  ["if (n) n--; //!\n  if (n === 0) fire();", "if (n) n = Math.max(n - 60 * dt, 0);\n  if (n === 0) fire();"],
])("a counter's readers still get what they need: %s", (lines, expected) => {
  expect(rewrite(inTick(lines), { dt: "dt" })).toBe(inTick(expected));
});

test.each([
  ["after the count", "let n = 0;", "n++; //!\n  if (n % 20 === 0) spawns++;"],
  ["before it", "let n = 0;", "if (!(n % 20)) spawns++;\n  n++; //!"],
  ["as it counts", "let n = 0;", "if (++n % 20 == 0) spawns++; //!"],
  [
    "on a member, elsewhere",
    "const game = { n: 0 }, test = () => { if ((game.n % 20) === 0) spawns++; };",
    "test();\n  game.n++; //!",
  ],
])(
  "something that happens in every 20th frame, tested %s, happens as often with frames of any length",
  (_name, setup, lines) => {
    const text = `${setup}\nlet spawns = 0;\n${inTick(lines)}`;
    const fixed = rewrite(text.replace("spawns++; //!", "spawn(); //!"), { dt: "dt" });
    const count = (source, lengths) =>
      new Function(
        "lengths",
        `const spawn = () => spawns++;\n${source}\nlengths.forEach(tick); return spawns;`,
      )(lengths);
    const expected = count(text, Array(610).fill(1 / 60));
    const jittery = Array.from({ length: 610 }, (_, i) => (i % 2 ? 0.5 : 1.5) / 60);
    for (const lengths of [Array(305).fill(1 / 30), Array(1464).fill(1 / 144), jittery])
      expect(count(fixed, lengths)).toBe(expected);
  },
);

test.each([
  ["n++; //!\n  if (n === 30) explode();", /could step over/],
  ["if (n % 90 === 0) spawn();\n  n++; //!", /no place to keep/],
  ["draw(sprites[n++]); //!", /old value/],
])("a counter is left alone where no rewrite is exact: %s", (lines, reason) => {
  expect(rewrite(inTick(lines), { dt: "dt" })).toMatch(reason);
});

test.each([
  ["if (t >= 0.1) t = 0;", undefined, "if (t >= 0.1) t %= 0.1;"],
  ["if (t >= 70) t = 0;", 5000 / 60, "if (t >= 83.333) t %= 83.333;"],
  ["if (now - t > 70) t = now;", 5000 / 60, "if (now - t > 83.333) t = now - ((now - t) % 83.333);"],
])("a timer keeps its remainder: %s", (line, interval, expected) => {
  expect(rewrite(inTick(`${line} //!`), { cause: "dropped-remainder", interval })).toBe(inTick(expected));
});
