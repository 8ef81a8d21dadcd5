// The parts of the World API that a program with its own renderer uses: view, write, setParams, point and saves.
import fc from "fast-check";
import { expect, test } from "vitest";
import { createWorld } from "../../web/index.ts";
import { BACKENDS } from "../../web/sim/runtime/backend-names.ts";
import { SCENE_NAMES } from "../../web/sim/scenes/index.ts";

test.each(SCENE_NAMES)("in %s, a view stays up to date and matches read", async (scene) => {
  const world = await createWorld({ scene, bodies: 33 });
  const view = { ...world.view() };
  world.step(1 / 60, 5);
  const { radius: _radius, ...fields } = world.read();
  expect(view).toEqual(fields);
  for (const name of ["x", "y", "vx", "vy"]) expect(world.view()[name]).toBe(view[name]);
});

function playOn(world) {
  world.step(1 / 60, 200);
  return { time: world.time, hash: world.hash() };
}

test.each(SCENE_NAMES)("in %s, a restored save continues bit for bit on every backend", async (scene) => {
  const original = await createWorld({ scene, bodies: 201 });
  original.step(1 / 60, 200);
  original.point("stir", 0.5, 1);
  original.write({ x: original.view().x.map((x) => 0.99 * x) });
  // Bytes read from a file may be at an unaligned offset in a larger buffer.
  const save = Buffer.concat([Buffer.of(0), original.save()]).subarray(1);
  const expected = playOn(original);
  original.point("none");

  const freshWorlds = await Promise.all(
    BACKENDS.map((backend) => createWorld({ scene, bodies: 201, backend })),
  );
  for (const world of [original, ...freshWorlds]) {
    world.restore(save);
    expect(playOn(world)).toEqual(expected);
  }
});

test.each([
  ["fountain", { drag: 2 }],
  ["pile", { variety: 1, gravity: 3 }],
  ["orbits", { eccentricity: 0.3 }],
])("restoring a save of %s also restores its params %j", async (scene, params) => {
  const original = await createWorld({ scene, bodies: 99, params });
  const restored = await createWorld({ scene, bodies: 99 });
  original.step(1 / 60, 30);
  restored.restore(original.save());
  original.step(1 / 60, 30);
  restored.step(1 / 60, 30);
  expect(restored.read()).toEqual(original.read());
});

test("written bodies follow the closed form, with the params that setParams has changed", async () => {
  const world = await createWorld({
    scene: "fountain",
    bodies: 2,
    integrator: "exact",
    params: { lifetime: 10 },
  });
  world.step(0.1);
  world.write({ x: [0, 1], y: new Float64Array([5, 6]), vx: [1, -1], vy: [0, 2] });
  world.setParams({ drag: 0 });
  world.setParams({ gravity: 4 });
  world.step(0.5);
  const { x, y } = world.view();
  expect([...x, ...y]).toEqual([0.5, 0.5, 4.5, 6.5].map((value) => expect.closeTo(value, 4)));
});

test("write accepts the result of read, and views of the same world", async () => {
  const world = await createWorld({ scene: "pile", bodies: 9 });
  const before = world.read();
  world.write(before);
  world.write({ x: world.view().y, y: world.view().x });
  expect(world.read()).toEqual({ ...before, x: before.y, y: before.x });
});

test.each([
  ["attract", 1],
  ["repel", -1],
  ["none", 0],
])("holding %s to the right of a resting body gives its vx the sign %i", async (tool, sign) => {
  const world = await createWorld({ scene: "fountain", bodies: 1 });
  world.write({ x: [0], y: [5], vx: [0], vy: [0] });
  world.point(tool, 1, 5);
  world.step(1 / 60);
  expect(Math.sign(world.view().vx[0])).toBe(sign);
});

const TUNNEL = { scene: "tunnel", bodies: 2 };
const createSave = async (overrides) => (await createWorld({ ...TUNNEL, ...overrides })).save();

test.each([
  ["write", [{ x: [1, 2], y: [1] }], "The length of y must be 2, the number of bodies, not 1"],
  ["write", [{ x: [1, 2], vy: [0, NaN] }], /^vy\[1\] must be a finite number .*, not NaN/],
  ["write", [{ x: [1e39, 0] }], "x[0] must be a finite number that fits in a 32-bit float, not 1e+39"],
  ["write", [{ x: ["1", 2] }], /^x\[0\] must be a finite number .*, not "1"/],
  ["write", [{ z: [1, 2] }], 'Each key given to write() must be one of x, y, vx, vy, not "z"'],
  ["write", [{ x: [1, 2], radius: [9, 9] }], "write() cannot change radius"],
  ["write", [[1, 2]], "write() takes an object such as { x, y }, not a list."],
  ["setParams", [], "setParams() takes an object of params, not undefined."],
  ["setParams", [{ swept: true, thickness: NaN }], '"thickness" must be a number from 0.01 to 2, not NaN.'],
  ["setParams", [{ swept: true, speed: 3 }], '"speed" sets the initial conditions'],
  ["setParams", [{ drag: 1 }], 'The tunnel scene has no param "drag".'],
  ["point", ["pull", 0, 0], 'tool must be one of attract, repel, stir, throw, none, not "pull"'],
  ["point", ["attract", Infinity, 0], /^x must be a number from -1,000,000 to 1,000,000, not Infinity/],
  ["restore", ["text"], "restore() takes the Uint8Array that save() returned."],
  ["restore", [new Uint8Array(99)], "These bytes are not a saved world."],
  ["restore", [(await createSave({})).with(3, 2)], "This save is from a newer Timestep Lab"],
  ["restore", [await createSave({ scene: "orbits" })], 'scene: "orbits", but this one has scene: "tunnel"'],
  ["restore", [await createSave({ bodies: 3 })], "bodies: 3, but this one has bodies: 2"],
  ["restore", [await createSave({ seed: 8 })], "seed: 8, but this one has seed: 1"],
])("a bad call to %s throws the cause and changes nothing (%#)", async (method, args, message) => {
  const world = await createWorld(TUNNEL);
  const before = world.save();
  expect(() => world[method](...args)).toThrow(message);
  expect(world.save()).toEqual(before);
});

test("restore rejects a save from a custom scene with a different source", async () => {
  const world = await createWorld({ bodies: 1, source: "function start(b) { b.x = 1; }" });
  const other = await createWorld({ bodies: 1, source: "function start(b) { b.x = 2; }" });
  expect(() => world.restore(other.save())).toThrow("This save is from a world with a different source.");
});

test("restore rejects a save with a flipped bit, missing bytes or extra bytes", async () => {
  const world = await createWorld({ scene: "springs", bodies: 5 });
  const save = world.save();
  world.step(1);
  const before = world.save();
  fc.assert(
    fc.property(fc.nat(save.length - 1), fc.nat(7), (index, bit) => {
      const flipped = save.with(index, save[index] ^ (1 << bit));
      const truncated = save.subarray(0, index);
      const extended = Uint8Array.of(...save, ...Array(bit + 1).fill(0));
      for (const damaged of [flipped, truncated, extended])
        expect(() => world.restore(damaged)).toThrow(/is damaged|not a saved world/);
    }),
  );
  expect(world.save()).toEqual(before);
});
