import { describe, expect, test } from "vitest";
import { Cooldown, chance, Emitter, rateFromChance } from "../../web/time/index.ts";

/** Holds the trigger, and returns the frame of each shot. */
function holdTrigger(gun, fps, seconds, maxShotsPerFrame = 1) {
  const shotFrames = [];
  for (let frame = 0; frame < fps * seconds; frame++) {
    gun.update(1 / fps);
    for (let shot = 0; shot < maxShotsPerFrame && gun.use(); shot++) shotFrames.push(frame);
  }
  return shotFrames;
}

test.each([30, 60, 144])("a held trigger fires at the cooldown's rate at %i fps", (fps) => {
  expect(holdTrigger(new Cooldown(0.07), fps, 10)).toHaveLength(143);
  expect(holdTrigger(new Cooldown(0.25), fps, 10)).toHaveLength(40);
  // The first shot is at the end of the first frame.
  expect(holdTrigger(new Cooldown(0.01), fps, 10, Infinity)).toHaveLength(
    Math.floor((10 - 1 / fps) / 0.01) + 1,
  );
});

describe("a cooldown does not save up time for a burst", () => {
  function expectOneShotThenNormalRate(gun) {
    expect(gun.ready).toBe(true);
    expect(gun.use()).toBe(true);
    expect(holdTrigger(gun, 60, 0.6)).toEqual([14, 29]);
  }

  test("after many idle frames", () => {
    const gun = new Cooldown(0.25);
    gun.use();
    for (let frame = 0; frame < 300; frame++) gun.update(1 / 60);
    expectOneShotThenNormalRate(gun);
  });

  test("after one long idle step", () => {
    const gun = new Cooldown(0.25);
    gun.use();
    gun.update(5.01);
    expectOneShotThenNormalRate(gun);
  });

  test("after a hitch while the trigger is held", () => {
    const gun = new Cooldown(0.25);
    holdTrigger(gun, 60, 0.1);
    gun.update(5.01);
    expectOneShotThenNormalRate(gun);
  });
});

test("a cooldown reports the time remaining, and rejects an invalid duration or dt", () => {
  const gun = new Cooldown(0.25);
  gun.use();
  gun.update(0.1);
  expect(gun.ready).toBe(false);
  expect(gun.remaining).toBe(0.15);
  expect(() => new Cooldown(0)).toThrow("duration must be finite and at least 0.000001, not 0");
  expect(() => gun.update()).toThrow("dt must be finite and 0 or more, not undefined");
});

test.each([24, 60, 144])(
  "a chance of 2% per frame at 60 fps gives the same odds of no event in a second at %i fps",
  (fps) => {
    const rate = rateFromChance(0.02, 60);
    expect(rate).toBeCloseTo(1.21216, 5);
    expect((1 - chance(rate, 1 / fps)) ** fps).toBeCloseTo(0.29755, 5);
  },
);

test("chance is never NaN, and a percentage is rejected", () => {
  expect(chance(0, Infinity)).toBe(0);
  expect(chance(Infinity, 0)).toBe(0);
  expect(chance(rateFromChance(1, 60), 0.01)).toBe(1);
  expect(() => rateFromChance(2, 60)).toThrow("probability must be from 0 to 1, not 2");
});

test.each([3, 24, 30, 60, 144, 1000])(
  "an emitter spawns 100 evenly spaced particles in 10 s at %i fps",
  (fps) => {
    const emitter = new Emitter(10);
    const spawnTimes = [];
    for (let frame = 1; frame <= 10 * fps; frame++) {
      const count = emitter.count(1 / fps);
      for (let i = count - 1; i >= 0; i--) spawnTimes.push(frame / fps - emitter.age(i));
    }
    expect(spawnTimes).toEqual(Array.from({ length: 100 }, (_, i) => expect.closeTo((i + 1) / 10, 9)));
  },
);
