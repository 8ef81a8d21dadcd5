import { expect, test } from "vitest";
import { measureForceError } from "../../../bench/force-error.ts";
import { createWorld } from "../../../web/index.ts";

/** The default of the `mass` param. */
const TOTAL_MASS = 16;

test("up to 16,384 stars, every pair is summed, so the forces have only rounding error", async () => {
  const world = await createWorld({ scene: "galaxy", bodies: 16_384 });
  expect(measureForceError(world)).toBeLessThan(1e-5);
});

test.each([0.01, 0.2, 1])(
  "with a softening of %f m, Barnes–Hut is within 1% of direct summation before and during the collision",
  async (softening) => {
    const world = await createWorld({ scene: "galaxy", bodies: 16_385, params: { softening } });
    expect(measureForceError(world, TOTAL_MASS, softening)).toBeLessThan(0.01);
    world.step(1 / 20, 40);
    expect(measureForceError(world, TOTAL_MASS, softening)).toBeLessThan(0.01);
  },
);

test("Barnes–Hut is within 1% of direct summation for 200,000 stars", async () => {
  const world = await createWorld({ scene: "galaxy", bodies: 200_000 });
  expect(measureForceError(world)).toBeLessThan(0.01);
});

test("Barnes–Hut stays within 1% with 9,000 stars at one point and one star very far away", async () => {
  const coincidentCount = 9000;
  const world = await createWorld({ scene: "galaxy", bodies: 16_400 });
  const { x, y } = world.read();
  x.fill(1, 0, coincidentCount);
  y.fill(1, 0, coincidentCount);
  x[coincidentCount] = 1e9;
  world.write({ x, y });
  expect(measureForceError(world)).toBeLessThan(0.01);
});

test.each([
  { backend: "simd", threads: 1 },
  { backend: "simd", threads: 3 },
  { backend: "wasm", threads: 2 },
  { backend: "js", threads: 1 },
])(
  "Barnes–Hut reaches its golden hash on $backend with a thread count of $threads",
  async ({ backend, threads }) => {
    const world = await createWorld({
      scene: "galaxy",
      bodies: 16_391,
      integrator: "verlet",
      backend,
      threads,
    });
    world.step(1 / 60, 2);
    const hash = world.hash();
    world.dispose();
    expect(hash).toBe("d340199cf6693251");
  },
);
