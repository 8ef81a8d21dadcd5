import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { createWorld, stress } from "../../../web/index.ts";
import { BACKENDS } from "../../../web/sim/runtime/backend-names.ts";
import { hashRandom } from "../../../web/util/random.ts";

const { fround } = Math;
const readExample = (name) => readFileSync(`web/sim/scenes/custom/examples/${name}.js`, "utf8");

/** Every sum is of whole numbers or is an extreme, so brute force must match it exactly. */
const createCounter = (reach, edges) => `${edges ? `wrap(${edges});` : ""}
neighbours(${reach}, (b, other, dx, dy) => {
  b.crowd += 1;
  b.names += other.index % 97;
  b.leftmost = Math.min(b.leftmost, dx);
  if (other.index > b.index) b.highest = Math.max(b.highest, dy);
});`;

function sumByBruteForce(x, y, reach, edges) {
  const fold = (offset, period) =>
    Math.abs(offset) > period / 2 ? fround(offset - Math.sign(offset) * period) : offset;
  const [width, height] = edges ? [edges[1] - edges[0], edges[3] - edges[2]] : [Infinity, Infinity];
  const sums = { crowd: [], names: [], leftmost: [], highest: [] };
  for (let i = 0; i < x.length; i++) {
    const own = { crowd: 0, names: 0, leftmost: Infinity, highest: -Infinity };
    for (let j = 0; j < x.length; j++) {
      const dx = fold(fround(x[j] - x[i]), width);
      const dy = fold(fround(y[j] - y[i]), height);
      if (i === j || !(reach > 0 && fround(fround(dx * dx) + fround(dy * dy)) < fround(fround(reach) ** 2)))
        continue;
      own.crowd++;
      own.names += j % 97;
      own.leftmost = Math.min(own.leftmost, dx);
      if (j > i) own.highest = Math.max(own.highest, dy);
    }
    for (const name in own) sums[name].push(own[name]);
  }
  return sums;
}

async function expectBruteForce(bodies, place, reach, edges) {
  let expected = null;
  for (const backend of BACKENDS) {
    const world = await createWorld({ source: createCounter(reach, edges), bodies, backend });
    const { x, y, ...fields } = world.view();
    for (let i = 0; i < bodies; i++) [x[i], y[i]] = place(i, (draw) => hashRandom(i, bodies, draw));
    world.step(1 / 60);
    expected ??= sumByBruteForce(x, y, reach, edges);
    for (const name in expected) expect([...fields[name]], `${name} on ${backend}`).toEqual(expected[name]);
  }
  return expected.crowd.reduce((a, b) => a + b);
}

