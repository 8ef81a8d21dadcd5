import { expect, test } from "vitest";
import { createWorld } from "../../web/index.ts";
import { simulate } from "../../web/sim/create-world.ts";

test("the default is 100,000 bodies on SIMD", async () => {
  const world = await createWorld();
  expect(world).toMatchObject({ backend: "simd", notices: [], time: 0 });
  for (const column of Object.values(world.read())) expect(column).toHaveLength(100_000);
});

test.each(["swarm", "fountain"])("%s holds 4,000,000 bodies in at most 64 bytes each", async (scene) => {
  const world = await simulate({ scene, bodies: 4_000_000 });
  const last = () => world.arrays.y.at(-1);
  const before = last();
  world.step(1 / 60);
  expect(last()).not.toBe(before);
  expect(world.arrays.x.buffer.byteLength / 4_000_000).toBeLessThanOrEqual(64);
});

test("read gives copies, and the hash follows the seed and every step", async () => {
  const [world, other] = await Promise.all([1, 2].map((seed) => createWorld({ bodies: 5, seed })));
  const hash = world.hash();
  world.read().x.fill(9);
  world.step(0);
  world.step(1, 0);
  expect(world.hash()).toBe(hash);
  expect(other.hash()).not.toBe(hash);
  world.step(1e-3);
  expect(world.hash()).not.toBe(hash);
});

test.each([
  [{ scene: "swam" }, /scene must be one of swarm, fountain.*"swam"/],
  [{ bodies: 0 }, /bodies in swarm must be a whole number from 1 to 4,000,000, not 0/],
  [{ bodies: 4_000_001 }, /4,000,000/],
  [{ bodies: 1.5 }, /whole number/],
  [{ backend: "gpu" }, /js, wasm, simd/],
  [{ smoothing: "ease" }, /lerp, lerp-dt, decay/],
  [{ seed: NaN }, /seed/],
  [{ count: 5 }, /an option must be one of scene, source, bodies/],
  [{ params: { halflife: 1 } }, /halfLife/],
  [{ params: { factor: 2 } }, /factor must be from/],
])("%o is refused with the cause", async (options, message) => {
  await expect(createWorld(options)).rejects.toThrow(message);
});

test("a bad step, or a step after dispose, is an error", async () => {
  const world = await createWorld({ bodies: 1 });
  for (const dt of [NaN, -1, Infinity]) expect(() => world.step(dt)).toThrow(/dt/);
  expect(() => world.step(1, 1.5)).toThrow(/count/);
  world.dispose();
  world.dispose();
  expect(() => world.step(1)).toThrow(/disposed/);
});
