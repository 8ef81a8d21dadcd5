import { expect, test } from "vitest";
import { createWorld } from "../../web/index.ts";
import { simulate } from "../../web/sim/create-world.ts";

test("the default world has 100,000 bodies and runs on SIMD", async () => {
  const world = await createWorld();
  expect(world).toMatchObject({ backend: "simd", notices: [], time: 0 });
  const column = expect.objectContaining({ length: 100_000 });
  expect(world.read()).toEqual({ x: column, y: column, vx: column, vy: column, radius: column });
});

test.each(["swarm", "fountain"])("%s steps 4,000,000 bodies, in at most 64 bytes each", async (scene) => {
  const world = await simulate({ scene, bodies: 4_000_000 });
  const lastBodyStartY = world.arrays.y.at(-1);
  world.step(1 / 60);
  expect(world.arrays.y.at(-1)).not.toBe(lastBodyStartY);
  expect(world.arrays.x.buffer.byteLength / 4_000_000).toBeLessThanOrEqual(64);
});

test("changing the result of read, or taking an empty step, leaves the world as it was", async () => {
  const world = await createWorld({ bodies: 5 });
  const hash = world.hash();
  world.read().x.fill(9);
  world.step(0);
  world.step(1, 0);
  expect(world.hash()).toBe(hash);
});

test("the hash changes with the seed, and with even a short step", async () => {
  const world = await createWorld({ bodies: 5, seed: 1 });
  const reseeded = await createWorld({ bodies: 5, seed: 2 });
  const hash = world.hash();
  expect(hash).toMatch(/^[0-9a-f]{16}$/);
  expect(reseeded.hash()).not.toBe(hash);
  world.step(1e-3);
  expect(world.hash()).not.toBe(hash);
});

const VALID_BODIES = '"bodies" must be a whole number from 1 to 4,000,000 in the swarm scene';

test.each([
  [{ scene: "swam" }, /^"scene" must be one of swarm, fountain, .*, not "swam"\.$/],
  [{ bodies: 0 }, `${VALID_BODIES}, not 0.`],
  [{ bodies: 4_000_001 }, `${VALID_BODIES}, not 4000001.`],
  [{ bodies: 1.5 }, `${VALID_BODIES}, not 1.5.`],
  [{ backend: "gpu" }, '"backend" must be one of js, wasm, simd, not "gpu".'],
  [{ smoothing: "ease" }, '"smoothing" must be one of lerp, lerp-dt, decay, not "ease".'],
  [{ seed: NaN }, '"seed" must be a whole number from 0 to 4,294,967,295, not NaN.'],
  [{ count: 5 }, 'There is no option "count". The options are scene, source, bodies,'],
  [{ params: { halflife: 1 } }, 'The swarm scene has no param "halflife". Its params are factor, halfLife,'],
  [{ params: { factor: 2 } }, '"factor" must be a number from 0.001 to 1, not 2.'],
])("%o is rejected, with the values that are allowed", async (options, message) => {
  await expect(createWorld(options)).rejects.toThrow(message);
});

test("step rejects a bad dt or count", async () => {
  const world = await createWorld({ bodies: 1 });
  for (const dt of [NaN, -1, Infinity])
    expect(() => world.step(dt)).toThrow(`dt must be from 0 to 3,600 seconds, not ${dt}`);
  expect(() => world.step(1, 1.5)).toThrow("count must be a whole number, 0 or more, not 1.5");
});

test("a world can be disposed of twice, but not used afterwards", async () => {
  const world = await createWorld({ bodies: 1 });
  world.dispose();
  world.dispose();
  expect(() => world.step(1)).toThrow("This world has been disposed of.");
});
