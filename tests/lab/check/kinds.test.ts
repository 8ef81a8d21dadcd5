import { expect, test } from "vitest";
import { reportOn } from "../../../web/lab/check/check.ts";
import { withSurroundings } from "../../../web/lab/check/runs/surroundings.ts";
import { applied, movesAlike } from "../../../web/lab/check/text/apply.ts";
import { setupFrom } from "../../../web/lab/check/text/load.ts";
import { BUGS, SOUND } from "./subjects.ts";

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
