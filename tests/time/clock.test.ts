import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { Clock, Emitter } from "../../web/time/index.ts";
import { hashRandom } from "../../web/util/random.ts";
import { uniformNumber } from "../arbitraries.ts";

/** Starts the clock at timestamp 0 of a sequence, and returns the next `count` frames. */
function runFrames(clock, count, getTimestamp) {
  clock.tick(getTimestamp(0));
  return Array.from({ length: count }, (_, i) => clock.tick(getTimestamp(i + 1)));
}

/** Returns a function from a frame's index to its timestamp on a display with no jitter. */
const steadyAt = (hz) => (i) => (i * 1000) / hz;
const sumSteps = (frames) => frames.reduce((sum, frame) => sum + frame.steps, 0);
/** Lists the distinct numbers of steps per frame. A steady cadence has only one. */
const listStepCounts = (frames) => [...new Set(frames.map((frame) => frame.steps))].sort();

const HUNDRED_DAYS_MS = 8_640_000_000;

describe("counting steps", () => {
  test("the first tick only sets the start time", () => {
    expect(new Clock().tick(5000)).toMatchObject({ steps: 0, delta: 0, time: 0, unscaledTime: 0, alpha: 0 });
  });

  test.each([true, false])("144 frames at 144 Hz are 60 steps (snap %s)", (snap) => {
    expect(sumSteps(runFrames(new Clock({ snap }), 144, steadyAt(144)))).toBe(60);
  });

  test.each([24, 30, 144, 240])("an hour at %i Hz is 216,000 steps", (hz) => {
    const clock = new Clock();
    let steps = 0;
    for (let i = 0; i <= hz * 3600; i++) steps += clock.tick((i * 1000) / hz).steps;
    expect(steps).toBe(216_000);
  });

  test.each([
    [60, 518_400_000],
    [59.94, 517_881_600],
    [0.1, 864_000],
    [1 / 3, 2_880_000],
    [1000, 8_640_000_000],
  ])("100 days at %f steps per second give exactly %i steps", (stepRate, expected) => {
    const clock = new Clock({ stepRate, maxDelta: Infinity });
    // A prime number of frames, so that the frames do not end on step boundaries.
    const frameCount = 9973;
    const frames = runFrames(clock, frameCount, (i) => (i * HUNDRED_DAYS_MS) / frameCount);
    expect(sumSteps(frames)).toBe(expected);
  });

  test("60 Hz is still one step per frame after 100 days", () => {
    const clock = new Clock({ maxDelta: Infinity, snap: false });
    clock.tick(0);
    expect(listStepCounts(runFrames(clock, 600, (i) => HUNDRED_DAYS_MS + (i * 1000) / 60))).toEqual([1]);
  });

  test("one 5 s frame with no clamp is 300 steps", () => {
    expect(runFrames(new Clock({ maxDelta: Infinity }), 1, (i) => i * 5000)[0].steps).toBe(300);
  });

  test("10 s give the same number of steps however they are split into frames", () => {
    const frameTimes = fc.array(uniformNumber(0, 10_000), { maxLength: 200 });
    fc.assert(
      fc.property(frameTimes, fc.integer({ min: 1, max: 2400 }), (times, expectedSteps) => {
        const timestamps = [0, ...times.sort((a, b) => a - b), 10_000];
        const clock = new Clock({ stepRate: expectedSteps / 10, maxDelta: Infinity });
        expect(sumSteps(runFrames(clock, timestamps.length - 1, (i) => timestamps[i]))).toBe(expectedSteps);
      }),
    );
  });

  test("time scale changes how many steps run, never their size", () => {
    for (const timeScale of [0.25, 1, 4]) {
      const frames = runFrames(new Clock({ timeScale }), 600 / timeScale, steadyAt(60));
      expect(sumSteps(frames)).toBe(600);
      expect(new Set(frames.map((frame) => frame.stepSize))).toEqual(new Set([1 / 60]));
    }
  });

  test.each([{ timeScale: 0 }, { paused: true }])("with %o only unscaled time runs", (options) => {
    for (const stepping of ["fixed", "variable", "per-frame"]) {
      const frames = runFrames(new Clock({ ...options, stepping }), 60, steadyAt(60));
      expect(sumSteps(frames)).toBe(0);
      expect(frames.at(-1)).toMatchObject({ time: 0, unscaledTime: 1 });
    }
  });

  test("per-frame stepping ignores dt, and the ledger shows the game running ahead", () => {
    const clock = new Clock({ stepping: "per-frame" });
    expect(sumSteps(runFrames(clock, 144, steadyAt(144)))).toBe(144);
    expect(clock.ledger.simulated).toBeCloseTo(2.4, 12);
    expect(clock.ledger.scaled).toBeCloseTo(-1.4, 12);
  });
});

