import fc from "fast-check";
import { describe, expect, test } from "vitest";
import * as time from "../../web/time/index.ts";
import { number } from "../arbitraries.ts";

const { clampDt, damp, decay, decayToMoving, Emitter, lerp, moveWithDrag, smooth, spring } = time;

function repeat(count, start, step) {
  let state = start;
  for (let i = 0; i < count; i++) state = step(state, i);
  return state;
}

describe("smoothing", () => {
  const lerpGap = (fps) => repeat(fps, 1, (gap) => lerp(gap, 0, 0.1));

  test("lerp leaves a different gap at every frame rate", () => {
    expect([24, 30, 60].map((fps) => (100 * lerpGap(fps)).toFixed(4))).toEqual([
      "7.9766",
      "4.2391",
      "0.1797",
    ]);
    expect((100 * lerpGap(144)).toFixed(6)).toBe("0.000026");
    expect(Math.round(lerpGap(30) / lerpGap(144))).toBe(164_571);
  });

  test("lerp closes 95% in 29 frames, whatever their length", () => {
    expect(lerpGap(28)).toBeGreaterThan(0.05);
    expect(lerpGap(29)).toBeLessThan(0.05);
  });

  test("a half-life leaves the same gap at every frame rate", () => {
    const uneven = [0.01, 0.2, 0.03, 0.06, 0.15, 0.05, 0.25, 0.005, 0.145, 0.1];
    for (const steps of [...[24, 30, 60, 144, 240, 1000].map((fps) => Array(fps).fill(1 / fps)), uneven]) {
      expect((100 * steps.reduce((gap, dt) => smooth(gap, 0, 0.15, dt), 1)).toFixed(4)).toBe("0.9843");
    }
    expect(smooth(1, 0, 0.15, 0.15)).toBeCloseTo(0.5, 15);
    expect(time.rateFromHalfLife(0.15)).toBeCloseTo(4.621, 4);
  });

  test("a tuned factor ports to a rate that lands in the same place", () => {
    const rate = time.rateFromLerpFactor(0.15, 60);
    expect(rate).toBeCloseTo(9.751, 3);
    expect(time.halfLifeFromRate(rate)).toBeCloseTo(0.071, 3);
    expect(decay(3, 10, rate, 1 / 60)).toBeCloseTo(lerp(3, 10, 0.15), 13);
  });

  test("a jump seen at a frame's edge costs at most one slow frame, which then halves away", () => {
    const follow = (fps, seconds) =>
      repeat(Math.round(fps * seconds), 0, (x, i) => smooth(x, (i + 1) / fps > 0.105 ? 1 : 0, 0.15, 1 / fps));
    const apart = (seconds) => Math.abs(follow(30, seconds) - follow(144, seconds));
    expect(apart(1 / 6)).toBeGreaterThan(0);
    expect(apart(1 / 6)).toBeLessThan(smooth(0, 1, 0.15, 1 / 30));
    expect(apart(4 / 6) / apart(1 / 6)).toBeCloseTo(2 ** (-0.5 / 0.15), 9);
  });

  test("on a long frame decay approaches and lerp × dt overshoots", () => {
    expect(decay(0, 1, 5, 0.5)).toBeCloseTo(0.917915, 6);
    expect(lerp(0, 1, 5 * 0.5)).toBe(2.5);
  });

  test("only decayToMoving follows a moving target alike at every rate", () => {
    for (const fps of [1, 30, 144, 1000]) {
      const x = repeat(fps, 0, (x, i) => decayToMoving(x, (10 * i) / fps, (10 * (i + 1)) / fps, 5, 1 / fps));
      expect(x).toBeCloseTo(8.013475893998, 11);
    }
    const plain = (fps) => repeat(fps, 0, (x, i) => decay(x, (10 * (i + 1)) / fps, 5, 1 / fps));
    expect(plain(30)).toBeCloseTo(8.174423, 6);
    expect(plain(144)).toBeCloseTo(8.047765, 6);
  });

  test("the limits are never NaN", () => {
    for (const ease of [decay, (x, target, rate, dt) => decayToMoving(x, 5, target, rate, dt)]) {
      expect([ease(0.1, 7, 0, 1), ease(0.1, 7, 0, Infinity), ease(0.1, 7, Infinity, 0)]).toEqual([
        0.1, 0.1, 0.1,
      ]);
      expect([ease(0.1, 7, Infinity, 1), ease(0.1, 7, 2, Infinity)]).toEqual([7, 7]);
    }
    expect([smooth(1, 7, 0, 1), smooth(1, 7, 0, 0), smooth(1, 7, Infinity, 1)]).toEqual([7, 1, 1]);
  });
});

