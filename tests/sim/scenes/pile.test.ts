import { expect, test } from "vitest";
import { getBoxWidth, measurePileQuality } from "../../../bench/pile-quality.ts";
import { simulate } from "../../../web/sim/create-world.ts";
import { finish } from "../../../web/sim/index.ts";
import { after } from "../helpers.ts";

/** Creates a pile in which disc i starts at `getState(i)`, which is [x, y, vx, vy]. */
async function createPile(count, getState, params = {}, backend = "simd") {
  const world = await simulate({ scene: "pile", bodies: count, params, backend });
  const { bodies } = world;
  finish(bodies.forEachBody((i) => bodies.place(i, ...getState(i))));
  return { world, ...world.arrays };
}

const sum = (values) => values.reduce((total, value) => total + value);

test.each([10_000, 50_000])("%i discs come to rest within 10 s, with little overlap", async (bodies) => {
  const state = await after({ scene: "pile", bodies }, 10, 60);
  const { meanOverlap, maxOverlap, rmsSpeed, escaped } = measurePileQuality(state);
  expect(meanOverlap).toBeLessThan(0.015);
  expect(maxOverlap).toBeLessThan(0.13);
  expect(rmsSpeed).toBeLessThan(0.05);
  expect(escaped).toBe(0);
});

test("a single disc in free fall follows the closed form", async () => {
  const { world, y, vy } = await createPile(1, () => [1, 100, 0, 0]);
  world.step(1 / 60, 120);
  expect(vy[0]).toBeCloseTo(-20, 3);
  expect(y[0]).toBeCloseTo(80, 1);
});

test.each([0, 0.5, 1])(
  "at restitution %f, a head-on collision conserves momentum and rebounds by that fraction",
  async (restitution) => {
    const states = [
      [1, 50, 0, 3],
      [1, 51, 0, -1],
    ];
    const closingSpeed = 4;
    const { world, vy, radius } = await createPile(2, (i) => states[i], {
      gravity: 0,
      restitution,
      variety: 1,
    });
    // Mass is proportional to area.
    const measureMomentum = () => vy[0] * radius[0] ** 2 + vy[1] * radius[1] ** 2;
    const momentumBefore = measureMomentum();
    world.step(1 / 60, 30);
    expect(measureMomentum()).toBeCloseTo(momentumBefore, 6);
    expect((vy[1] - vy[0]) / closingSpeed).toBeCloseTo(restitution, 2);
  },
);

test("a crowd without gravity conserves momentum through many collisions", async () => {
  function getConvergingState(i) {
    const column = i % 20;
    const row = Math.floor(i / 20);
    return [8 + 0.55 * column, 40 + 0.55 * row, 1 - column / 10, 2 - i / 100];
  }
  const { world, vx, vy } = await createPile(400, getConvergingState, { gravity: 0, friction: 0.5 });
  const vyBefore = vy.slice();
  const momentumXBefore = sum(vx);
  world.step(1 / 60, 40);

  const collidedCount = vyBefore.filter((before, i) => vy[i] !== before).length;
  expect(collidedCount).toBeGreaterThan(300);
  expect(sum(vx)).toBeCloseTo(momentumXBefore, 2);
  expect(sum(vy)).toBeCloseTo(sum(vyBefore), 2);
});

test("friction decelerates a sliding disc at μg", async () => {
  const { world, vx } = await createPile(1, () => [0.3, 0.25, 2, 0], { friction: 0.5 });
  world.step(1 / 60, 12);
  // 2 m/s − 0.5 × 10 m/s² × 0.2 s
  expect(vx[0]).toBeCloseTo(1, 3);
});

test("each disc keeps its index, although the solver sorts them", async () => {
  const options = { scene: "pile", bodies: 500, params: { variety: 1 } };
  const initial = await after(options, 0, 1);
  const later = await after(options, 0.1, 60);
  expect(later.radius).toEqual(initial.radius);
  for (let i = 0; i < options.bodies; i++) expect(Math.abs(later.x[i] - initial.x[i])).toBeLessThan(0.05);
});

const getLatticeState = (i) => [1 + 0.55 * (i % 40), 1 + i / 70, 0, 0];

test.each([
  { name: "all discs start at one point", getState: () => [5, 5, 0, 0], dt: 1 / 60, steps: 30, input: [] },
  { name: "steps last 10 s", getState: getLatticeState, dt: 10, steps: 3, input: [] },
  {
    name: "the pointer shakes at 10 km/s",
    getState: getLatticeState,
    dt: 1 / 60,
    steps: 30,
    input: Array.from({ length: 30 }, (_, step) => [step / 60, "throw", 12, 3, step % 2 ? -1e4 : 1e4, -1e4]),
  },
])(
  "when $name, discs stay finite, separate and in the box, with the same hash on every backend",
  async ({ getState, dt, steps, input }) => {
    const count = 601;
    const hashes = new Set();
    for (const backend of ["js", "wasm", "simd"]) {
      const { world, x, y, vx, vy } = await createPile(count, getState, {}, backend);
      world.settings.input = input;
      world.step(dt, steps);
      expect([...vx, ...vy, ...y].every(Number.isFinite)).toBe(true);
      expect(Math.min(...x)).toBeGreaterThan(0);
      expect(Math.max(...x)).toBeLessThan(getBoxWidth(count));
      expect(Math.min(...y)).toBeGreaterThan(0);
      expect(new Set(x).size).toBeGreaterThan(100);
      hashes.add(world.bodies.hash());
    }
    expect(hashes.size).toBe(1);
  },
);
