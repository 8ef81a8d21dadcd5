import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { loadLesson } from "../../web/lessons/custom-lesson.ts";
import { checkExercise } from "../../web/lessons/exercise.ts";
import { LESSONS } from "../../web/lessons/index.ts";
import { loadExerciseExperiment } from "../../web/lessons/lesson.ts";

/** For each lesson: what to replace, other right answers than the last hint's, and wrong ones. */
const ANSWERS = {
  1: {
    part: "b.angle += 0.03 * b.pace;",
    right: ["b.angle += 0.03 * b.pace * dt * 60;", "b.theta += 1.8 * b.pace * dt; b.angle = b.theta;"],
    wrong: [
      "",
      "b.angle += 0.03 * b.pace * dt;",
      "b.angle += 2 * b.pace * dt;",
      "b.angle += (1.8 * b.pace) / 60;",
    ],
  },
  2: {
    part: "const blend = 0.04;",
    right: ["const blend = 1 - Math.exp(-2.45 * dt);"],
    wrong: [
      "const blend = 0;",
      "const blend = 1;",
      "const blend = 0.04 * dt;",
      "const blend = 0.04 * 60 * dt;",
    ],
  },
  5: {
    part: /b\.vx \*= [^}]*/,
    right: ["const kept = 0.97 ** (60 * dt); b.x += (b.vx * (1 - kept) * 0.97) / 1.8; b.vx *= kept;"],
    wrong: ["b.vx = 0;", "", "b.x += b.vx * dt;", "b.vx *= 0.97 ** (60 * dt); b.x += b.vx * dt;"],
  },
  8: {
    part: "tick(b);",
    right: [],
    wrong: [
      "",
      "b.t += dt; if (b.t >= 1 / 60) { b.t = 0; tick(b); }",
      "b.t += dt; if (b.t >= 1 / 60) { b.t -= 1 / 60; tick(b); }",
    ],
  },
  11: {
    part: /const acceleration[^}]*/,
    right: ["const a = -30 * b.y; b.y += b.vy * dt + (a * dt * dt) / 2; b.vy += ((a - 30 * b.y) * dt) / 2;"],
    wrong: ["", "b.vy -= 30 * b.y * dt; b.y += b.vy * dt;"],
  },
};

test("every exercise has answers here", () => {
  expect(LESSONS.flatMap(({ exercise }, i) => (exercise ? `${i + 1}` : []))).toEqual(Object.keys(ANSWERS));
});

describe.each(Object.entries(ANSWERS))("the exercise of lesson %s", (number, { part, right, wrong }) => {
  const { exercise } = LESSONS[number - 1];
  const check = async (source) => checkExercise(await loadExerciseExperiment(exercise), exercise, source);
  const answer = (code) => check(exercise.source.replace(part, code));
  const [, hinted] = /`+\n?([^`]+)`/.exec(exercise.hints.at(-1));

  test.each([hinted, ...right])("is solved by %j", async (code) => {
    expect(await answer(code)).toEqual({
      passed: true,
      message: expect.stringContaining("30, 60 and 144 fps"),
    });
  });

  test.each(wrong)("is not solved by %j", async (code) => {
    expect(await answer(code)).toEqual({
      passed: false,
      message: expect.stringMatching(/is (off by|wrong)/),
    });
  });

  test("is not solved by its starting code, by NaN, or by a start in which nothing moves", async () => {
    const emptyStart = exercise.source.replace(/(function start\(b\) \{)[^}]*/, "$1");
    for (const source of [exercise.source, emptyStart]) expect((await check(source)).passed).toBe(false);
    expect((await answer(`${hinted} b.x = b.y = b.vx = b.angle = b.x / 0 - b.x / 0;`)).passed).toBe(false);
  });
});

test("replaying the one run that is on the screen does not solve an exercise", async () => {
  const { exercise } = LESSONS[0];
  const replay = exercise.source
    .replace("dt) {", "dt, time) {")
    .replace("+= 0.03 * b.pace", "= 1.8 * time * (0.3 + b.index / count)");
  const { message } = await checkExercise(await loadExerciseExperiment(exercise), exercise, replay);
  expect(message).toContain("It works from this start, but the check also tries");
});

// This fixture represents a lesson that a teacher has already saved, so it must never be edited.
test("a saved lesson with exercises loads as it was written", async () => {
  const json = JSON.parse(readFileSync(new URL("../fixtures/lesson-2.json", import.meta.url), "utf8"));
  const { written, experiments } = await loadLesson(json);
  expect(written).toEqual(json);
  const solved = json.screens[0].experiment.source.replace("0.02", "1.2 * dt");
  expect((await checkExercise(experiments[0].bug, written.screens[0].exercise, solved)).passed).toBe(true);
});

const MOVES = "function update(b, dt) { b.x += 0.02; }";

test.each([
  ["has no goal", MOVES, { goal: " ", hints: ["a"] }],
  ["needs a scene with code of its own", undefined, {}],
  ["is already solved", "function update(b, dt) { b.x += dt; }", {}],
  ["is already solved", MOVES, { solution: `${MOVES} // the same` }],
  ["needs a solution", "function update(b) { b.x += random(); }", {}],
  [/has a solution that does not run.*ine 1/, MOVES, { solution: "function (" }],
  ["has a solution that does not run", MOVES, { solution: "function update(b) { b.x = b.y / b.y; }" }],
])("a teacher is told that an exercise %s", async (message, source, exercise) => {
  const screen = { experiment: source ? { source } : {}, exercise: { goal: "Fix it.", ...exercise } };
  await expect(loadLesson({ screens: [screen] })).rejects.toThrow(message);
});
