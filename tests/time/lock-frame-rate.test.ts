import fc from "fast-check";
import { describe, expect, test, vi } from "vitest";
import { lockFrameRate } from "../../web/time/index.ts";
import { lockScope } from "../../web/time/lock-frame-rate.ts";
import { hashRandom } from "../../web/util/random.ts";

const STEP_MS = 1000 / 60;
const EPOCH_MS = 1.7e12;

/** A browser whose time moves only when the test says so. */
function createBrowser() {
  const callbacks = new Map();
  let handles = 0;
  const browser = {
    realMs: 1000,
    callbacks,
    document: new EventTarget(),
    reportError: vi.fn(),
    performance: Object.create({ now: () => browser.realMs }),
    Date: class extends Date {
      static now = () => Math.floor(EPOCH_MS + browser.realMs);
    },
    requestAnimationFrame(callback) {
      callbacks.set(++handles, callback);
      return handles;
    },
    cancelAnimationFrame: (handle) => callbacks.delete(handle),
    frame(timestampMs) {
      browser.realMs = Math.max(browser.realMs, timestampMs);
      for (const [handle, callback] of [...callbacks]) if (callbacks.delete(handle)) callback(timestampMs);
    },
  };
  return browser;
}

/** Locks a browser and starts a loop in it. `play` returns how many steps each frame ran. */
function startGame(options = {}, onStep = () => {}) {
  const browser = createBrowser();
  const unlock = lockScope(browser, options);
  const times = [];
  function loop(timestampMs) {
    browser.requestAnimationFrame(loop);
    times.push(timestampMs);
    onStep(browser, timestampMs);
  }
  browser.requestAnimationFrame(loop);
  const play = (timestamps) =>
    timestamps.map((timestampMs) => {
      const before = times.length;
      browser.frame(timestampMs);
      return times.length - before;
    });
  return { browser, unlock, times, play };
}

const NOISES = {
  "an exact timer": (ms) => ms,
  "a 1 ms timer": (ms) => Math.floor(ms),
  "1 ms of noise": (ms, i) => ms + 2 * hashRandom(i, 7, 0) - 1,
};
const listFrames = (hz, seconds, noise = NOISES["an exact timer"]) =>
  Array.from({ length: Math.round(hz * seconds) + 1 }, (_, i) => noise(1010.3 + (1000 * i) / hz, i));
const listGaps = (counts) =>
  counts
    .flatMap((count, frame) => Array(count).fill(frame))
    .map((frame, i, frames) => frame - frames[i - 1])
    .slice(1);

test("the number of steps follows the time, at any rate on any display", () => {
  const rates = [fc.integer({ min: 1, max: 240 }), fc.double({ min: 12, max: 500, noNaN: true })];
  fc.assert(
    fc.property(...rates, (rate, hz) => {
      const { times, play } = startGame({ rate });
      const frames = listFrames(hz, 3);
      play(frames);
      const expected = 1 + (rate * (frames.at(-1) - frames[0])) / 1000;
      expect(Math.abs(times.length - expected)).toBeLessThan(1 + 1e-6);
      for (let i = 1; i < times.length; i++) expect(times[i] - times[i - 1]).toBeCloseTo(1000 / rate, 5);
    }),
    { seed: 1, numRuns: 60 },
  );
});

describe.each(Object.entries(NOISES))("with %s", (_name, noise) => {
  // A display that is 0.1% off must make up one of its own frames in every thousand.
  test.each([
    [30, [0, 1], 0],
    [60, [1], 0],
    [59.94, [1], 4],
    [120, [2], 0],
    [119.88, [2], 8],
    [144, [2, 3], 0],
    [165, [2, 3], 0],
    [240, [4], 0],
  ])("a minute at %d Hz has steps %j frames apart, with at most %d exceptions", (hz, gaps, exceptions) => {
    const counts = startGame().play(listFrames(hz, 60, noise));
    expect(listGaps(counts).filter((gap) => !gaps.includes(gap)).length).toBeLessThanOrEqual(exceptions);
    if (hz === 30) expect(new Set(counts.slice(1))).toEqual(new Set([2]));
  });
});

test("a slow frame is caught up as far as the clamp, and time in a hidden tab is not", () => {
  const { browser, times, play } = startGame();
  expect(play([1000, 1050, 2050])).toEqual([1, 3, 6]);
  browser.document.dispatchEvent(new Event("visibilitychange"));
  expect(play([60_000, 60_000 + STEP_MS])).toEqual([1, 1]);
  expect(times.at(-2)).toBe(60_000);
  expect(startGame({ maxDelta: 0.25 }).play([1000, 2000])).toEqual([1, 15]);
});

