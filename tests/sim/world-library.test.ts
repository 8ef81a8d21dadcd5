import fc from "fast-check";
import { expect, test } from "vitest";
import { createWorld } from "../../web/index.ts";
import { BACKENDS } from "../../web/sim/runtime/backend-names.ts";
import { SCENE_NAMES } from "../../web/sim/scenes/index.ts";

const NAMES = ["x", "y", "vx", "vy"];

test.each(SCENE_NAMES)("in %s, a view stays live, and is what read gives", async (scene) => {
  const world = await createWorld({ scene, bodies: 33 });
  const view = { ...world.view() };
  world.step(1 / 60, 5);
  const { radius: _radius, ...copies } = world.read();
  expect(view).toEqual(copies);
  for (const name of NAMES) expect(world.view()[name]).toBe(view[name]);
});

test.each(SCENE_NAMES)("in %s, the same bits follow a save, on any backend", async (scene) => {
  const world = await createWorld({ scene, bodies: 201 });
  world.step(1 / 60, 200);
  world.point("stir", 0.5, 1);
  world.write({ x: world.view().x.map((x) => 0.99 * x) });
  const saved = world.save();
  const future = (each) => {
    each.step(1 / 60, 200);
    return [each.time, each.hash()];
  };
  const expected = future(world);
  world.point("none");
  for (const other of [
    world,
    ...(await Promise.all(BACKENDS.map((backend) => createWorld({ scene, bodies: 201, backend })))),
  ]) {
    // As from a file, at an odd place in a larger buffer.
    other.restore(Buffer.concat([Buffer.of(0), saved]).subarray(1));
    expect(future(other)).toEqual(expected);
  }
});

test.each([
  ["fountain", { drag: 2 }],
  ["pile", { variety: 1, gravity: 3 }],
  ["orbits", { eccentricity: 0.3 }],
])("a save of %s brings its params %j", async (scene, params) => {
  const [world, other] = [
    await createWorld({ scene, bodies: 99, params }),
    await createWorld({ scene, bodies: 99 }),
  ];
  world.step(1 / 60, 30);
  other.restore(world.save());
  for (const each of [world, other]) each.step(1 / 60, 30);
  expect(other.read()).toEqual(world.read());
});

test("written bodies fly by the closed form, under params set from the next step", async () => {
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

test("write takes what read gave, and views of the world itself", async () => {
  const world = await createWorld({ scene: "pile", bodies: 9 });
  const before = world.read();
  world.write(before);
  world.write({ x: world.view().y, y: world.view().x });
  expect(world.read()).toEqual({ ...before, x: before.y, y: before.x });
});

test("attract pulls bodies toward the place, and repel pushes them away", async () => {
  const drift = async (tool) => {
    const world = await createWorld({ scene: "fountain", bodies: 1 });
    world.write({ x: [0], y: [5], vx: [0], vy: [0] });
    world.point(tool, 1, 5);
    world.step(1 / 60);
    return Math.sign(world.view().vx[0]);
  };
  expect([await drift("attract"), await drift("repel"), await drift("none")]).toEqual([1, -1, 0]);
});

const made = { scene: "tunnel", bodies: 2 };
const saveOf = async (options) => (await createWorld({ ...made, ...options })).save();

test.each([
  ["write", [{ x: [1, 2], y: [1] }], /length of y must be 2/],
  ["write", [{ x: [1, 2], vy: [0, NaN] }], /vy\[1\] must be a finite number/],
  ["write", [{ x: [1e39, 0] }], /x\[0\] .*32 bits/],
  ["write", [{ x: ["1", 2] }], /x\[0\]/],
  ["write", [{ z: [1, 2] }], /one of x, y, vx, vy/],
  ["write", [{ x: [1, 2], radius: [9, 9] }], /radius belongs to the scene/],
  ["write", [[1, 2]], /an object such as/],
  ["setParams", [{ swept: true, thickness: NaN }], /thickness must be from/],
  ["setParams", [{ swept: true, speed: 3 }], /speed only shapes the starting state/],
  ["setParams", [{ drag: 1 }], /a param of tunnel/],
  ["point", ["pull", 0, 0], /tool must be one of attract/],
  ["point", ["attract", Infinity, 0], /x must be a number/],
  ["restore", ["text"], /Uint8Array/],
  ["restore", [new Uint8Array(99)], /not a saved world/],
  ["restore", [await saveOf({ scene: "orbits" })], /scene "orbits", and this one has "tunnel"/],
  ["restore", [await saveOf({ bodies: 3 })], /bodies 3/],
  ["restore", [await saveOf({ seed: 8 })], /seed 8/],
])("a bad %s is refused with the cause, and changes nothing (%#)", async (method, args, message) => {
  const world = await createWorld(made);
  const before = world.save();
  expect(() => world[method](...args)).toThrow(message);
  expect(world.save()).toEqual(before);
});

test("a save of another source is foreign", async () => {
  const [one, two] = await Promise.all(
    [1, 2].map((n) => createWorld({ bodies: 1, source: `function start(b) { b.x = ${n}; }` })),
  );
  expect(() => one.restore(two.save())).toThrow(/another source/);
});

test("no flipped bit, cut or added byte gets into a world", async () => {
  const world = await createWorld({ scene: "springs", bodies: 5 });
  const saved = world.save();
  world.step(1);
  const before = world.save();
  fc.assert(
    fc.property(fc.nat(saved.length - 1), fc.nat(7), (at, bit) => {
      const longer = Uint8Array.of(...saved, ...Array(bit + 1).fill(0));
      for (const bad of [saved.with(at, saved[at] ^ (1 << bit)), saved.subarray(0, at), longer])
        expect(() => world.restore(bad)).toThrow(/damaged|not a saved world/);
    }),
  );
  expect(world.save()).toEqual(before);
});