describe("snapping", () => {
  test.each([1e-9, 0.1, 1, 2, 4])("60 Hz through a %f ms timer is one step per frame", (resolutionMs) => {
    for (const round of [Math.round, Math.floor]) {
      for (const phase of [0, 0.37, 0.99]) {
        const frames = runFrames(
          new Clock(),
          3600,
          (i) => round(steadyAt(60)(i) / resolutionMs + phase) * resolutionMs,
        );
        expect(listStepCounts(frames)).toEqual([1]);
      }
    }
  });

  test("59.94 Hz through a 1 ms timer never has a frame without a step", () => {
    const timestamps = (i) => Math.round(steadyAt(59.94)(i));
    const frames = runFrames(new Clock(), 3600, timestamps);
    expect(Math.abs(sumSteps(frames) - 3603)).toBeLessThanOrEqual(1);
    expect(listStepCounts(frames)).toEqual([1, 2]);
    expect(listStepCounts(runFrames(new Clock({ snap: false }), 3600, timestamps))).toContain(0);
  });

  test.each([
    [60, 1],
    [30, 2],
  ])("±2 ms of jitter at %i Hz keeps a steady cadence", (hz, steps) => {
    for (let seed = 0; seed < 20; seed++) {
      const frames = runFrames(new Clock(), 1000, (i) => steadyAt(hz)(i) + 4 * hashRandom(i, seed * 7919, 0));
      expect(listStepCounts(frames)).toEqual([steps]);
    }
  });

  test("the long-run count stays right to one step at any rate near the step rate", () => {
    fc.assert(
      fc.property(uniformNumber(50, 70), (hz) => {
        const frames = runFrames(new Clock(), 2000, (i) => Math.round(steadyAt(hz)(i)));
        expect(Math.abs(sumSteps(frames) - frames.at(-1).time * 60)).toBeLessThan(1);
      }),
      { numRuns: 25 },
    );
  });

  test.each([75, 90, 100, 144])("interpolated motion is even at %i Hz", (hz) => {
    let steps = 0;
    const positions = runFrames(new Clock(), hz, steadyAt(hz)).map((frame) => {
      steps += frame.steps;
      return ((steps - 1 + frame.alpha) * hz) / 60;
    });
    for (let i = 2; i < positions.length; i++) expect(positions[i] - positions[i - 1]).toBeCloseTo(1, 5);
  });

  test("a jittery 100 Hz display is not snapped after its first 10 frames", () => {
    const timestamps = (i) => steadyAt(100)(i) + 4 * hashRandom(i, 1, 0);
    const listAlphas = (snap) => runFrames(new Clock({ snap }), 500, timestamps).map((frame) => frame.alpha);
    expect(listAlphas(true).slice(10)).toEqual(listAlphas(false).slice(10));
  });

  test("without interpolation, a speed of 144 units per second at 144 Hz moves 0 or 2.4 per frame", () => {
    const moves = runFrames(new Clock(), 144, steadyAt(144)).map((frame) =>
      (frame.steps * frame.stepSize * 144).toFixed(6),
    );
    expect(new Set(moves)).toEqual(new Set(["0.000000", "2.400000"]));
  });
});

