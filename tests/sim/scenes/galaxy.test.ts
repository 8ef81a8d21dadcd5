import { expect, test } from "vitest";
import { forceError } from "../../../bench/force-error.ts";
import { createWorld } from "../../../web/index.ts";

test("up to 16,384 stars every pair is summed", async () => {
  expect(forceError(await createWorld({ scene: "galaxy", bodies: 16_384 }))).toBeLessThan(1e-5);
});

test.each([
  [16_385, 0.01, 40],
  [16_385, 0.2, 40],
  [16_385, 1, 40],
  [200_000, 0.2, 0],
])(
  "the tree pulls %i stars within a hundredth of the direct sum, softened by %f",
  async (bodies, softening, steps) => {
    const world = await createWorld({ scene: "galaxy", bodies, params: { softening } });
    expect(forceError(world, 16, softening)).toBeLessThan(0.01);
    world.step(1 / 20, steps);
    expect(forceError(world, 16, softening)).toBeLessThan(0.01);
  },
);

test("the tree copes with stars on one spot, and with one that is very far away", async () => {
  const world = await createWorld({ scene: "galaxy", bodies: 16_400 });
  const { x, y } = world.read();
  world.write({ x: x.fill(1, 0, 9000).fill(1e9, 9000, 9001), y: y.fill(1, 0, 9000) });
  expect(forceError(world)).toBeLessThan(0.01);
});

test("the tree gives the same bits on every backend and thread count", async () => {
  const hashes = [];
  for (const [backend, threads] of [
    ["simd", 1],
    ["simd", 3],
    ["wasm", 2],
    ["js", 1],
  ]) {
    const world = await createWorld({
      scene: "galaxy",
      bodies: 16_391,
      integrator: "verlet",
      backend,
      threads,
    });
    world.step(1 / 60, 2);
    hashes.push(world.hash());
    world.dispose();
  }
  expect(hashes).toEqual(new Array(4).fill("d340199cf6693251"));
});