describe("motion", () => {
  test("drag is exact, where damping and then moving is not", () => {
    const exact = moveWithDrag(0, 100, 6, 1);
    expect(exact.velocity).toBeCloseTo(0.247875, 6);
    expect(exact.position).toBeCloseTo(16.625354, 6);
    const naive = (fps) => repeat(fps, 0, (x, i) => x + damp(100, Math.exp(-0.1), (i + 1) / fps) / fps);
    expect(naive(30)).toBeCloseTo(15.018, 3);
    expect(naive(144)).toBeCloseTo(16.281, 3);
  });

  test("with no drag it is constant acceleration", () => {
    expect(moveWithDrag(0, 0, 0, 10, 10)).toEqual({ position: 500, velocity: 100 });
    expect(moveWithDrag(0, 10, 1e-13, 0.5, -20).position).toBeCloseTo(2.5, 11);
  });

  test("a negative drag is exact too", () => {
    expect(moveWithDrag(0, 1, -1, 1).position).toBeCloseTo(Math.E - 1, 14);
  });

  test("the spring matches its closed forms", () => {
    expect(spring(1, 0, 0, 100, 2, 1).position).toBeCloseTo(-0.3368516806, 10);
    expect(spring(1, 0, 0, 100, 5, 1).position).toBeCloseTo(-0.0847759623, 10);
    // Roots -1 and -4.
    expect(spring(1, 0, 0, 4, 5, 1).position).toBeCloseTo((4 * Math.exp(-1) - Math.exp(-4)) / 3, 14);
  });

  test("the spring is accurate at and around critical damping, in any number of steps", () => {
    const omega = 2 / 0.3;
    for (const nudge of [0, 1e-15, -1e-15, 1e-11, -1e-11]) {
      for (const steps of [1, 7, 1000]) {
        const end = repeat(steps, { position: 0, velocity: 0 }, (s) =>
          spring(s.position, s.velocity, 1, omega ** 2, 2 * omega * (1 + nudge), 0.3 / steps),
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
    expect([clampDt(-1), clampDt(0.02), clampDt(5), clampDt(5, 1)]).toEqual([0, 0.02, 0.1, 1]);
    expect(() => clampDt(NaN)).toThrow(/dt/);
  });

  test("an emitter makes 100 evenly spaced bodies in 10 s at any rate", () => {
    for (const fps of [3, 24, 30, 60, 144, 1000]) {
      const emitter = new Emitter(10);
      const births = [];
      for (let frame = 1; frame <= 10 * fps; frame++) {
        for (let i = emitter.count(1 / fps); i-- > 0; ) births.push(frame / fps - emitter.age(i));
      }
      expect(births).toHaveLength(100);
      for (const [i, birth] of births.entries()) expect(birth).toBeCloseTo((i + 1) / 10, 9);
    }
  });
});

test("any split of a span gives the same result", () => {
  const steps = fc.array(number(0, 0.5), { minLength: 1, maxLength: 30 });
  fc.assert(
    fc.property(steps, number(-9, 9), number(-9, 9), number(0, 200), number(0, 40), (dts, x, v, k, c) => {
      const updates = [
        (s, dt) => ({ position: decay(s.position, 2, c, dt) }),
        (s, dt) => ({ position: damp(s.position, 0.5 + c / 80, dt) }),
        (s, dt, t) => ({ position: decayToMoving(s.position, v * t, v * (t + dt), c, dt) }),
        (s, dt) => spring(s.position, s.velocity, 2, k, c, dt),
        (s, dt) => moveWithDrag(s.position, s.velocity, c, dt, -10),
      ];
      for (const update of updates) {
        const start = { position: x, velocity: v };
        let [state, t] = [start, 0];
        for (const dt of dts) [state, t] = [update(state, dt, t), t + dt];
        expect(state.position).toBeCloseTo(update(start, t, 0).position, 8);
      }
    }),
    { numRuns: 500 },
  );
});
