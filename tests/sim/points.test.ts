import fc from "fast-check";
import { expect, test } from "vitest";
import {
  BACKENDS,
  type Framing,
  getBodyIndex,
  MAX_PACKED_COORDINATE,
  Shade,
  simulate,
} from "../../web/sim/index.ts";
import { uniformNumber } from "../arbitraries.ts";

async function createRunningFountain(options) {
  const world = await simulate({ scene: "fountain", bodies: 3001, ...options });
  world.keepsPrevious = true;
  world.step(1 / 60, 90);
  return world;
}

const FRAMING: Framing = {
  scale: 1500,
  offsetX: 32_768,
  offsetY: 20_000,
  stride: 1,
  shade: Shade.Speed,
  fastSpeed: 12,
  leap: Infinity,
};

function getExpectedCoordinate(previous, current, alpha, scale, offset) {
  const coordinate = (previous + alpha * (current - previous)) * scale + offset;
  return Math.min(Math.max(coordinate, 0), MAX_PACKED_COORDINATE);
}

test.each(BACKENDS)(
  "on %s, a point is within one unit of its body's interpolated position, clamped to the view",
  async (backend) => {
    const world = await createRunningFountain({ backend });
    const { x, y, previousX, previousY } = world.arrays;
    const cases = fc.record({
      alpha: uniformNumber(0, 1),
      scale: uniformNumber(100, 20_000),
      stride: fc.constantFrom(1, 2, 16),
      shade: fc.constantFrom(Shade.None, Shade.Speed),
    });
    const property = fc.property(cases, fc.boolean(), ({ alpha, scale, stride, shade }, steps) => {
      // After several steps in a row the points are interpolated here, and otherwise both ends of the step are packed.
      for (let step = 0; steps && step < 10; step++) world.step(1 / 60, 1, 1 / 60, 1, alpha);
      const { places, previousPlaces } = world.points({ ...FRAMING, scale, stride, shade }, alpha);
      let maxError = 0;
      for (let point = 0; point < Math.floor(world.count / stride); point++) {
        const i = getBodyIndex(point, stride);
        for (const [packed, at] of previousPlaces
          ? [
              [previousPlaces, 0],
              [places, 1],
            ]
          : [[places, alpha]]) {
          const expectedX = getExpectedCoordinate(previousX[i], x[i], at, scale, FRAMING.offsetX);
          const expectedY = getExpectedCoordinate(previousY[i], y[i], at, scale, FRAMING.offsetY);
          const errorX = Math.abs(packed[2 * point] - expectedX);
          const errorY = Math.abs(packed[2 * point + 1] - expectedY);
          maxError = Math.max(maxError, errorX, errorY);
        }
      }
      expect(maxError).toBeLessThan(1);
    });
    fc.assert(property, { numRuns: 30 });
  },
);

test("at 144 frames and 60 steps a second, only the frames with a step pack any points", async () => {
  const world = await createRunningFountain({});
  const packedFrames = [];
  const steppedFrames = [];
  for (let frame = 0; frame < 144; frame++) {
    const [before, steps] = [frame, frame + 1].map((each) => (each * 60) / 144);
    const revision = frame > 0 ? world.points(FRAMING, before % 1).revision : 0;
    if (Math.floor(steps) > Math.floor(before)) {
      world.step(1 / 60, 1, 1 / 60, 1, steps % 1);
      steppedFrames.push(frame);
    }
    if (world.points(FRAMING, steps % 1).revision > revision) packedFrames.push(frame);
  }
  // The first two frames find out that the screen is faster than the steps.
  expect(packedFrames).toEqual([0, 1, ...steppedFrames]);
});

test("a picture drawn while a step is late does not make later steps pack both of their ends", async () => {
  const world = await createRunningFountain({});
  world.points(FRAMING, 0.2);
  expect(world.points(FRAMING, 1).previousPlaces).toBeUndefined();
  world.step(1 / 60, 1, 1 / 60, 1, 0.2);
  expect(world.points(FRAMING, 0.2).previousPlaces).toBeUndefined();
});

test("subsampling picks one body from each group, and favours no position within the groups", () => {
  const stride = 8;
  const pointCount = 4000;
  const picked = Array.from({ length: pointCount }, (_, point) => getBodyIndex(point, stride));
  expect(picked.map((body) => Math.floor(body / stride))).toEqual([...picked.keys()]);
  for (let position = 0; position < stride; position++) {
    const timesPicked = picked.filter((body) => body % stride === position).length;
    expect(timesPicked / (pointCount / stride)).toBeCloseTo(1, 1);
  }
});

/** Buffers compare far faster than `toEqual` does on arrays this long. */
function haveSameStart(a, b, length) {
  return Buffer.from(a.slice(0, length).buffer).equals(Buffer.from(b.slice(0, length).buffer));
}

test.each([1, 4])(
  "with a stride of %i, packing during a step on two threads gives the same points as packing afterwards",
  async (stride) => {
    const bodies = 300_001;
    const framing = { ...FRAMING, stride };
    const fused = await createRunningFountain({ bodies, threads: 2 });
    const separate = await createRunningFountain({ bodies });
    expect(fused.executor.threads).toBe(2);

    // A step packs with the framing that was last used.
    const points = fused.points(framing, 0.2);
    fused.step(1 / 60, 2, 1 / 60, 1, 0.7);
    expect(points.revision).toBe(2);
    expect(fused.points(framing, 0.7).revision).toBe(2);

    separate.step(1 / 60, 2);
    const expected = separate.points(framing, 0.7);
    const pointCount = Math.floor(bodies / stride);
    expect(haveSameStart(points.places, expected.places, 2 * pointCount)).toBe(true);
    expect(haveSameStart(points.shades, expected.shades, pointCount)).toBe(true);
    expect(fused.bodies.hash()).toBe(separate.bodies.hash());
    fused.executor.dispose();
  },
);