describe("long frames", () => {
  test("a 120 s frame is clamped and capped, and the next frames are normal at once", () => {
    const clock = new Clock({ maxSteps: 5 });
    const frames = runFrames(clock, 11, (i) => (i === 0 ? 0 : 120_000 + steadyAt(60)(i - 1)));
    expect(frames.map((frame) => frame.steps)).toEqual([5, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1]);
    expect(clock.ledger.clamped).toBeCloseTo(119.9, 9);
    expect(clock.ledger.dropped).toBeCloseTo(1 / 60, 9);
  });

  test("alpha stays within 0 and 1 through one long frame after another", () => {
    for (const { alpha } of runFrames(
      new Clock({ maxSteps: 5, maxDelta: Infinity }),
      200,
      (i) => i * 437.3,
    )) {
      expect(alpha).toBeGreaterThanOrEqual(0);
      expect(alpha).toBeLessThanOrEqual(1);
    }
  });

  test("the clamp stops a spiral of death: steps that cost 20 ms settle at 6 per frame", () => {
    function runSlowSteps(maxDelta) {
      const clock = new Clock({ maxDelta });
      let now = 0;
      return Array.from({ length: 60 }, () => {
        const { steps } = clock.tick(now);
        now += Math.max(1000 / 60, steps * 20);
        return steps;
      });
    }
    expect(new Set(runSlowSteps(0.1).slice(30))).toEqual(new Set([6]));
    const unclamped = runSlowSteps(Infinity);
    expect(unclamped[59]).toBeGreaterThan(100 * unclamped[30]);
  });

  test("a hitch reproduces the table in Unity's manual", () => {
    const deltas = [0, 18, 18, 18, 17, 18, 18, 1016, 17, 17, 18, 18, 18, 18, 18, 18];
    const clock = new Clock({ stepping: "variable", maxDelta: 1 / 3 });
    let now = 0;
    const frames = deltas.map((delta) => {
      now += delta;
      return clock.tick(now);
    });
    expect(
      [frames[7].delta, frames[7].time, frames[7].unscaledTime].map((seconds) => seconds.toFixed(3)),
    ).toEqual(["0.333", "0.440", "1.123"]);
    expect([frames[15].time, frames[15].unscaledTime].map((seconds) => seconds.toFixed(3))).toEqual([
      "0.582",
      "1.265",
    ]);
    // The manual rounds both its deltas and its averages to a millisecond.
    for (const [i, ms] of [81, 66, 56, 49, 42, 38, 34, 31, 28].entries()) {
      expect(Math.abs(frames[7 + i].smoothDelta * 1000 - ms)).toBeLessThan(2.5);
    }
  });
});

describe("unusual and invalid input", () => {
  test("a timestamp that repeats or runs backward has delta 0, and the clock carries on from it", () => {
    const timestamps = [1000, 1000, 400, 450];
    expect(runFrames(new Clock(), 3, (i) => timestamps[i]).map((frame) => frame.delta)).toEqual([0, 0, 0.05]);
  });

  test("a 100 ms timer loses no step", () => {
    expect(sumSteps(runFrames(new Clock(), 600, (i) => Math.floor(steadyAt(60)(i) / 100 + 1e-9) * 100))).toBe(
      600,
    );
  });

  test.each([1e15, 1e300, Number.MAX_VALUE])("a timestamp of %f is one clamped frame", (timestamp) => {
    const clock = new Clock();
    expect(runFrames(clock, 1, (i) => i * timestamp)[0]).toMatchObject({ steps: 6, delta: 0.1 });
    expect(clock.ledger.wall / timestamp).toBeCloseTo(0.001, 12);
  });

  test.each([NaN, Infinity, "16", undefined])("a timestamp of %s throws and changes nothing", (timestamp) => {
    const clock = new Clock();
    clock.tick(0);
    expect(() => clock.tick(timestamp)).toThrow(/^timestampMs must be a finite number, not /);
    expect(clock.tick(50).steps).toBe(3);
  });

  test.each([
    ["stepping", "fixd"],
    ["stepRate", 0],
    ["stepRate", Infinity],
    ["stepRate", "60"],
    ["maxDelta", 0],
    ["maxDelta", NaN],
    ["maxSteps", 0],
    ["maxSteps", 2.5],
    ["timeScale", -1],
    ["snap", 1],
    ["paused", null],
  ])("%s = %s throws an error that names the option, and changes nothing", (name, value) => {
    const message = new RegExp(`^${name} must be .+, not "?${value}"?$`);
    expect(() => new Clock({ [name]: value })).toThrow(message);
    const clock = new Clock();
    expect(() => Object.assign(clock, { [name]: value })).toThrow(message);
    expect(clock[name]).toBe(new Clock()[name]);
  });

  test("a misspelt option throws an error that lists the valid ones", () => {
    expect(() => new Clock({ steprate: 30 })).toThrow(
      /must be one of stepping, stepRate, .*, not "steprate"$/,
    );
  });
});

