import fc from "fast-check";
import { expect, test } from "vitest";
import { resolveOptions } from "../../web/sim/options.ts";
import { BACKENDS } from "../../web/sim/runtime/backend-names.ts";
import { Spring } from "../../web/sim/runtime/kernels.generated.ts";
import { COLUMN, floats, saved } from "../../web/sim/runtime/memory.ts";
import { gridMemory, gridOver, sortIntoCells } from "../../web/sim/scenes/shared/grid.ts";
import { createLinearForceArgs, METHODS } from "../../web/sim/scenes/shared/motion.ts";
import { VELOCITIES } from "../../web/sim/world/bodies.ts";
import { Simulation } from "../../web/sim/world/simulation.ts";
import { number } from "../arbitraries.ts";

/** A world of a scene that is in no table. */
function worldOf(physics, options = {}) {
  const bounds = () => ({ left: -1, right: 1, bottom: -1, top: 1 });
  const scene = {
    physics: { bodies: { default: 1, max: 1000 }, params: {}, bounds, size: () => 1, ...physics },
  };
  return Simulation.create(scene, resolveOptions(options, scene));
}

test.each(BACKENDS)("on %s, a pass changes its range and nothing beside it", async (backend) => {
  const property = fc.asyncProperty(
    fc.nat(40),
    fc.nat(40),
    fc.constantFrom(...Object.values(METHODS).slice(0, 4)),
    async (from, length, method) => {
      const memory = () => ({ ...VELOCITIES, anchorX: COLUMN, anchorY: COLUMN });
      const create = ({ arrays }, bodies) => ({
        start: () => bodies.each((i) => bodies.place(i, 0, 0, 1, 0)),
        step: ({ dt }) =>
          bodies.queue.add(
            Spring,
            { ...arrays, ...createLinearForceArgs(arrays), method, dt },
            from,
            from + length,
          ),
      });
      const world = await worldOf({ memory, create }, { bodies: 90, backend });
      world.step(3);
      expect([...world.arrays.x]).toEqual(
        Array.from({ length: 90 }, (_, i) => (i >= from && i < from + length ? 3 : 0)),
      );
    },
  );
  await fc.assert(property, { numRuns: 60 });
});

test("a snapshot holds whatever a scene declares as saved, and no more", async () => {
  const memory = () => ({ heat: saved(COLUMN), field: saved(floats(7)), scratch: floats(7) });
  const create = ({ arrays }) => ({
    start() {},
    step() {
      for (const name of ["heat", "field", "scratch"]) arrays[name][2]++;
    },
  });
  const world = await worldOf({ memory, create }, { bodies: 3 });
  world.step(1, 2);
  const [snapshot, hash] = [world.save(), world.bodies.hash()];
  world.step(1, 3);
  expect(world.bodies.hash()).not.toBe(hash);
  world.restore(snapshot);
  const { heat, field, scratch } = world.arrays;
  expect([heat[2], field[2], scratch[2], world.clock.time, world.bodies.hash()]).toEqual([2, 2, 5, 2, hash]);
});

test("the grid finds every pair within a cell's side, inside its box or not", async () => {
  const box = { left: -3, right: 2, bottom: -1, top: 1 };
  const place = number(-5, 5);
  const property = fc.asyncProperty(
    fc.array(fc.tuple(place, place), { minLength: 2, maxLength: 200, size: "max" }),
    async (points) => {
      const create = () => ({ start() {}, step() {} });
      const world = await worldOf(
        { memory: (count) => gridMemory(count, box, 0.5), create },
        { bodies: points.length },
      );
      const { x, y } = world.arrays;
      for (const [i, point] of points.entries()) [x[i], y[i]] = point;
      const grid = gridOver(world.arrays, box, 0.7);
      sortIntoCells(world.bodies.queue, grid);
      const { cells, order, starts, columns, rows } = grid;
      for (const i of points.keys()) {
        const found = [rows - 1, 0, 1].flatMap((up) => {
          const middle = (cells[i] + up * columns) % (columns * rows);
          return [...order.subarray(starts[middle - 1], starts[middle + 2])];
        });
        const near = [...points.keys()].filter((j) => Math.hypot(x[j] - x[i], y[j] - y[i]) < 0.699);
        expect(found).toEqual(expect.arrayContaining(near));
        expect(new Set(found).size).toBe(found.length);
      }
    },
  );
  await fc.assert(property, { numRuns: 20 });
});
