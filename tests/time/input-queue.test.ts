import fc from "fast-check";
import { afterEach, expect, test, vi } from "vitest";
import { Clock, InputQueue, startLoop } from "../../web/time/index.ts";
import { createSeededChoices } from "../sim/compiler/programs.ts";
import { fakeScreen, makeTimestamps } from "./fake-screen.ts";

afterEach(() => vi.restoreAllMocks());

/**
 * Runs a loop, and returns the step that each press reaches. As in a browser, a press is pushed just before the
 * frame that follows it. This also checks that every press arrives exactly once, in order.
 */
function findArrivalSteps(pressTimesMs, timestamps, options = {}, beforeFrame = () => {}) {
  const source = fakeScreen();
  const clock = new Clock(options);
  const input = new InputQueue(clock);
  const arrivals = [];
  let totalSteps = 0;
  let nextPress = 0;
  function update(_dt, _frame, step) {
    for (const press of input.take(step)) arrivals.push({ press, step: totalSteps });
    totalSteps++;
  }
  startLoop({ clock, source, update });
  for (const timestamp of timestamps) {
    for (; pressTimesMs[nextPress] <= timestamp; nextPress++) input.push(nextPress, pressTimesMs[nextPress]);
    beforeFrame(clock, timestamp);
    source.frame(timestamp);
  }
  expect(arrivals.map(({ press }) => press)).toEqual([...pressTimesMs.keys()]);
  return arrivals.map(({ step }) => step);
}

const PRESS_TIMES_MS = Array.from({ length: 20 }, (_, i) => 31 + 137 * i);

test.each([24, 30, 60, 144])(
  "20 presses reach the steps that they happened in, at %i Hz and any time scale",
  (hz) => {
    for (const timeScale of [1, 0.25, 3])
      expect(findArrivalSteps(PRESS_TIMES_MS, makeTimestamps(hz, 4), { timeScale })).toEqual(
        PRESS_TIMES_MS.map((ms) => Math.floor((ms * timeScale * 60) / 1000)),
      );
  },
);

test("presses reach the same steps on any jittery display, despite snapping", () => {
  fc.assert(
    fc.property(fc.constantFrom(30, 59, 60, 61, 100, 144), fc.nat(3), fc.nat(), (hz, jitterMs, seed) => {
      const { random } = createSeededChoices(seed);
      const presses = Array.from({ length: 300 }, () => Math.floor(2500 * random())).sort((a, b) => a - b);
      const timestamps = makeTimestamps(hz, 3).map(
        (ms) => ms && Math.floor(ms + jitterMs * (2 * random() - 1)),
      );
      expect(findArrivalSteps(presses, timestamps)).toEqual(
        presses.map((ms) => Math.floor((ms * 60) / 1000)),
      );
    }),
    { numRuns: 40 },
  );
});

test("a clock with a queue still runs one step per frame on a 1 ms timer, and so does its clone", () => {
  const clock = new Clock();
  new InputQueue(clock);
  const clone = clock.clone();
  const timestamps = makeTimestamps(60, 10).map(Math.floor);
  const steps = timestamps.map((ms) => clock.tick(ms).steps);
  const cloneSteps = timestamps.map((ms) => clone.tick(ms).steps);
  expect(new Set(steps.slice(2))).toEqual(new Set([1]));
  expect(cloneSteps).toEqual(steps);
});

test.each([30, 144])(
  "presses in a pause, a clamped frame or dropped steps go to the next step, at %i Hz",
  (hz) => {
    const pause = (clock, timestamp) =>
      Object.assign(clock, { paused: timestamp > 1000 && timestamp <= 2000 });
    expect(findArrivalSteps([990, 1200, 1900, 2020], makeTimestamps(hz, 3), {}, pause)).toEqual([
      59, 60, 60, 61,
    ]);
    const stalled = [...makeTimestamps(hz, 1), ...makeTimestamps(hz, 1, 1500)];
    expect(findArrivalSteps([1040, 1200, 1499, 1520], stalled)).toEqual([62, 66, 66, 67]);
    expect(findArrivalSteps([1020, 1200, 1540], stalled, { maxDelta: Infinity, maxSteps: 3 })).toEqual([
      61, 63, 65,
    ]);
  },
);

test("a press is not lost if it is pushed late, left untaken or scheduled ahead, or if steps are variable", () => {
  const clock = new Clock();
  const input = new InputQueue(clock);
  input.push("ahead", 120);
  input.push("early", -5);
  clock.tick(0);
  expect(input.take(0)).toEqual([]);
  clock.tick(50);
  input.push("late", 10);
  clock.tick(100);
  expect(input.take(0)).toEqual(["early", "late"]);
  expect(input.take(0)).toEqual([]);
  expect(input.take(2)).toEqual([]);
  clock.stepping = "variable";
  clock.tick(130);
  expect(input.take(0)).toEqual(["ahead"]);
  input.push("cleared", 131);
  input.clear();
  clock.tick(150);
  expect(input.take(0)).toEqual([]);
});

test("a missing argument throws, and a time from Date.now() warns once", () => {
  const warn = vi.spyOn(console, "warn").mockImplementation(() => {});
  const clock = new Clock();
  const input = new InputQueue(clock);
  expect(() => new InputQueue()).toThrow("clock must be a Clock, not undefined");
  expect(() => input.push("jump")).toThrow("timestampMs must be a finite number, not undefined");
  expect(() => input.take()).toThrow("step must be the step's index in this frame, from 0, not undefined");
  input.push("jump", 1.7e12);
  for (const timestamp of [0, 16, 33]) clock.tick(timestamp);
  expect(warn.mock.calls).toEqual([[expect.stringContaining("not Date.now()")]]);
});