describe("the sums match brute force", () => {
  const scatter =
    (width, height = width) =>
    (_, random) => [width * (random(0) - 0.5), height * (random(1) - 0.5)];
  const ODD_VALUES = [NaN, Infinity, -Infinity, 3e38, -3e38, 1e20, 1e9];

  test.each([
    ["scattered", 1501, scatter(12), 0.7],
    [
      "on a lattice whose spacing is the reach",
      900,
      (i) => [0.25 * (i % 30), 0.25 * Math.floor(i / 30)],
      0.25000003,
    ],
    [
      "on the borders of cells",
      1000,
      (_, random) => [0, 1].map((draw) => (Math.floor(40 * random(draw)) * 1.0078125) / 4),
      1,
    ],
    ["across the seam", 1200, scatter(8, 4), 0.6, [-4, 4, -2, 2]],
    [
      "on the seam itself",
      400,
      (i, random) => [i % 2 ? -4 : 3.9999998, 4 * random(0) - 2],
      0.3,
      [-4, 4, -2, 2],
    ],
    ["wrapping only one way", 700, scatter(8), 0.6, [-4, 4, -Infinity, Infinity]],
    ["with a reach of over half the world", 300, scatter(2), 1.3, [-1, 1, -1, 1]],
    ["in a world two rows high", 300, scatter(8, 2), 0.9, [-4, 4, -1, 1]],
    ["in a tiny part of a world that wraps", 500, scatter(2), 0.2, [-4096, 4096, -4096, 4096]],
    ["all on one point", 1100, () => [3, -2], 0.1],
    ["on a line", 900, scatter(100, 0), 0.5],
    [
      "in far clusters",
      900,
      (i, random) => [(i % 3) * 5000 + 4 * random(0), (i % 2) * -7000 + 4 * random(1)],
      0.5,
    ],
    ["far from the origin", 600, (_, random) => [1e6 + 9 * random(0), -1e6 + 9 * random(1)], 0.5],
    [
      "among positions that are huge or not finite",
      800,
      (i, random) => (i % 5 ? scatter(6)(i, random) : [ODD_VALUES[i % 7], i % 2 ? 0 : ODD_VALUES[i % 3]]),
      0.5,
    ],
    ["with an infinite reach", 200, scatter(1000), Infinity],
    ["for two bodies", 2, scatter(1), 5],
  ])("%s", async (_, bodies, place, reach, edges) => {
    expect(await expectBruteForce(bodies, place, reach, edges)).toBeGreaterThan(0);
  });

  test("with no pair at all", async () => {
    expect(await expectBruteForce(1, () => [0, 0], 1)).toBe(0);
    expect(await expectBruteForce(50, () => [NaN, NaN], 1)).toBe(0);
  });

  test("for random sizes, shapes and reaches", async () => {
    for (let seed = 0; seed < 25; seed++) {
      const [bodies, width, height, reach] = [400, 64, 64, 8].map(
        (max, draw) => max ** hashRandom(seed, 5, draw),
      );
      const [w, h] = [width, height].map(Math.ceil);
      await expectBruteForce(
        Math.ceil(bodies),
        scatter(w, h),
        reach / 4,
        seed % 2 ? [-w / 2, w / 2, -h / 2, h / 2] : undefined,
      );
    }
  });
});

test.each(BACKENDS)(
  "on %s, an array read by both bodies' fields gives NaN for an index that it lacks",
  async (backend) => {
    const source = `const PULL = [[1, 2, 3, 4], [5, 6, 7, 8]];
neighbours(1, (b, other) => { b.got -= PULL[b.index % 2][other.kind]; });
function start(b) { b.x = 9 * Math.floor(b.index / 2); }`;
    const world = await createWorld({ source, bodies: 8, backend });
    world.write({ kind: [3, 0, 4, 2, -1, 1.5, NaN, 1] });
    world.step(1);
    expect([...world.read().got]).toEqual([-1, -8, -3, NaN, NaN, NaN, -2, NaN]);
  },
);

test("the sums come from the state before the move, and start again from 0", async () => {
  const source = `neighbors(1, (b, other, dx) => { b.gap += dx; });
function start(b) { b.x = 0.5 * b.index; b.vx = b.index; }
function force(b) { b.ax = 0; }`;
  const world = await createWorld({ source, bodies: 2 });
  const gaps = [1, 2, 3].map(() => {
    world.step(0.25);
    return [...world.read().gap];
  });
  expect(gaps).toEqual([
    [0.5, -0.5],
    [0.75, -0.75],
    [0, 0],
  ]);
});

test("wrap brings a body back at the other edge, however far it has gone", async () => {
  const source =
    "wrap(-1, 3, 0, 2); function start(b) { b.vx = 9 * (b.index - 1); b.vy = 2; } function force(b) { b.ax = 0; }";
  const world = await createWorld({ source, bodies: 3 });
  world.step(1.5);
  expect(world.read()).toMatchObject({ x: Float32Array.of(2.5, 0, 1.5), y: Float32Array.of(1, 1, 1) });
});

test.each([
  ["flock", "rk4"],
  ["life", "semi-implicit"],
  ["gas", "verlet"],
])(
  "%s under %s has the same bits on every backend and thread count, and after a restore",
  async (name, integrator) => {
    const options = { source: readExample(name), bodies: 5003, integrator };
    const hashes = [];
    let save = null;
    for (const [backend, threads] of [
      ["simd", 1],
      ["simd", 3],
      ["wasm", 2],
      ["js", 2],
    ]) {
      const world = await createWorld({ ...options, backend, threads });
      expect(world.threads).toBe(threads);
      world.point("stir", 0, 0);
      world.step(1 / 60, 2);
      save ??= world.save();
      world.step(1 / 60, 2);
      hashes.push(world.hash());
      world.restore(save);
      world.step(1 / 60, 2);
      hashes.push(world.hash());
      world.dispose();
    }
    expect(new Set(hashes).size).toBe(1);
  },
);

