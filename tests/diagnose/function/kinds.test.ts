import { expect, test } from "vitest";
import { reportOn } from "../../../web/diagnose/function/check.ts";
import { withSurroundings } from "../../../web/diagnose/function/runs/surroundings.ts";
import { applied, movesAlike } from "../../../web/diagnose/function/text/apply.ts";
import { setupFrom } from "../../../web/diagnose/function/text/load.ts";
import { BUGS } from "./subjects/bugs.ts";
import { SOUND } from "./subjects/sound.ts";

function checked(text) {
  const setup = setupFrom(text, {});
  return { setup, report: reportOn(setup) };
}

test.each(Object.entries(SOUND))("%s is no alarm", (_name, text) => {
  const { report } = withSurroundings(() => checked(text));
  expect([report.verdict, report.diagnosis.kind], report.message).toEqual([
    expect.stringMatching(/close|identical/),
    "none",
  ]);
});

test.each(Object.entries(BUGS))(
  "%s has its true cause, and advice that cures it",
  (_name, [kinds, first, cure]) =>
    withSurroundings(() => {
      const { setup, report } = checked(first);
      expect(report.verdict, report.message).toMatch(/dependent|unstable/);
      expect(
        report.diagnoses
          .map(({ kind }) => kind)
          .sort()
          .join(),
        report.message,
      ).toBe(kinds);
      if (cure === "none") return expect(report.diagnosis.code).toBeUndefined();
      if (cure) expect(report.message).not.toContain("rename update");

      let [text, now] = [first, { setup, report }];
      while (now.report.diagnosis.kind !== "none") {
        const advice = now.report.message;
        text = applied(text, {}, now.setup, now.report);
        expect(text, advice).toBeDefined();
        now = checked(text);
      }
      expect(now.report.verdict).toMatch(/close|identical/);
      const brokenAt60 = kinds === "wrong-units" || report.diagnosis.safeDt < 1 / 55;
      expect(movesAlike(setup, now.setup)).toBe(!brokenAt60);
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
])("the advice for %s keeps its limit", (line, code) => {
  const text = `function init() { return { x: 1 }; }\nfunction update(s, dt) {\n${line}\n}`;
  expect(withSurroundings(() => checked(text)).report.diagnosis.code).toBe(code);
});

test("a ball that is put back on the wall is not called a timer", () => {
  const text = `function init() { return { x: 0, v: 470 }; }
    function update(s, dt) {
      s.x += s.v * dt;
      if (s.x > 100 || s.x < 0) [s.x, s.v] = [s.x > 0 ? 100 : 0, -s.v];
    }`;
  const { diagnosis } = withSurroundings(() => checked(text)).report;
  expect([diagnosis.kind, diagnosis.message]).toEqual([
    "dropped-remainder",
    expect.stringContaining("at each bounce"),
  ]);
});
