import { expect, test } from "vitest";
import { checkFrameRate } from "../../../web/check.ts";

const subject = (start, update, more) => ({ init: () => structuredClone(start), update, ...more });

test.each([
  [true, (over) => over],
  ["over", (over) => (over ? "over" : "playing")],
])("a count of frames that shows only as %j is found", (_end, shown) => {
  const { verdict, field, values } = checkFrameRate(
    subject({ frames: 0 }, (s) => void s.frames++, { read: (s) => ({ mode: shown(s.frames > 100) }) }),
  );
  expect([verdict, field]).toEqual(["dependent", "mode"]);
  expect(new Set(values.map(({ text }) => text)).size).toBe(2);
});

test("what is left out is named, and that nothing moved comes first", () => {
  const { message, notes } = checkFrameRate({ init: () => ({ x: 0, seen: new WeakMap() }), update() {} });
  expect(message).toMatch(/^Nothing moved/);
  expect(notes.join()).toMatch(/Left out: seen/);
});

test("randomness and the clocks follow the display for the check alone, even one that throws", () => {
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
  expect(verdict).toMatch(/close|identical/);
  expect(values[0].value - 1000 * at).toSatisfy((start) => start >= 0 && start < 1);
  expect(() => checkFrameRate(subject(0, (x) => x.y.z))).toThrow();
  expect([Math.random, Date.now, performance.now, console.warn]).toEqual(real);
});

test("an input is given once, before the frame that follows its time", () => {
  const seen = new Set();
  const input = (s, event) => void Object.assign(s, { presses: s.presses + event, fresh: true });
  function update(s, dt, time) {
    if (s.fresh && dt > 0) seen.add(time - dt <= 0.5 + 1e-9 && time > 0.5 - 1e-9);
    s.fresh = false;
  }
  const { values } = checkFrameRate(subject({ presses: 0, fresh: false }, update, { input }), {
    inputs: [[0.5, 3]],
  });
  expect(values.map(({ value }) => value)).toEqual([3, 3, 3, 3]);
  expect([...seen]).toEqual([true]);
});

test.each([
  [subject(0, (x) => x), { inputs: [[0.5, "jump"]] }, /needs a function input/],
  [subject(0, (x) => x, { input() {} }), { inputs: ["jump"] }, /\[time, event\]/],
  [{ init() {}, update: (s) => s.x++ }, {}, /^init\(\) returned nothing/],
  [{ init: () => 0, update: (dt) => dt }, {}, /Write update\(state, dt\)/],
  [subject(0, () => window.innerWidth), {}, /touches window.*audit/],
  [subject(new Float32Array(100_001), () => {}), {}, /100,000/],
])("a mistake is named (case %#)", (mistaken, options, message) => {
  expect(() => checkFrameRate(mistaken, options)).toThrow(message);
});

test.each([
  ["none", (p, dt) => Object.assign(p, { vy: p.vy > 0 ? p.vy - 11 * dt : p.vy })],
  ["none", (p, dt) => Math.random() < 4 * dt && p.y++],
  ["dt-missing", (p) => p.y++],
  ["first-order", (p, dt) => Object.assign(p, { y: p.y + p.vy * dt, vy: p.vy - 10 * dt })],
  ["per-frame-chance", (p) => Math.random() < 0.02 && p.y++],
])("a state of 100,000 numbers is told to be %s (case %#)", (kind, move) => {
  const shown = [];
  const { diagnosis } = checkFrameRate(
    {
      init: () => Array.from({ length: 49_999 }, () => ({ y: 0.5, vy: 5.5 })),
      update(list, dt) {
        for (const each of list) move(each, dt);
      },
    },
    { onProgress: (done) => shown.push(done) },
  );
  expect(diagnosis.kind).toBe(kind);
  expect(shown.length).toBeGreaterThan(5);
  expect(shown).toEqual(shown.toSorted((a, b) => a - b));
});
