import { describe, expect, test } from "vitest";
import { Playback } from "../../web/lab/playback/playback.ts";
import { findExcerpt } from "../../web/lessons/excerpts.ts";
import { findTerms, GLOSSARY } from "../../web/lessons/glossary.ts";
import { LESSONS } from "../../web/lessons/index.ts";
import {
  buildExperiment,
  type LessonPart,
  type LessonRun,
  runVariant,
  type VariantName,
} from "../../web/lessons/lesson.ts";

const VARIANTS = ["bug", "fix"] as const;

/** Both numbers count from 1, as they do on screen. */
function getPart(lessonNumber: number, partNumber: number): LessonPart {
  return LESSONS[lessonNumber - 1].parts[partNumber - 1];
}

const cachedRuns = new Map<LessonPart[VariantName], Promise<LessonRun>>();

/** Several tests read the same run, so each one is simulated only once. */
function getRun(part: LessonPart, variant: VariantName): Promise<LessonRun> {
  const run = cachedRuns.get(part[variant]) ?? runVariant(part, variant);
  cachedRuns.set(part[variant], run);
  return run;
}

async function getExplanation(part: LessonPart, variant: VariantName): Promise<string> {
  return part[variant].explain(await getRun(part, variant));
}

const ALL_PARTS = LESSONS.flatMap(({ title, parts }) =>
  parts.map((part, index) => [`${title}, part ${index + 1}`, part] as const),
);

test("the lessons keep the numbers that shared links use", () => {
  const scenes = LESSONS.map(({ parts }) =>
    parts.map((part) => buildExperiment(part, "bug").scene).join(" "),
  );
  expect(scenes).toEqual([
    "race race",
    "swarm",
    "swarm swarm",
    "swarm swarm swarm",
    "race race",
    "tunnel race",
    "fountain",
    "galaxy",
    "race",
    "fountain",
    "orbits springs",
    "race",
    "fluid",
    "cloth",
  ]);
});

describe.each(ALL_PARTS)("%s", (_name, part) => {
  test.each(VARIANTS)("the %s has its expected verdict, valid numbers, and code to show", async (variant) => {
    const { report, charts } = await getRun(part, variant);
    const { verdict, snippet, kernelSnippet } = part[variant];
    const { chartFilter } = part;
    expect(report.verdict).toBe(verdict);
    expect(await getExplanation(part, variant)).not.toMatch(/NaN|undefined|∞/);
    expect(findExcerpt(snippet)).toEqual({
      file: "web/lessons/snippets.ts",
      code: expect.stringMatching(/[;}]$/),
    });
    if (kernelSnippet) expect(findExcerpt(kernelSnippet).file).toBe("assembly/integrators/methods.ts");
    if (chartFilter)
      expect(charts.map(({ title }) => title)).toContainEqual(expect.stringMatching(chartFilter));
    expect(part.answers[part.right]).toBeTypeOf("string");
  });
});

// The expected numbers come from the closed-form solutions, and not from the simulation.
test.each([
  [1, 1, "bug", "covers 1.5 m at 30 fps, but 7.2 m at 144 fps"],
  [2, 1, "bug", "is 0.97 s at 30 fps, but 0.2 s at 144 fps"],
  [3, 2, "fix", "a half-life of 71.1 ms"],
  [4, 3, "fix", "covers 8.01 m at any frame rate"],
  [5, 2, "bug", "reaches 2.33 m at 30 fps and 2.47 m at 144 fps"],
  [5, 2, "fix", "now reach 2.50 m"],
  [6, 1, "fix", "move only 0.4 m in a step"],
  [9, 1, "bug", "moves 0 or 2.4 pixels"],
  [9, 1, "fix", "now moves 1 pixel every frame"],
  [9, 1, "fix", "is 16.7 ms at 60 steps per second"],
  [12, 1, "bug", "frame as 1 ms, PixiJS as 100 ms, Bevy as 250 ms and three.js as the full 500 ms"],
  [13, 1, "bug", "keeps 70% of its velocity at 30 fps, but only 5.8% at 240 fps"],
  [13, 1, "fix", "keeps 49% of its velocity at any frame rate"],
  [14, 1, "bug", "sag 0.25 m at 60 fps sags 1.00 m at 30 fps and 0.04 m at 144 fps"],
  [14, 1, "fix", "sags 0.25 m at any frame rate"],
] as const)('lesson %i, part %i: the %s says "%s"', async (lessonNumber, partNumber, variant, expected) => {
  expect(await getExplanation(getPart(lessonNumber, partNumber), variant)).toContain(expected);
});

/** Returns the questions and explanations of one lesson. */
async function getLessonText(lessonNumber: number): Promise<string> {
  const texts: string[] = [];
  for (const part of LESSONS[lessonNumber - 1].parts)
    texts.push(part.question, await getExplanation(part, "bug"), await getExplanation(part, "fix"));
  return texts.join("\n");
}

test("every term of the glossary is used by some lesson", async () => {
  const texts = await Promise.all(LESSONS.map((_, index) => getLessonText(index + 1)));
  expect(findTerms(texts.join())).toEqual(GLOSSARY);
});

test("a term that a definition uses is defined too, and comes first", () => {
  expect(findTerms("Add a clamp.").map(({ term }) => term)).toEqual(["dt", "Clamp"]);
  for (const entry of GLOSSARY) expect(findTerms(entry.term).at(-1)).toBe(entry);
  for (const [index, { definition }] of GLOSSARY.entries())
    expect(GLOSSARY.slice(index + 1).filter(({ pattern }) => pattern.test(definition))).toEqual([]);
});

/** The tests below need only enough bodies to count. */
const DEFAULT_BODY_COUNT = 500;

/** Plays a part as the page does, and returns the score in the first lane's label at each wall-clock time. */
async function readScores(
  part: LessonPart,
  variant: VariantName,
  timesInSeconds: number[],
): Promise<string[]> {
  const playback = await Playback.create({
    ...buildExperiment(part, variant),
    bodies: part.experiment.bodies ?? DEFAULT_BODY_COUNT,
  });
  return timesInSeconds.map((seconds) => {
    playback.addFrame(1000 * seconds - playback.timeline.nowMs);
    playback.work();
    const { world } = playback.run.lanes[0].worlds;
    return world.scene.explanation.describeScore(world, world.clock.periods);
  });
}

test("bodies tunnel through the wall after every freeze without the clamp, and never with it", async () => {
  const part = getPart(6, 1);
  const timesAfterFreezes = [2, 6, 10, 14, 18];
  const counts = (await readScores(part, "bug", timesAfterFreezes)).map((score) =>
    Number.parseInt(score, 10),
  );
  expect(Math.min(...counts)).toBeGreaterThan(100);
  expect(await readScores(part, "fix", timesAfterFreezes)).toEqual(
    timesAfterFreezes.map(() => "0 got through"),
  );
});

test("the jumper's label shows its last completed jump, even while the next one is rising", async () => {
  expect(await readScores(getPart(5, 2), "fix", [0.2, 1, 2.7])).toEqual([
    "",
    "jumped 2.50 m",
    "jumped 2.50 m",
  ]);
});
