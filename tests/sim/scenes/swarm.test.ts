import { expect, test } from "vitest";
import { simulate } from "../../../web/sim/create-world.ts";
import { after, distance, mean } from "../helpers.ts";

/** Returns the fraction of the distance to stationary targets that remains after some time. */
async function measureRemainingGap(smoothing, params, seconds, fps) {
  const options = { bodies: 101, smoothing, params: { ...params, moving: false } };
  // A lerp factor of 1 puts every body on its target.
  const targets = await after({ ...options, smoothing: "lerp", params: { factor: 1, moving: false } }, 1, 2);
  const start = await after(options, 0, 1);
  const end = await after(options, seconds, fps);
  return distance(end, targets) / distance(start, targets);
}

test.each([24, 30, 60])(
  "at %i fps, a lerp factor of 0.1 leaves 90% of the gap on each frame",
  async (fps) => {
    expect(await measureRemainingGap("lerp", { factor: 0.1 }, 1, fps)).toBeCloseTo(0.9 ** fps, 5);
  },
);

test.each([1, 24, 30, 60, 144, 1000])("at %i fps, decay halves the gap once every half-life", async (fps) => {
  expect(await measureRemainingGap("decay", { halfLife: 0.15 }, 1, fps)).toBeCloseTo(0.5 ** (1 / 0.15), 5);
});

test("on a half-second frame at a rate of 5/s, lerp × dt overshoots by 150% and decay does not overshoot", async () => {
  expect(await measureRemainingGap("lerp-dt", { factor: 5 / 60 }, 0.5, 2)).toBeCloseTo(1.5, 5);
  expect(await measureRemainingGap("decay", { halfLife: Math.LN2 / 5 }, 0.5, 2)).toBeCloseTo(
    Math.exp(-2.5),
    5,
  );
});

test("with the default params, the smoothings agree at 60 fps and at no other rate", async () => {
  const measureDistanceFromDecay = async (smoothing, fps) =>
    distance(await after({ bodies: 99, smoothing }, 4.5, fps), await after({ bodies: 99 }, 4.5, fps));
  expect(await measureDistanceFromDecay("lerp", 60)).toBeLessThan(1e-5);
  expect(await measureDistanceFromDecay("lerp-dt", 60)).toBeLessThan(1e-5);
  expect(await measureDistanceFromDecay("lerp", 30)).toBeGreaterThan(0.1);
  expect(await measureDistanceFromDecay("lerp", 144)).toBeGreaterThan(0.1);
});

test("the shape changes at exactly 4 s, even if that is in the middle of a step", async () => {
  // Steps of 0.04 s land on 4 s, and steps of 0.03 s do not. Both land on 4.2 s.
  const aligned = await after({ bodies: 99 }, 4.2, 25);
  const unaligned = await after({ bodies: 99 }, 4.2, 100 / 3);
  expect(distance(aligned, unaligned)).toBeLessThan(2e-4);
});

test("the targets follow the pointer in the same way at any frame rate", async () => {
  async function measureCentreX(fps) {
    const world = await simulate({ bodies: 4000, params: { moving: false } });
    world.settings.input = [
      [0.033, "attract", -9, 0, 0, 0],
      [0.517, "attract", 5, 0, 0, 0],
    ];
    world.step(1 / fps, fps * 3);
    return mean(world.arrays.x);
  }
  const centreAt10Fps = await measureCentreX(10);
  expect(centreAt10Fps).toBeCloseTo(5, 1);
  expect(await measureCentreX(250)).toBeCloseTo(centreAt10Fps, 4);
});
