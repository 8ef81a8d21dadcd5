import fc from "fast-check";
import { describe, expect, test } from "vitest";
import * as time from "../../web/time/index.ts";
import { uniformNumber } from "../arbitraries.ts";

const { clampDt, damp, decay, decayToMoving, lerp, moveToward, moveWithDrag, smooth, spring } = time;

function repeat(count, start, step) {
  let state = start;
  for (let i = 0; i < count; i++) state = step(state, i);
  return state;
}

describe("smoothing", () => {
  /** The fraction of the distance that is left after a lerp of 0.1 in each frame. */
  const gapAfterLerps = (frames) => repeat(frames, 1, (gap) => lerp(gap, 0, 0.1));

  test("a per-frame lerp leaves a different gap after 1 s at every frame rate", () => {
    expect([24, 30, 60].map((fps) => (100 * gapAfterLerps(fps)).toFixed(4))).toEqual([
      "7.9766",
      "4.2391",
      "0.1797",
    ]);
    expect((100 * gapAfterLerps(144)).toFixed(6)).toBe("0.000026");
    expect(Math.round(gapAfterLerps(30) / gapAfterLerps(144))).toBe(164_571);
  });

  test("a per-frame lerp closes 95% of the gap in 29 frames, however long they last", () => {
    expect(gapAfterLerps(28)).toBeGreaterThan(0.05);
    expect(gapAfterLerps(29)).toBeLessThan(0.05);
  });

  test("a half-life leaves the same gap at every frame rate", () => {
    const irregularSteps = [0.01, 0.2, 0.03, 0.06, 0.15, 0.05, 0.25, 0.005, 0.145, 0.1];
    for (const steps of [
      ...[24, 30, 60, 144, 240, 1000].map((fps) => Array(fps).fill(1 / fps)),
      irregularSteps,
    ]) {
      expect((100 * steps.reduce((gap, dt) => smooth(gap, 0, 0.15, dt), 1)).toFixed(4)).toBe("0.9843");
    }
    expect(smooth(1, 0, 0.15, 0.15)).toBeCloseTo(0.5, 15);
    expect(time.rateFromHalfLife(0.15)).toBeCloseTo(4.621, 4);
  });

  test("a lerp factor converts to a decay rate that gives the same result", () => {
    const rate = time.rateFromLerpFactor(0.15, 60);
    expect(rate).toBeCloseTo(9.751, 3);
    expect(time.halfLifeFromRate(rate)).toBeCloseTo(0.071, 3);
    expect(decay(3, 10, rate, 1 / 60)).toBeCloseTo(lerp(3, 10, 0.15), 13);
  });

  test("a target that jumps between frames causes an error of under one slow frame, which then decays", () => {
    const follow = (fps, seconds) =>
      repeat(Math.round(fps * seconds), 0, (x, i) => smooth(x, (i + 1) / fps > 0.105 ? 1 : 0, 0.15, 1 / fps));
    const measureError = (seconds) => Math.abs(follow(30, seconds) - follow(144, seconds));
    expect(measureError(1 / 6)).toBeGreaterThan(0);
    expect(measureError(1 / 6)).toBeLessThan(smooth(0, 1, 0.15, 1 / 30));
    expect(measureError(4 / 6) / measureError(1 / 6)).toBeCloseTo(2 ** (-0.5 / 0.15), 9);
  });

  test("on a long frame decay approaches and lerp × dt overshoots", () => {
    expect(decay(0, 1, 5, 0.5)).toBeCloseTo(0.917915, 6);
    expect(lerp(0, 1, 5 * 0.5)).toBe(2.5);
  });

  test("only decayToMoving follows a moving target the same at every frame rate", () => {
    for (const fps of [1, 30, 144, 1000]) {
      const x = repeat(fps, 0, (x, i) => decayToMoving(x, (10 * i) / fps, (10 * (i + 1)) / fps, 5, 1 / fps));
      expect(x).toBeCloseTo(8.013475893998, 11);
    }
    const followWithDecay = (fps) => repeat(fps, 0, (x, i) => decay(x, (10 * (i + 1)) / fps, 5, 1 / fps));
    expect(followWithDecay(30)).toBeCloseTo(8.174423, 6);
    expect(followWithDecay(144)).toBeCloseTo(8.047765, 6);
  });

  test("a zero or infinite rate or dt never gives NaN", () => {
    for (const ease of [decay, (x, target, rate, dt) => decayToMoving(x, 5, target, rate, dt)]) {
      expect(ease(0.1, 7, 0, 1)).toBe(0.1);
      expect(ease(0.1, 7, 0, Infinity)).toBe(0.1);
      expect(ease(0.1, 7, Infinity, 0)).toBe(0.1);
      expect(ease(0.1, 7, Infinity, 1)).toBe(7);
      expect(ease(0.1, 7, 2, Infinity)).toBe(7);
    }
    expect(smooth(1, 7, 0, 1)).toBe(7);
    expect(smooth(1, 7, 0, 0)).toBe(1);
    expect(smooth(1, 7, Infinity, 1)).toBe(1);
  });
});

