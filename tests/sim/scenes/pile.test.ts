import { expect, test } from "vitest";
import { boxWidth, pileQuality } from "../../../bench/pile-quality.ts";
import { simulate } from "../../../web/sim/create-world.ts";
import { after } from "../helpers.ts";

/** A pile whose discs the test has placed, as [x, y, vx, vy]. */
async function placed(count, placeOf, params = {}, backend = "simd") {
  const world = await simulate({ scene: "pile", bodies: count, params, backend });
  const { bodies } = world;
  bodies.forEachBody((i) => bodies.place(i, ...placeOf(i)));
  return { world, ...world.arrays };
}

test.each([10_000, 50_000])("%i discs settle", async (bodies) => {
  const { meanOverlap, worstOverlap, rmsSpeed, escaped } = pileQuality(
    await after({ scene: "pile", bodies }, 10, 60),
  );
  expect(meanOverlap).toBeLessThan(0.015);
  expect(worstOverlap).toBeLessThan(0.13);
  expect(rmsSpeed).toBeLessThan(0.05);
  expect(escaped).toBe(0);
});

test("a lone disc falls as gravity says", async () => {
  const { world, y, vy } = await placed(1, () => [1, 100, 0, 0]);
  world.step(1 / 60, 120);
  expect(vy[0]).toBeCloseTo(-20, 3);
  expect(y[0]).toBeCloseTo(80, 1);
});

test.each([0, 0.5, 1])("a collision conserves momentum, and parts at restitution %f", async (restitution) => {
  const { world, vy, radius } = await placed(2, (i) => [1, 50 + i, 0, i === 0 ? 3 : -1], {
    gravity: 0,
    restitution,
    variety: 1,
  });
  const momentum = () => vy[0] * radius[0] ** 2 + vy[1] * radius[1] ** 2;
  const before = momentum();
  world.step(1 / 60, 30);
  expect(momentum()).toBeCloseTo(before, 6);
  expect((vy[1] - vy[0]) / 4).toBeCloseTo(restitution, 2);
});

test("a crowd in free flight keeps its momentum through many collisions", async () => {
  const inward = (i) => [8 + 0.55 * (i % 20), 40 + 0.55 * Math.floor(i / 20), 1 - (i % 20) / 10, 2 - i / 100];
  const { world, vx, vy } = await placed(400, inward, { gravity: 0, friction: 0.5 });
  const sums = () => [vx, vy].map((column) => column.reduce((sum, value) => sum + value));
  const [before, fastest] = [sums(), Math.max(...vy)];
  world.step(1 / 60, 40);
  expect(Math.max(...vy)).not.toBe(fastest);
  expect(sums()).toEqual(before.map((sum) => expect.closeTo(sum, 2)));
});

test("friction slows a sliding disc by μg", async () => {
  const { world, vx } = await placed(1, () => [0.3, 0.25, 2, 0], { friction: 0.5 });
  world.step(1 / 60, 12);
  expect(vx[0]).toBeCloseTo(1, 3);
});

test("discs keep their identity", async () => {
  const options = { scene: "pile", bodies: 500, params: { variety: 1 } };
  const [before, later] = [await after(options, 0, 1), await after(options, 0.1, 60)];
  expect(later.radius).toEqual(before.radius);
  for (let i = 0; i < 500; i++) expect(Math.abs(later.x[i] - before.x[i])).toBeLessThan(0.05);
});

const ABUSES = {
  "coincident discs": [() => [5, 5, 0, 0], (world) => world.step(1 / 60, 30)],
  "10 s frames": [(i) => [1 + 0.55 * (i % 40), 1 + i / 70, 0, 0], (world) => world.step(10, 3)],
  "a violent stir": [
    (i) => [1 + 0.55 * (i % 40), 1 + i / 70, 0, 0],
    (world) => {
      for (let k = 0; k < 30; k++)
        world.settings.input = [
          ...world.settings.input,
          [k / 60, "throw", 12, 3, (k % 2 ? -1 : 1) * 1e4, -1e4],
        ];
      world.step(1 / 60, 30);
    },
  ],
};

test.each(Object.entries(ABUSES))(
  "%s leave every disc finite and in the box, alike on every backend",
  async (_name, [placeOf, abuse]) => {
    const hashes = new Set();
    for (const backend of ["js", "wasm", "simd"]) {
      const { world, x, y, vx, vy } = await placed(601, placeOf, {}, backend);
      abuse(world);
      expect([...vx, ...vy, ...y].every(Number.isFinite)).toBe(true);
      expect(x.every((value, i) => value > 0 && value < boxWidth(601) && y[i] > 0)).toBe(true);
      expect(new Set(x).size).toBeGreaterThan(100);
      hashes.add(world.bodies.hash());
    }
    expect(hashes.size).toBe(1);
  },
);
