import { expect, test } from "vitest";
import { simulate } from "../../../web/sim/create-world.ts";
import { after, distance, mean } from "../helpers.ts";

/** The share of the way to still targets that is left after a time. */
async function gap(smoothing, params, seconds, fps) {
  const options = { bodies: 101, smoothing, params: { ...params, moving: false } };
  const targets = await after({ ...options, smoothing: "lerp", params: { factor: 1, moving: false } }, 1, 2);
  return (
    distance(await after(options, seconds, fps), targets) / distance(await after(options, 0, 1), targets)
  );
}

test("lerp 0.1 leaves 0.9 of the gap a frame", async () => {
  for (const [fps, left] of [
    [24, 0.079766],
    [30, 0.042391],
    [60, 0.001797],
  ]) {
    expect(await gap("lerp", { factor: 0.1 }, 1, fps)).toBeCloseTo(left, 5);
  }
});

test("decay leaves the same gap at every rate", async () => {
  for (const fps of [1, 24, 30, 60, 144, 1000]) {
    expect(await gap("decay", { halfLife: 0.15 }, 1, fps)).toBeCloseTo(0.009843, 5);
  }
});

test("on a half-second frame lerp × dt overshoots to 2.5 and decay does not", async () => {
  expect(await gap("lerp-dt", { factor: 5 / 60 }, 0.5, 2)).toBeCloseTo(1.5, 5);
  expect(await gap("decay", { halfLife: Math.LN2 / 5 }, 0.5, 2)).toBeCloseTo(1 - 0.917915, 5);
});

test("the defaults match at 60 fps, and only there", async () => {
  const apart = async (smoothing, fps) =>
    distance(await after({ bodies: 99, smoothing }, 4.5, fps), await after({ bodies: 99 }, 4.5, fps));
  expect(await apart("lerp", 60)).toBeLessThan(1e-5);
  expect(await apart("lerp-dt", 60)).toBeLessThan(1e-5);
  expect(await apart("lerp", 30)).toBeGreaterThan(0.1);
  expect(await apart("lerp", 144)).toBeGreaterThan(0.1);
});

test("a re-forming inside a step happens at its own time", async () => {
  // 4.2 s is 105 steps of 0.04 and 140 of 0.03, and only the first has an edge at 4 s.
  expect(
    distance(await after({ bodies: 99 }, 4.2, 25), await after({ bodies: 99 }, 4.2, 100 / 3)),
  ).toBeLessThan(2e-4);
});

test("the targets follow the pointer, alike at any rate", async () => {
  const centres = [];
  for (const fps of [10, 250]) {
    const world = await simulate({ bodies: 4000, params: { moving: false } });
    world.settings.input = [
      [0.033, "attract", -9, 0, 0, 0],
      [0.517, "attract", 5, 0, 0, 0],
    ];
    world.step(1 / fps, fps * 3);
    centres.push(mean(world.arrays.x));
  }
  expect(centres[0]).toBeCloseTo(5, 1);
  expect(centres[0]).toBeCloseTo(centres[1], 4);
});
