import fc from "fast-check";
import { afterEach, expect, test, vi } from "vitest";
import { Clock, InputQueue, startLoop } from "../../web/time/index.ts";
import { randomFrom } from "../sim/compiler/programs.ts";
import { fakeScreen } from "./fake-screen.ts";

afterEach(() => vi.restoreAllMocks());

const frames = (rate, seconds, fromMs = 0) =>
  Array.from({ length: rate * seconds + 1 }, (_, i) => fromMs + (1000 * i) / rate);

/** The step that each press reaches under `startLoop`. A press is pushed just before the frame that follows it. */
function arrivals(pressesMs, stamps, options = {}, beforeFrame = () => {}) {
  const [source, clock] = [fakeScreen(), new Clock(options)];
  const input = new InputQueue(clock);
  const reached = [];
  let [steps, pushed] = [0, 0];
  const update = (_dt, _frame, step) => {
    for (const press of input.take(step)) reached.push([press, steps]);
    steps++;
  };
  startLoop({ clock, source, update });
  for (const stamp of stamps) {
    for (; pressesMs[pushed] <= stamp; pushed++) input.push(pushed, pressesMs[pushed]);
    beforeFrame(clock, stamp);
    source.frame(stamp);
  }
  expect(reached.map(([press]) => press)).toEqual([...pressesMs.keys()]);
  return reached.map(([, step]) => step);
}

const TWENTY = Array.from({ length: 20 }, (_, i) => 31 + 137 * i);

test.each([24, 30, 60, 144])(
  "20 presses reach the steps that they happened in, at %i Hz and any time scale",
  (rate) => {
    for (const timeScale of [1, 0.25, 3])
      expect(arrivals(TWENTY, frames(rate, 4), { timeScale })).toEqual(
        TWENTY.map((ms) => Math.floor((ms * timeScale * 60) / 1000)),
      );
  },
);

test("they reach the same steps on any uneven display, where a clock would borrow", () => {
  fc.assert(
    fc.property(fc.constantFrom(30, 59, 60, 61, 100, 144), fc.nat(3), fc.nat(), (rate, jitterMs, seed) => {
      const { random } = randomFrom(seed);
      const presses = Array.from({ length: 300 }, () => Math.floor(2500 * random())).sort((a, b) => a - b);
      const stamps = frames(rate, 3).map((ms) => ms && Math.floor(ms + jitterMs * (2 * random() - 1)));
      expect(arrivals(presses, stamps)).toEqual(presses.map((ms) => Math.floor((ms * 60) / 1000)));
    }),
    { numRuns: 40 },
  );
});

test("a clock with a queue still keeps its cadence on a 1 ms timer, and so does its clone", () => {
  const clock = new Clock();
  new InputQueue(clock);
  const [own, copied] = [clock.clone(), clock].map((each) =>
    frames(60, 10).map((ms) => each.tick(Math.floor(ms)).steps),
  );
  expect([new Set(own.slice(2)), copied]).toEqual([new Set([1]), own]);
});

test.each([30, 144])(
  "presses in a pause, a clamped frame or dropped steps go to the next step, at %i Hz",
  (rate) => {
    const pause = (clock, stamp) => Object.assign(clock, { paused: stamp > 1000 && stamp <= 2000 });
    expect(arrivals([990, 1200, 1900, 2020], frames(rate, 3), {}, pause)).toEqual([59, 60, 60, 61]);
    const stalled = [...frames(rate, 1), ...frames(rate, 1, 1500)];
    expect(arrivals([1040, 1200, 1499, 1520], stalled)).toEqual([62, 66, 66, 67]);
    expect(arrivals([1020, 1200, 1540], stalled, { maxDelta: Infinity, maxSteps: 3 })).toEqual([61, 63, 65]);
  },
);

test("a press is never lost: late, untaken, scheduled ahead, or under variable steps", () => {
  const clock = new Clock();
  const input = new InputQueue(clock);
  input.push("ahead", 120);
  input.push("early", -5);
  clock.tick(0);
  expect(input.take(0)).toEqual([]);
  clock.tick(50);
  input.push("late", 10);
  clock.tick(100);
  expect([input.take(0), input.take(0), input.take(2)]).toEqual([["early", "late"], [], []]);
  clock.stepping = "variable";
  clock.tick(130);
  expect(input.take(0)).toEqual(["ahead"]);
  input.push("forgotten", 131);
  input.clear();
  clock.tick(150);
  expect(input.take(0)).toEqual([]);
});

test("mistakes are named", () => {
  const warn = vi.spyOn(console, "warn").mockImplementation(() => {});
  const clock = new Clock();
  const input = new InputQueue(clock);
  expect(() => new InputQueue()).toThrow(/clock must be a Clock/);
  expect(() => input.push("jump")).toThrow(/timestampMs/);
  expect(() => input.take()).toThrow(/step must be/);
  input.push("jump", 1.7e12);
  for (const stamp of [0, 16, 33]) clock.tick(stamp);
  expect(warn.mock.calls).toEqual([[expect.stringMatching(/not Date.now/)]]);
});

test.each([
  ["seconds", frames(60, 3).map((ms) => ms / 1000 + 7)],
  ["seconds", frames(20, 9).map((ms) => ms / 1000)],
  ["deltas", Array(200).fill(16.667)],
  ["deltas", frames(144, 2).map((ms, i) => i && 7 + Math.sin(ms))],
  ["deltas", frames(60, 2).map((ms) => (16 + Math.sin(ms)) / 1000)],
  [null, frames(5000, 1)],
  [null, frames(240, 2).map((ms) => 100 * Math.floor(ms / 100))],
  [null, frames(1000, 1).map((ms) => 2 * Math.floor(ms / 2))],
  [null, [...frames(60, 1), ...frames(60, 1)]],
])("a clock fed %s warns once, and never of real timestamps (%#)", (kind, stamps) => {
  const warn = vi.spyOn(console, "warn").mockImplementation(() => {});
  const clock = new Clock();
  for (const stamp of stamps) clock.tick(stamp);
  expect(warn.mock.calls).toEqual(kind ? [[expect.stringContaining(`look like ${kind}`)]] : []);
});
