import { describe, expect, test } from "vitest";
import { LESSONS } from "../../web/lab/lessons/index.ts";
import { runSide } from "../../web/lab/lessons/lesson.ts";
import { excerpt } from "../../web/lab/lessons/source.ts";
import { acrossJump } from "../../web/lab/lessons/updates.ts";

describe.each(
  LESSONS.flatMap(({ title, parts }) => parts.map((part, index) => [`${title}, part ${index + 1}`, part])),
)("%s", (_name, part) => {
  test.each(["bug", "fix"])(
    "the %s gets the verdict that it claims, with real figures and code",
    async (side) => {
      const run = await runSide(part, side === "fix");
      expect(run.report.verdict).toBe(part[side].verdict);
      expect(part[side].text(run)).not.toMatch(/NaN|undefined|∞/);
      expect(excerpt(part[side].code).code).toMatch(/;/);
      expect(part.answers[part.right]).toBeDefined();
      if (part.charts) expect(run.charts.some(({ title }) => part.charts.test(title))).toBe(true);
    },
  );
});

test.each([
  [1, 0, "bug", /1.5 m at 30 fps and 7.2 m at 144/],
  [2, 0, "bug", /0.97 s at 30 fps and 0.2 s at 144/],
  [3, 1, "fix", /71.1 ms/],
  [4, 2, "fix", /8.01 m/],
  [5, 1, "bug", /2.33 m at 30 fps and 2.47 m at 144/],
  [5, 1, "fix", /2.50 m/],
  [9, 0, "bug", /moves 0 or 2.4/],
  [9, 0, "fix", /moves 1 pixel.*16.7 ms/],
])("lesson %i, part %i, the %s, has the closed form's figures", async (lesson, index, side, figures) => {
  const part = LESSONS[lesson - 1].parts[index];
  expect(part[side].text(await runSide(part, side === "fix"))).toMatch(figures);
});

test("the code shown for a jump decays only for the time since it", () => {
  const body = { x: 0, speed: 0 };
  acrossJump(body, 0, 1, 0.15, 0.4, 0.15);
  expect(body.x).toBeCloseTo(0.5, 12);
});
