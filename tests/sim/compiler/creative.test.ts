// Loops, arrays, objects, the shader functions and paint.
import { expect, test } from "vitest";
import { createWorld } from "../../../web/index.ts";
import { BACKENDS } from "../../../web/sim/runtime/backend-names.ts";
import { loadAsJavaScript } from "./programs.ts";

const BODIES = 11;

async function run(source, bodies = BODIES) {
  const worlds = await Promise.all(BACKENDS.map((backend) => createWorld({ source, bodies, backend })));
  for (const world of worlds) world.step(0.5);
  expect(new Set(worlds.map((world) => world.hash())).size).toBe(1);
  return worlds[0].read();
}

test.each([
  "for (let i = 0; i < 4; i++) for (let j = i; j <= 4; j += 2) b.x += i * j * b.index;",
  "for (let i = 9; i > 0; i--) { if (i === b.index) break; if (i % 2) continue; b.x += i; }",
  "for (let i = 0; i < 5; i++) { if (b.index < i) return; b.x += 1; }",
  "for (const weight of [1, 2, 4]) b.x = b.x * weight + b.index;",
  "const list = [3, 1, 4, 1, 5, 9]; b.x = list[b.index - 2] + list.length;",
  "const list = [3, 1, 4, 1, 5, 9]; b.x = list[b.index / 2] + 0;",
  "const list = [b.index, 2 * b.index, dt, 7]; b.x = list[b.index % 4];",
  "const grid = [[1, 2, 3], [4, 5, 6], [7, 8, 9], [10, 11, 12]]; b.x = grid[b.index % 4][b.index % 3];",
  "const sites = [{ x: 1, y: 2 }, { x: 3, y: 5 }]; for (const { x, y } of sites) b.x += x * y; b.y = sites[b.index % 2].y;",
  "const turn = ({ x, y }) => ({ x: -y, y: x }); const v = turn(turn({ x: b.index, y: 2 })); b.x = v.x; b.y = v.y;",
  "function clip(v) { if (v.x > 4) return { x: 4, y: -1 }; return v; } const { x, y } = clip({ x: b.index, y: 1 }); b.x = x; b.y = y;",
  "const v = { x: 1, y: 2 }; const same = v; if (b.index > 3) same.x += b.index; b.x = v.x;",
  "const [low, high] = b.index > 5 ? [1, 2] : [3, 4]; b.x = low; b.y = high;",
])("%s means what it does in JavaScript", async (code) => {
  const source = `function update(b, dt) { ${code} }`;
  const { x, y } = await run(source);
  const update = loadAsJavaScript(source, BODIES);
  for (let index = 0; index < BODIES; index++) {
    const body = { index, x: 0, y: 0 };
    update(body, 0.5);
    expect([x[index], y[index]], `body ${index}`).toEqual([body.x, body.y]);
  }
});

test.each([
  ["clamp(v, -0.5, 0.75)", (v) => Math.min(Math.max(v, -0.5), 0.75)],
  ["mix(2, 6, v)", (v) => 2 + 4 * v],
  ["fract(v)", (v) => v - Math.floor(v)],
  ["smoothstep(0, 1, v)", (v) => (v < 0 ? 0 : v > 1 ? 1 : 3 * v ** 2 - 2 * v ** 3)],
])("%s is the shader function", async (expression, expected) => {
  const { x } = await run(`function update(b) { const v = b.index / 4 - 1.25; b.x = ${expression}; }`);
  expect([...x]).toEqual(Array.from(x, (_, i) => expected(i / 4 - 1.25)));
});

test.each(["v", "v, 0.3 * v", "0.5 * v, 7, v"])(
  "noise(%s) is smooth, and spreads between 0 and 1",
  async (args) => {
    const { x } = await run(
      `function update(b) { const v = b.index / 100 - 100; b.x = noise(${args}); }`,
      20_000,
    );
    const sorted = x.toSorted();
    expect([sorted[0] >= 0, sorted.at(-1) <= 1]).toEqual([true, true]);
    expect(sorted[10_000]).toBeCloseTo(0.5, 1);
    expect(sorted[19_000] - sorted[1000]).toBeGreaterThan(0.3);
    expect(Math.max(...x.slice(1).map((value, i) => Math.abs(value - x[i])))).toBeLessThan(0.03);
  },
);

test("a source's own names hide the built-in ones, and b.alpha is still a field like any other", async () => {
  const { x, alpha } = await run(`const wrap = 2, noise = (v) => v + 1;
function clamp(v) { return -v; }
function neighbours(v) { return 10 * v; }
function update(b) { const mix = 3; b.x = neighbours(clamp(noise(wrap * mix))); b.alpha = 5; }`);
  expect([x[0], alpha[0]]).toEqual([-70, 5]);
});

test("view, read and write have a source's own fields", async () => {
  const source =
    "function start(b) { b.age = b.index; b.length = Infinity; } function update(b, dt) { b.age += dt; setAlpha(b, 0.5); }";
  const world = await createWorld({ source, bodies: 2 });
  const { age } = world.view();
  const before = world.read();
  world.write({ age: [10, 20] });
  world.step(0.5);
  expect([...age]).toEqual([10.5, 20.5]);
  expect(Object.keys(before)).toEqual(["x", "y", "vx", "vy", "radius", "age", "length"]);
  world.write(before);
  expect([...age]).toEqual([0, 1]);
  expect(() => world.write({ mass: [1, 1] })).toThrow("one of x, y, vx, vy, age, length");
  expect(() => world.write({ age: [1, "2"] })).toThrow("age[1] must be a number");
});

test("an array can be spread into a call or another array, and a colour that runs to 255 is refused", async () => {
  const source = `const PAIRS = [[1, 2], [3, 5]];
function start(b) { b.x = Math.max(...PAIRS[b.index]); b.y = [0, ...PAIRS[b.index]][1]; }`;
  const { x, y } = (await createWorld({ source, bodies: 2 })).read();
  expect([...x, ...y]).toEqual([2, 5, 1, 3]);
  await expect(createWorld({ source: "function start(b) { paint(b, 255, 128, 0); }" })).rejects.toThrow(
    "from 0 to 1",
  );
});
