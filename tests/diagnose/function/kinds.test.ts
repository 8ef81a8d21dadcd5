import { expect, test } from "vitest";
import { behaveAlike, findPastedFix } from "../../../web/diagnose/fix/pasted/find-fix.ts";
import { checkAndShow, checkSetup } from "../../../web/diagnose/function/check.ts";
import { createPastedSetup } from "../../../web/diagnose/function/pasted/load.ts";
import { withFakeGlobals } from "../../../web/diagnose/function/runs/fake-globals.ts";
import { BUGS, NO_FIX, ONE_LINE_FIX } from "./subjects/bugs.ts";
import { CORRECT } from "./subjects/correct.ts";

const PASSING = /^(close|identical)$/;

/** It must be called inside `withFakeGlobals`, which fakes Math.random and the clocks. */
function checkSource(source) {
  const setup = createPastedSetup(source, {});
  return { source, setup, report: checkSetup(setup) };
}

function applyFix({ source, report }) {
  const fix = findPastedFix(source, {}, checkAndShow(createPastedSetup(source, {})).setup, report);
  expect(fix, report.message).toBeDefined();
  return checkSource(fix.text);
}

test.each(Object.entries(CORRECT))("%s passes", (_name, source) => {
  const { report } = withFakeGlobals(() => checkSource(source));
  expect(report.verdict, report.message).toMatch(PASSING);
  expect(report.diagnosis.kind, report.message).toBe("none");
});

test.each(Object.entries(BUGS))(
  "%s is diagnosed, and any suggested fix works",
  (_name, [kinds, source, fix]) =>
    withFakeGlobals(() => {
      const original = checkSource(source);
      const { verdict, diagnosis, diagnoses, message } = original.report;
      expect(verdict, message).toMatch(/^(dependent|unstable)$/);
      expect(diagnoses.map(({ kind }) => kind).sort(), message).toEqual(kinds.split(","));
      if (fix === NO_FIX) return expect(diagnosis.code).toBeUndefined();
      if (fix === ONE_LINE_FIX) expect(message).not.toContain("rename update to step");

      const fixed = applyFix(original);
      expect(fixed.report.verdict).toMatch(PASSING);
      // A fix keeps the behaviour at 60 fps, unless that was broken too.
      const wasBrokenAt60 = kinds === "wrong-units" || diagnosis.safeDt < 1 / 55;
      expect(behaveAlike(original.setup, fixed.setup)).toBe(!wasBrokenAt60);
    }),
);

test.each([
  ["s.x = Math.min(400, s.x * 1.02);", "s.x = Math.min(400, damp(s.x, 1.02, dt));"],
  ["s.x = Math.max(s.x - 0.002, 0);", "s.x = Math.max(s.x - 0.12 * dt, 0);"],
  ["s.x = (s.x + 1) % 800;", "s.x = (s.x + 60 * dt) % 800;"],
  ["s.x = (s.x + 7) % 360;", "s.x = (s.x + 420 * dt) % 360;"],
  [
    "s.x = Math.max(0, Math.min(9, s.x + (5 - s.x) * 0.1));",
    "s.x = Math.max(0, Math.min(9, smooth(s.x, 5, 0.11, dt)));",
  ],
])("the fix for %s keeps its clamp or wrap", (line, code) => {
  const text = `function init() { return { x: 1 }; }\nfunction update(s, dt) {\n${line}\n}`;
  expect(withFakeGlobals(() => checkSource(text)).report.diagnosis.code).toBe(code);
});

test("a ball that snaps back to the wall is said to lose time at each bounce, and is not called a timer", () => {
  const text = `function init() { return { x: 0, v: 470 }; }
    function update(s, dt) {
      s.x += s.v * dt;
      if (s.x > 100 || s.x < 0) [s.x, s.v] = [s.x > 0 ? 100 : 0, -s.v];
    }`;
  const { diagnosis } = withFakeGlobals(() => checkSource(text)).report;
  expect([diagnosis.kind, diagnosis.message]).toEqual([
    "dropped-remainder",
    expect.stringContaining("at each bounce"),
  ]);
});
