// Tests `Simulation` with small scenes that are written for the purpose.

import fc from "fast-check";
import { expect, test } from "vitest";
import { finish } from "../../web/sim/index.ts";
import { resolveOptions } from "../../web/sim/options.ts";
import { BACKENDS, COLUMN, floats, Method, Spring, saved } from "../../web/sim/runtime/index.ts";
import { createGrid, declareGridArrays, sortIntoCells } from "../../web/sim/scenes/shared/grid.ts";
import { createLinearForceArgs } from "../../web/sim/scenes/shared/motion.ts";
import { type Physics, Simulation, VELOCITIES } from "../../web/sim/world/index.ts";
import { uniformNumber } from "../arbitraries.ts";

function createTestWorld(layout, create, options) {
  const physics: Physics = {
    bodies: { default: 1, max: 1000 },
    params: {},
    memory: () => layout,
    bounds: () => ({ left: -1, right: 1, bottom: -1, top: 1 }),
    size: () => 1,
    create,
  };
  return Simulation.create({ physics }, resolveOptions(options, { physics }));
}

test.each(BACKENDS)("on %s, a pass changes the bodies in its range and no others", async (backend) => {
  const count = 90;
  const layout = { ...VELOCITIES, anchorX: COLUMN, anchorY: COLUMN };
  const methods = fc.constantFrom(Method.Euler, Method.SemiImplicit, Method.Verlet, Method.RungeKutta);
  const property = fc.asyncProperty(fc.nat(40), fc.nat(40), methods, async (from, length, method) => {
    const to = from + length;
    // The spring has no stiffness, so a stepped body moves at 1 m/s.
    const create: Physics["create"] = ({ arrays }, bodies) => ({
      start: () => bodies.forEachBody((i) => bodies.place(i, 0, 0, 1, 0)),
      step: ({ dt }) =>
        bodies.queue.add(Spring, { ...arrays, ...createLinearForceArgs(arrays), method, dt }, from, to),
    });
    const world = await createTestWorld(layout, create, { bodies: count, backend });
    world.step(3);
    expect([...world.arrays.x]).toEqual(Array(count).fill(0).fill(3, from, to));
  });
  await fc.assert(property, { numRuns: 60 });
});

test("a snapshot holds the arrays that a scene declares as saved, and no others", async () => {
  const layout = { column: saved(COLUMN), global: saved(floats(7)), scratch: floats(7) };
  const create = ({ arrays }) => ({
    *start() {},
    step() {
      for (const name of Object.keys(layout)) arrays[name][2]++;
    },
  });
  const world = await createTestWorld(layout, create, { bodies: 3 });
  world.step(1, 2);
  const snapshot = finish(world.save());
  const hash = world.bodies.hash();
  world.step(1, 3);
  expect(world.bodies.hash()).not.toBe(hash);

  finish(world.restore(snapshot));
  expect(world.arrays.column[2]).toBe(2);
  expect(world.arrays.global[2]).toBe(2);
  expect(world.arrays.scratch[2]).toBe(5);
  expect(world.clock.time).toBe(2);
  expect(world.bodies.hash()).toBe(hash);
});

/** Lists the bodies in the 3×3 cells around one body. The grid wraps around, so the row below is `rows - 1` rows up. */
function listNeighbourCandidates(
  { cells, order, starts, columns, rows }: ReturnType<typeof createGrid>,
  body,
) {
  return [rows - 1, 0, 1].flatMap((rowsUp) => {
    const middleCell = (cells[body] + rowsUp * columns) % (columns * rows);
    return [...order.subarray(starts[middleCell - 1], starts[middleCell + 2])];
  });
}

test("the neighbour grid finds every body within one cell size exactly once, even outside its bounds", async () => {
  const bounds = { left: -3, right: 2, bottom: -1, top: 1 };
  const minCellSize = 0.5;
  const cellSize = 0.7;
  // The margin allows for rounding to f32.
  const searchRadius = cellSize - 0.001;
  const coordinate = uniformNumber(-5, 5);
  const positionLists = fc.array(fc.record({ x: coordinate, y: coordinate }), {
    minLength: 2,
    maxLength: 200,
    size: "max",
  });
  const property = fc.asyncProperty(positionLists, async (positions) => {
    const create = () => ({ *start() {}, step() {} });
    const count = positions.length;
    const world = await createTestWorld(declareGridArrays(count, bounds, minCellSize), create, {
      bodies: count,
    });
    const { x, y } = world.arrays;
    x.set(positions.map((position) => position.x));
    y.set(positions.map((position) => position.y));
    const grid = createGrid(world.arrays, bounds, cellSize);
    sortIntoCells(world.bodies.queue, grid);
    world.bodies.queue.run();
    for (let i = 0; i < count; i++) {
      const candidates = listNeighbourCandidates(grid, i);
      const neighbours = [...positions.keys()].filter(
        (j) => Math.hypot(x[j] - x[i], y[j] - y[i]) < searchRadius,
      );
      expect(candidates).toEqual(expect.arrayContaining(neighbours));
      expect(new Set(candidates).size).toBe(candidates.length);
    }
  });
  await fc.assert(property, { numRuns: 20 });
});
