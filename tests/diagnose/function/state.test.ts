import { expect, test } from "vitest";
import { checkFrameRate } from "../../../web/check.ts";

const createSubject = (start, update, more) => ({ init: () => structuredClone(start), update, ...more });

test.each([
  [true, (over) => over],
  ["over", (over) => (over ? "over" : "playing")],
])("a frame counter that is visible only as the value %j is found", (_finalValue, toMode) => {
  const { verdict, field, values } = checkFrameRate(
    createSubject({ frames: 0 }, (s) => void s.frames++, { read: (s) => ({ mode: toMode(s.frames > 100) }) }),
  );
  expect([verdict, field]).toEqual(["dependent", "mode"]);
  expect(new Set(values.map(({ text }) => text)).size).toBe(2);
});

test("a report starts by saying that nothing moved, and names what it could not compare", () => {
  const { message, notes } = checkFrameRate({ init: () => ({ x: 0, seen: new WeakMap() }), update() {} });
  expect(message).toMatch(/^inconclusive: The state did not change in 2 s, so the update was not tested\./);
  expect(notes).toEqual(["Not compared: seen (a WeakMap with no public fields)."]);
});

test("Math.random and the clocks are faked during a check, and restored after it even if it throws", () => {
  const real = [Math.random, Date.now, performance.now, console.warn];
  const timed = {
    init: () => ({ x: Math.random(), since: performance.now(), day: Date.now() }),
    update(s) {
      s.x += performance.now() - s.since;
      s.since = performance.now();
    },
    read: (s) => ({ x: s.x }),
  };
  const { verdict, at, values } = checkFrameRate(timed);
  expect(verdict).toMatch(/^(close|identical)$/);
  expect(values[0].value - 1000 * at).toSatisfy((start) => start >= 0 && start < 1);
  expect(() => checkFrameRate(createSubject(0, (x) => x.y.z))).toThrow("update() threw");
  expect([Math.random, Date.now, performance.now, console.warn]).toEqual(real);
});

test("an input is delivered once, before the frame that follows its time", () => {
  const arrivedOnTime = new Set();
  const input = (s, event) => void Object.assign(s, { presses: s.presses + event, fresh: true });
  function update(s, dt, time) {
    if (s.fresh && dt > 0) arrivedOnTime.add(time - dt <= 0.5 + 1e-9 && time > 0.5 - 1e-9);
    s.fresh = false;
  }
  const { values } = checkFrameRate(createSubject({ presses: 0, fresh: false }, update, { input }), {
    inputs: [[0.5, 3]],
  });
  expect(values.map(({ value }) => value)).toEqual([3, 3, 3, 3]);
  expect([...arrivedOnTime]).toEqual([true]);
});

test.each([
  [createSubject(0, (x) => x), { inputs: [[0.5, "jump"]] }, /has no input\(state, event\) function/],
  [createSubject(0, (x) => x, { input() {} }), { inputs: ["jump"] }, /must be \[time, event\], not "jump"/],
  [{ init() {}, update: (s) => s.x++ }, {}, /^init\(\) returned nothing/],
  [{ init: () => 0, update: (dt) => dt }, {}, /Write update\(state, dt\)/],
  [createSubject(0, () => window.innerWidth), {}, /uses window.*timestep-lab audit/],
  [createSubject(new Float32Array(100_001), () => {}), {}, /holds more than 100,000 numbers/],
])("a misused checker says what is wrong (case %#)", (subject, options, message) => {
  expect(() => checkFrameRate(subject, options)).toThrow(message);
});

test.each([
  ["none", (p, dt) => Object.assign(p, { vy: p.vy > 0 ? p.vy - 11 * dt : p.vy })],
  ["none", (p, dt) => Math.random() < 4 * dt && p.y++],
  ["dt-missing", (p) => p.y++],
  ["first-order", (p, dt) => Object.assign(p, { y: p.y + p.vy * dt, vy: p.vy - 10 * dt })],
  ["per-frame-chance", (p) => Math.random() < 0.02 && p.y++],
])("a state of 100,000 numbers gets the diagnosis %s, with steady progress (case %#)", (kind, move) => {
  const progress = [];
  const { diagnosis } = checkFrameRate(
    {
      init: () => Array.from({ length: 49_999 }, () => ({ y: 0.5, vy: 5.5 })),
      update(list, dt) {
        for (const each of list) move(each, dt);
      },
    },
    { onProgress: (done) => progress.push(done) },
  );
  expect(diagnosis.kind).toBe(kind);
  expect(progress.length).toBeGreaterThan(5);
  expect(progress).toEqual(progress.toSorted((a, b) => a - b));
});