describe("motion", () => {
  test("moveWithDrag is exact, whereas damping and then moving is not", () => {
    const exact = moveWithDrag(0, 100, 6, 1);
    expect(exact.velocity).toBeCloseTo(0.247875, 6);
    expect(exact.position).toBeCloseTo(16.625354, 6);
    const dampThenMove = (fps) =>
      repeat(fps, 0, (x, i) => x + damp(100, Math.exp(-0.1), (i + 1) / fps) / fps);
    expect(dampThenMove(30)).toBeCloseTo(15.018, 3);
    expect(dampThenMove(144)).toBeCloseTo(16.281, 3);
  });

  test("moveWithDrag with no drag is constant acceleration", () => {
    expect(moveWithDrag(0, 0, 0, 10, 10)).toEqual({ position: 500, velocity: 100 });
    expect(moveWithDrag(0, 10, 1e-13, 0.5, -20).position).toBeCloseTo(2.5, 11);
  });

  test("a negative drag is exact too", () => {
    expect(moveWithDrag(0, 1, -1, 1).position).toBeCloseTo(Math.E - 1, 14);
  });

  test("the spring matches its closed forms", () => {
    expect(spring(1, 0, 0, 100, 2, 1).position).toBeCloseTo(-0.3368516806, 10);
    expect(spring(1, 0, 0, 100, 5, 1).position).toBeCloseTo(-0.0847759623, 10);
    // This one is overdamped: its characteristic equation has the roots -1 and -4.
    expect(spring(1, 0, 0, 4, 5, 1).position).toBeCloseTo((4 * Math.exp(-1) - Math.exp(-4)) / 3, 14);
  });

  test("the spring is accurate at and around critical damping, in any number of steps", () => {
    const omega = 2 / 0.3;
    for (const dampingError of [0, 1e-15, -1e-15, 1e-11, -1e-11]) {
      for (const steps of [1, 7, 1000]) {
        const end = repeat(steps, { position: 0, velocity: 0 }, (state) =>
          spring(state.position, state.velocity, 1, omega ** 2, 2 * omega * (1 + dampingError), 0.3 / steps),
        );
        expect(end.position).toBeCloseTo(0.5939941503, 10);
      }
    }
  });

  test("the spring is finite for any dt", () => {
    for (const dt of [0, 1e-300, 0.25, 1e6, 1e308, Infinity]) {
      for (const [stiffness, damping] of [
        [100, 5],
        [100, 0],
        [100, 20],
        [1, 1e9],
        [0, 3],
        [1e12, 1],
      ]) {
        const { position, velocity } = spring(1, 1, 0, stiffness, damping, dt);
        expect(Math.abs(position)).toBeLessThan(2);
        expect(Number.isFinite(velocity)).toBe(true);
      }
    }
  });

  test("clampDt holds dt between 0 and the maximum", () => {
    expect(clampDt(-1)).toBe(0);
    expect(clampDt(0.02)).toBe(0.02);
    expect(clampDt(5)).toBe(0.1);
    expect(clampDt(5, 1)).toBe(1);
    expect(() => clampDt(NaN)).toThrow("dt must be a number, not NaN");
  });

  test("moveToward moves at its speed in either direction, and stops on the target", () => {
    expect(moveToward(0, 10, 4, 0.5)).toBe(2);
    expect(moveToward(0, -10, 4, 0.5)).toBe(-2);
    expect(moveToward(9, 10, 4, 0.5)).toBe(10);
    expect(moveToward(3, 9, Infinity, 0)).toBe(3);
  });
});

test("many short steps give the same result as one long step", () => {
  const cases = fc.record({
    steps: fc.array(uniformNumber(0, 0.5), { minLength: 1, maxLength: 30 }),
    start: fc.record({ position: uniformNumber(-9, 9), velocity: uniformNumber(-9, 9) }),
    stiffness: uniformNumber(0, 200),
    rate: uniformNumber(0, 40),
  });
  fc.assert(
    fc.property(cases, ({ steps, start, stiffness, rate }) => {
      const targetAt = (seconds) => start.velocity * seconds;
      const updates = [
        ({ position }, dt) => ({ position: decay(position, 2, rate, dt) }),
        ({ position }, dt) => ({ position: damp(position, 0.5 + rate / 80, dt) }),
        ({ position }, dt, now) => ({
          position: decayToMoving(position, targetAt(now), targetAt(now + dt), rate, dt),
        }),
        ({ position, velocity }, dt) => spring(position, velocity, 2, stiffness, rate, dt),
        ({ position, velocity }, dt) => moveWithDrag(position, velocity, rate, dt, -10),
      ];
      for (const update of updates) {
        let state = start;
        let elapsed = 0;
        for (const dt of steps) {
          state = update(state, dt, elapsed);
          elapsed += dt;
        }
        expect(state.position).toBeCloseTo(update(start, elapsed, 0).position, 8);
      }
    }),
    { numRuns: 500 },
  );
});
