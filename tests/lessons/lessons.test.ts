import { describe, expect, test } from "vitest";
import { Playback } from "../../web/lab/playback/playback.ts";
import { LESSONS } from "../../web/lessons/index.ts";
import { bodyAfter, experimentOf, runSide } from "../../web/lessons/lesson.ts";
import { excerpt } from "../../web/lessons/source.ts";
import { acrossJump, byEuler, byExactSpring, bySemiImplicit, byVerlet } from "../../web/lessons/updates.ts";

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
      if (part[side].kernel) expect(excerpt(part[side].kernel).file).toMatch(/^assembly/);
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
  [6, 0, "fix", /move 0.4 m, less than/],
  [9, 0, "bug", /moves 0 or 2.4/],
  [9, 0, "fix", /moves 1 pixel.*16.7 ms/],
  [12, 0, "bug", /Excalibur counts it as 1 ms, PixiJS as 100 ms, Bevy as 250 ms and three.js as all 500 ms/],
  [13, 0, "bug", /70% of its own swirl at 30 fps, and 5.8% at 240/],
  [13, 0, "fix", /49% on any/],
  [14, 0, "bug", /0.25 m at 60 fps, sags 1.00 m at 30 and 0.04 m at 144/],
  [14, 0, "fix", /0.25 m on any/],
])("lesson %i, part %i, the %s, has the closed form's figures", async (lesson, index, side, figures) => {
  const part = LESSONS[lesson - 1].parts[index];
  expect(part[side].text(await runSide(part, side === "fix"))).toMatch(figures);
});

test("the code shown for a jump decays only for the time since it", () => {
  const body = { x: 0, speed: 0 };
  acrossJump(body, 0, 1, 0.15, 0.4, 0.15);
  expect(body.x).toBeCloseTo(0.5, 12);
});

test("the integrators shown in plain code give the closed forms' figures", () => {
  const fall = (step) => bodyAfter(10, 1, 0, (body, dt) => step(body, () => 10, dt)).x;
  expect([byEuler, bySemiImplicit, byVerlet].map(fall)).toEqual([450, 550, 500]);
  const body = { x: 1, speed: 0 };
  byExactSpring(body, 100, 2, 1);
  expect(body.x).toBeCloseTo(-0.3368516806, 9);
});

/** What the first lane's tag says at each of some wall times. */
async function tallies(part, fixed, seconds) {
  const playback = await Playback.create({
    ...experimentOf(part, fixed),
    bodies: part.experiment.bodies ?? 500,
  });
  return seconds.map((second) => {
    playback.elapse(1000 * second - playback.timeline.nowMs);
    playback.work();
    const { world } = playback.run.lanes[0].worlds;
    return world.scene.explanation.describeScore(world, world.clock.periods);
  });
}

test("bodies pass the wall in every round of the long frame's bug, and in none of its fix", async () => {
  const [part] = LESSONS[5].parts;
  const rounds = [2, 6, 10, 14, 18];
  for (const tally of await tallies(part, false, rounds))
    expect(Number.parseInt(tally, 10)).toBeGreaterThan(100);
  expect(new Set(await tallies(part, true, rounds))).toEqual(new Set(["0 got through"]));
});

test("the jumper's tag holds its last whole jump, also on the way up", async () => {
  expect(await tallies(LESSONS[4].parts[1], true, [0.2, 1, 2.7])).toEqual([
    "",
    "jumped 2.50 m",
    "jumped 2.50 m",
  ]);
});
