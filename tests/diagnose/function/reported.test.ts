// Kinds of bug that developers have reported, each beside its fix. They are model-labelled.
import { expect, test } from "vitest";
import { checkFrameRate } from "../../../web/check.ts";

const getHeading = (time) => 40 * time + 15 * Math.sin(3 * time);
const getKick = () => Math.random() + Math.random() - 1;

const PAIRS = {
  "dt-clamped": [
    { x: 0 },
    (s, dt) => {
      s.x += 50 * Math.min(dt, 0.025);
    },
    (s, dt) => {
      s.x += 50 * Math.min(dt, 0.1);
    },
  ],
  "per-frame-difference": [
    { last: 0, tilt: 0 },
    (s, _dt, time) =>
      void Object.assign(s, { tilt: 2 * (getHeading(time) - s.last), last: getHeading(time) }),
    (s, dt, time) =>
      void Object.assign(s, { tilt: (getHeading(time) - s.last) / dt / 30, last: getHeading(time) }),
  ],
  "per-frame-chance": [
    { drift: 0 },
    (s, dt) => {
      s.drift += 90 * getKick() * dt;
    },
    (s, dt) => {
      s.drift += 9 * getKick() * Math.sqrt(dt);
    },
  ],
  "dt-missing": [
    { trail: [] },
    (s, _dt, time) => {
      if (s.trail.push({ x: 90 * time }) > 12) s.trail.shift();
    },
    (s, _dt, time) => {
      s.trail.push({ x: 90 * time, time });
      while (s.trail[0].time < time - 0.25) s.trail.shift();
    },
  ],
};

test.each(
  Object.entries(PAIRS).flatMap((pair) =>
    [undefined, [30, 60]].map((displays) => [pair[0], displays, pair[1]]),
  ),
)("%s is found on the displays %j, and its fix passes", (kind, displays, [start, faulty, fixed]) => {
  const check = (update) => checkFrameRate({ init: () => structuredClone(start), update }, { displays });
  expect(check(faulty)).toMatchObject({ verdict: "dependent", diagnoses: [{ kind }] });
  const { verdict, message } = check(fixed);
  expect(verdict, message).toMatch(/^(close|identical)$/);
});

test("an input buffer that counts frames is found, though it is over between two checkpoints", () => {
  const subject = {
    init: () => ({ buffer: 0, jumps: 0 }),
    input: (s) => void Object.assign(s, { buffer: 6 }),
    update(s, _dt, time) {
      if (s.buffer > 0 && time >= 0.7) Object.assign(s, { buffer: 0, jumps: s.jumps + 1 });
      if (s.buffer > 0) s.buffer--;
    },
  };
  const { diagnosis } = checkFrameRate(subject, { inputs: [[0.62, "jump"]] });
  expect(diagnosis).toMatchObject({
    kind: "dt-missing",
    lines: [
      {
        file: expect.stringMatching(/reported\.test\.ts$/),
        code: "if (s.buffer > 0) s.buffer--;",
        library: false,
      },
    ],
  });
});