test("a clone is independent of the original, and continues exactly as it does", () => {
  const clock = new Clock({ stepRate: 250, timeScale: 0.5 });
  runFrames(clock, 10, steadyAt(144));
  const copy = clock.clone();
  const frame = clock.tick(100);
  expect(copy.ledger.wall).toBeLessThan(0.1);
  expect(copy.tick(100)).toEqual(frame);
});

test("the ledger balances under random timestamps and option changes", () => {
  const options = fc.record(
    {
      stepping: fc.constantFrom("fixed", "variable", "per-frame"),
      stepRate: uniformNumber(0.5, 1000),
      maxDelta: fc.oneof(uniformNumber(0.001, 2), fc.constant(Infinity)),
      maxSteps: fc.constantFrom(1, 5, Infinity),
      timeScale: uniformNumber(0, 8),
      snap: fc.boolean(),
      paused: fc.boolean(),
    },
    { requiredKeys: [] },
  );
  const frameMs = fc.oneof(uniformNumber(-50, 50), uniformNumber(15, 18), uniformNumber(0, 5000));
  fc.assert(
    fc.property(fc.array(fc.tuple(frameMs, options), { maxLength: 80, size: "max" }), (script) => {
      const clock = new Clock();
      let now = 0;
      let stepped = 0;
      let time = 0;
      for (const [ms, changes] of script) {
        now += ms;
        const frame = Object.assign(clock, changes).tick(now);
        const { wall, simulated, pending, clamped, dropped, scaled } = clock.ledger;
        stepped += frame.steps * frame.stepSize;
        expect(Math.abs(simulated + pending + clamped + dropped + scaled - wall)).toBeLessThan(1e-10);
        expect(Math.abs(simulated - stepped)).toBeLessThan(1e-7);
        expect(frame.time - time).toBeCloseTo(frame.delta, 9);
        expect(frame.delta).toBeGreaterThanOrEqual(0);
        expect(frame.alpha).toBeGreaterThanOrEqual(0);
        expect(frame.alpha).toBeLessThanOrEqual(1);
        time = frame.time;
      }
    }),
  );
});

test("a clock and an emitter work behind a deep Proxy, as in Vue, and can be serialised to JSON", () => {
  const makeReactive = (value) =>
    typeof value === "object" && value
      ? new Proxy(value, { get: (...args) => makeReactive(Reflect.get(...args)) })
      : value;
  const { clock, emitter } = makeReactive({ clock: new Clock(), emitter: new Emitter(10) });
  clock.stepRate = 100;
  clock.tick(0);
  expect(clock.tick(50).steps).toBe(5);
  expect(clock.clone().ledger.wall).toBe(0.05);
  expect(emitter.count(0.25)).toBe(2);
  expect(JSON.stringify(clock)).toBe("{}");
});