describe("a Lennard-Jones gas", () => {
  // The potential is shifted to 0 at the reach. Each pair is seen from both sides, so each side counts half.
  const source = `wrap(0, 28, 0, 28);
const wall = param(1, 0.5, 2);
function start(b) { b.x = 1.4 * (b.index % 20); b.y = 1.4 * Math.floor(b.index / 20); b.vx = 3 * random() - 1.5; b.vy = 3 * random() - 1.5; }
neighbours(2.5, (b, other, dx, dy) => {
  const inverse = wall / (dx * dx + dy * dy), sixth = inverse ** 3, pull = 24 * inverse * sixth * (1 - 2 * sixth);
  b.fx += pull * dx; b.fy += pull * dy;
  b.potential += 2 * (sixth * sixth - sixth - 2.5 ** -12 + 2.5 ** -6);
});
function force(b) { b.ax = b.fx; b.ay = b.fy; }`;

  async function measureDrift(integrator) {
    const world = await createWorld({ source, bodies: 400, integrator });
    const energies = Array.from({ length: 40 }, () => {
      world.step(0.004, 100);
      const { vx, vy, potential } = world.read();
      return potential.reduce((sum, value, i) => sum + value + (vx[i] ** 2 + vy[i] ** 2) / 2, 0) / 400;
    });
    return Math.max(...energies) - Math.min(...energies);
  }

  test("holds its energy under velocity Verlet, and not under explicit Euler", async () => {
    // A body's kinetic energy is about 0.75.
    expect(await measureDrift("verlet")).toBeLessThan(0.001);
    expect(await measureDrift("euler")).not.toBeLessThan(0.1);
  });

  test("has the same bits whether or not Verlet reuses the last step's sums", async () => {
    const [reusing, restored] = await Promise.all(
      [0, 1].map(() => createWorld({ source, bodies: 400, integrator: "verlet" })),
    );
    for (let step = 0; step < 70; step++) {
      for (const world of [reusing, restored]) {
        if (step === 30) world.setParams({ wall: 1.1 });
        world.step(0.004);
      }
      restored.restore(restored.save());
    }
    expect(reusing.hash()).toBe(restored.hash());
  });
});

describe.each(["flock", "life", "gas"])("the bug in %s", (name) => {
  const source = readExample(name);
  const fixed = source.replace(/.*\n *\/\/ Fix: /, "");

  async function measureSpeedRatio(text) {
    const speeds = [];
    for (const rate of [60, 180]) {
      const world = await createWorld({ source: text, bodies: 2500 });
      world.step(1 / rate, rate);
      const { vx, vy } = world.read();
      speeds.push(vx.reduce((sum, value, i) => sum + Math.hypot(value, vy[i]), 0));
    }
    return speeds[0] / speeds[1];
  }

  test("makes the speed depend on the frame rate, and its fix ends that", async () => {
    expect(await measureSpeedRatio(source)).toBeGreaterThan(1.25);
    expect(await measureSpeedRatio(fixed)).toBeCloseTo(1, 0.6);
  });

  test("is found by stress, and the fix passes", async () => {
    const experiment = { source, bodies: 500, stepping: "variable", displays: ["30", "144"], seconds: 1 };
    const report = await stress(experiment);
    expect([report.verdict, report.cause]).toEqual([
      "dependent",
      expect.stringContaining("update changes b.vx and b.vy even when dt is 0"),
    ]);
    const after = await stress({ ...experiment, source: fixed, stepping: "fixed" });
    expect([after.verdict, after.cause]).toEqual(["identical", expect.not.stringContaining("hides a bug")]);
  });
});