test("the timestamp, performance.now and Date agree in a step, and no reading is earlier than the last", () => {
  const frameLengths = fc.array(fc.double({ min: 1, max: 300, noNaN: true }), { minLength: 20 });
  fc.assert(
    fc.property(frameLengths, (lengths) => {
      const readings = [];
      const { browser, play } = startGame({}, (scope, timestampMs) => {
        scope.realMs += 0.4;
        expect(scope.performance.now()).toBe(timestampMs);
        expect(scope.Date.now()).toBe(Math.floor(EPOCH_MS + timestampMs));
        expect(Reflect.construct(scope.Date, []).getTime()).toBe(scope.Date.now());
        readings.push(timestampMs);
      });
      for (const length of lengths) {
        // An event handler reads the time just before the frame.
        browser.realMs += length;
        readings.push(browser.performance.now());
        expect(Math.abs(browser.realMs - readings.at(-1))).toBeLessThanOrEqual(100.001);
        play([browser.realMs]);
      }
      expect(browser.reportError).not.toHaveBeenCalled();
      expect(readings).toEqual(readings.toSorted((a, b) => a - b));
    }),
    { seed: 1, numRuns: 50 },
  );
});

test("a game's own limiter at the same rate lets every step through", () => {
  const { times, play } = startGame();
  play(listFrames(144, 10, NOISES["1 ms of noise"]));
  expect(times.filter((time, i) => time - times[i - 1] < 1000 / 60)).toEqual([]);
});

test("a game that is too heavy to catch up runs one step in each frame", () => {
  const { browser, play } = startGame({}, (scope) => {
    scope.realMs += 25;
  });
  expect(Array.from({ length: 30 }, () => play([browser.realMs])[0])).toEqual(Array(30).fill(1));
});

test("a callback that waits for time to pass does not hang", () => {
  const { times, play } = startGame({}, (scope, timestampMs) => {
    for (let reads = 0; scope.performance.now() < timestampMs + 5 && reads < 1e6; reads++)
      scope.realMs += 1e-4;
    times.push(scope.performance.now() - timestampMs);
  });
  play([1000]);
  expect(times[1]).toBeCloseTo(5, 2);
});

test("a loop that awaits its frames also catches up", async () => {
  const browser = createBrowser();
  lockScope(browser, {});
  let steps = 0;
  (async () => {
    for (;;) {
      await new Promise(browser.requestAnimationFrame);
      await (async () => steps++)();
    }
  })();
  for (const timestampMs of listFrames(30, 1)) {
    browser.frame(timestampMs);
    await new Promise(setImmediate);
  }
  expect(steps).toBe(61);
});

test("an error in one callback is reported, a cancelled one does not run, and an idle lock asks for no frames", () => {
  const browser = createBrowser();
  const [early, cancelled, last] = [vi.fn(), vi.fn(), vi.fn()];
  const earlyHandle = browser.requestAnimationFrame(early);
  lockScope(browser, {});
  browser.cancelAnimationFrame(earlyHandle);
  browser.requestAnimationFrame(() => {
    browser.cancelAnimationFrame(handle);
    throw new Error("broken");
  });
  const handle = browser.requestAnimationFrame(cancelled);
  browser.requestAnimationFrame(last);
  for (const timestampMs of listFrames(60, 0.1)) browser.frame(timestampMs);
  expect([early, cancelled, last, browser.reportError].map(({ mock }) => mock.calls.length)).toEqual([
    0, 0, 1, 1,
  ]);
  expect(browser.callbacks.size).toBe(0);
  browser.realMs = 9000;
  expect(browser.performance.now()).toBe(9000);
});

test("unlocking puts everything back and keeps the loop going, and a second lock replaces the first", () => {
  const browser = createBrowser();
  const listGlobals = () => [
    browser.requestAnimationFrame,
    browser.cancelAnimationFrame,
    browser.performance.now,
    browser.Date,
  ];
  const originals = listGlobals();
  let steps = 0;
  const loop = () => browser.requestAnimationFrame(loop) && steps++;
  const countSteps = () => {
    const [before, startMs] = [steps, browser.realMs];
    for (let frame = 1; frame <= 120; frame++) browser.frame(startMs + (1000 * frame) / 120);
    return steps - before;
  };
  const unlockFirst = lockScope(browser, { rate: 10 });
  const unlock = lockScope(browser, { rate: 30 });
  browser.requestAnimationFrame(loop);
  unlockFirst();
  expect(countSteps()).toBe(30);
  const cancelled = vi.fn();
  const handle = browser.requestAnimationFrame(cancelled);
  unlock();
  browser.cancelAnimationFrame(handle);
  expect(countSteps()).toBe(120);
  expect(cancelled).not.toHaveBeenCalled();
  expect(listGlobals()).toEqual(originals);
});

test.each([
  [{ rate: 0 }, "rate must be from 1 to 1000, not 0"],
  [{ fps: 30 }, 'an option must be rate or maxDelta, not "fps"'],
  [{ maxDelta: 100 }, "maxDelta must be above 0 and at most 60, not 100"],
  [30, "options must be an object, not 30"],
  [{}, "call it in a browser"],
])("lockFrameRate(%j) is refused", (options, message) => {
  expect(() => lockFrameRate(options)).toThrow(message);
});
