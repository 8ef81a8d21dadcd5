import fc from "fast-check";
import { expect, test } from "vitest";
import { parseExperiment } from "../../web/lab/experiment/index.ts";
import {
  BACKENDS,
  getBodyIndex,
  getScene,
  MAX_PACKED_COORDINATE,
  Shade,
  Simulation,
} from "../../web/sim/index.ts";
import { number } from "../arbitraries.ts";

async function create(options) {
  const experiment = parseExperiment({ scene: "fountain", bodies: 3001, ...options });
  const world = await Simulation.create(getScene(experiment), experiment);
  world.keepsPrevious = true;
  world.step(1 / 60, 90);
  return world;
}

const FRAMING = {
  scale: 1500,
  offsetX: 32_768,
  offsetY: 20_000,
  stride: 1,
  shade: Shade.Speed,
  fastSpeed: 12,
  leap: Infinity,
};

const drawn = ({ places, shades }, count) => [places.slice(0, 2 * count), shades.slice(0, count)];

test.each(BACKENDS)(
  "on %s a point is within a place of its body, or else at the frame's edge",
  async (backend) => {
    const world = await create({ backend });
    const { x, y, previousX, previousY } = world.arrays;
    const cases = [
      number(0, 1),
      number(100, 20_000),
      fc.constantFrom(1, 2, 16),
      fc.constantFrom(Shade.None, Shade.Speed),
    ];
    const property = fc.property(...cases, (alpha, scale, stride, shade) => {
      const { places } = world.points({ ...FRAMING, scale, stride, shade }, alpha);
      let worst = 0;
      for (let point = 0; point < Math.floor(world.count / stride); point++) {
        const i = getBodyIndex(point, stride);
        const wanted = [
          (previousX[i] + alpha * (x[i] - previousX[i])) * scale + FRAMING.offsetX,
          (previousY[i] + alpha * (y[i] - previousY[i])) * scale + FRAMING.offsetY,
        ].map((place) => Math.min(Math.max(place, 0), MAX_PACKED_COORDINATE));
        for (const axis of [0, 1]) worst = Math.max(worst, Math.abs(places[2 * point + axis] - wanted[axis]));
      }
      expect(worst).toBeLessThan(1);
    });
    fc.assert(property, { numRuns: 30 });
  },
);

test("thinning takes one body from each stretch, and falls in step with no pattern", () => {
  const bodies = Array.from({ length: 4000 }, (_, point) => getBodyIndex(point, 8));
  expect(bodies.map((body) => body >> 3)).toEqual(bodies.map((_, point) => point));
  for (let rest = 0; rest < 8; rest++)
    expect(bodies.filter((body) => body % 8 === rest).length / 500).toBeCloseTo(1, 1);
});

test.each([1, 4])(
  "packed with the step on two threads, one body in %i is as if packed afterward",
  async (stride) => {
    const framing = { ...FRAMING, stride };
    const [fused, apart] = [await create({ bodies: 300_001, threads: 2 }), await create({ bodies: 300_001 })];
    fused.points(framing, 0.2);
    fused.step(1 / 60, 2, 1 / 60, 1, 0.7);
    apart.step(1 / 60, 2);
    const { revision } = fused.points(framing, 0.7);
    const [got, wanted] = [fused, apart].map((world) => drawn(world.points(framing, 0.7), 75_000));
    // The step made the second packing, and asking for the points made none.
    expect([revision, fused.executor.threads]).toEqual([2, 2]);
    expect(
      got.map((array, index) => Buffer.from(array.buffer).equals(Buffer.from(wanted[index].buffer))),
    ).toEqual([true, true]);
    expect(fused.bodies.hash()).toBe(apart.bodies.hash());
    fused.executor.dispose();
  },
);
