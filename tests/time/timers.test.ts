import { expect, test } from "vitest";
import { Cooldown, chance, moveToward, rateFromChance } from "../../web/time/index.ts";

/** The frames on which a held trigger fires. */
function hold(gun, fps, seconds, repeats = false) {
  const shots = [];
  for (let frame = 0; frame < fps * seconds; frame++) {
    gun.update(1 / fps);
    while (gun.use() && shots.push(frame) && repeats);
  }
  return shots;
}

test.each([30, 60, 144])("a held gun fires at its own rate at %i fps", (fps) => {
  expect(hold(new Cooldown(0.07), fps, 10)).toHaveLength(143);
  expect(hold(new Cooldown(0.25), fps, 10)).toHaveLength(40);
  // The first shot is at the end of the first frame.
  expect(hold(new Cooldown(0.01), fps, 10, true)).toHaveLength(Math.floor((10 - 1 / fps) / 0.01) + 1);
});

test.each([
  ["idle frames", (gun) => gun.use() && Array.from({ length: 300 }, () => gun.update(1 / 60))],
  ["one idle step", (gun) => gun.use() && gun.update(5.01)],
  ["a hitch while held", (gun) => hold(gun, 60, 0.1) && gun.update(5.01)],
])("after %s there is one shot at once, and no burst", (_name, wait) => {
  const gun = new Cooldown(0.25);
  wait(gun);
  expect([gun.ready, gun.use(), hold(gun, 60, 0.6)]).toEqual([true, true, [14, 29]]);
});

test("a cooldown tells its wait, and refuses nonsense", () => {
  const gun = new Cooldown(0.25);
  gun.use();
  gun.update(0.1);
  expect([gun.ready, gun.remaining]).toEqual([false, 0.15]);
  expect(() => new Cooldown(0)).toThrow(/duration/);
  expect(() => gun.update()).toThrow(/dt/);
});

test.each([24, 60, 144])("2% a frame at 60 fps leaves the same odds of nothing in a second at %i", (fps) => {
  const rate = rateFromChance(0.02, 60);
  expect(rate).toBeCloseTo(1.21216, 5);
  expect((1 - chance(rate, 1 / fps)) ** fps).toBeCloseTo(0.29755, 5);
});

test("chance is never NaN, and a percentage is refused", () => {
  expect([chance(0, Infinity), chance(Infinity, 0), chance(rateFromChance(1, 60), 0.01)]).toEqual([0, 0, 1]);
  expect(() => rateFromChance(2, 60)).toThrow(/from 0 to 1, not 2/);
});

test("moveToward goes at its speed from either side, and stops on the target", () => {
  expect([
    moveToward(0, 10, 4, 0.5),
    moveToward(0, -10, 4, 0.5),
    moveToward(9, 10, 4, 0.5),
    moveToward(3, 9, Infinity, 0),
  ]).toEqual([2, -2, 10, 3]);
});
