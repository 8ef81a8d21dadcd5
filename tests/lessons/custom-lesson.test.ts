import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { stress } from "../../web/index.ts";
import {
  diffExperiments,
  packForLink,
  parseExperiment,
  unpackFromLink,
  withChanges,
} from "../../web/lab/experiment/index.ts";
import { loadLesson } from "../../web/lessons/custom-lesson.ts";

function readFixture(name: string): string {
  return readFileSync(new URL(`../fixtures/${name}`, import.meta.url), "utf8");
}

// These fixtures represent lessons that teachers have already saved, so they must never be edited.
test("a saved lesson loads the same from its file and its link, and its fixes work", async () => {
  const json = JSON.parse(readFixture("lesson-1.json"));
  const packedLesson = new URLSearchParams(readFixture("lesson-1.link").trim()).get("own");
  const lesson = await loadLesson(json);
  expect(lesson.written).toEqual(json);
  expect(await loadLesson(await unpackFromLink(packedLesson))).toEqual(lesson);

  const verdicts = [];
  for (const { bug, fix } of lesson.experiments)
    verdicts.push({ bug: (await stress(bug)).verdict, fix: (await stress(fix)).verdict });
  expect(verdicts).toEqual([
    { bug: "dependent", fix: "close" },
    { bug: "dependent", fix: "close" },
  ]);
});

test("markup, Unicode and URL syntax in a lesson survive a link", async () => {
  const { written } = await loadLesson({ title: "<b>é𝛑</b>", screens: [{ text: "a\n\n&own=#%" }] });
  expect(await unpackFromLink(packForLink(written))).toEqual(written);
});

function withOneScreen(screen: object): object {
  return { screens: [screen] };
}

const TOO_LONG_FOR_A_LINE = "x".repeat(201);
const TOO_LONG_FOR_A_TEXT = "x".repeat(4001);

test.each([
  ["The lesson has no screens. Add at least one.", { screens: [] }],
  ["This lesson uses format version 3, and", { version: 3, screens: [{}] }],
  ["The lesson has 51 screens. The limit is 50.", { screens: Array(51).fill({}) }],
  ["The lesson's title has 201 characters. The limit is 200.", { title: TOO_LONG_FOR_A_LINE, screens: [{}] }],
  ["Screen 1's text has 4,001 characters. The limit is 4,000.", withOneScreen({ text: TOO_LONG_FOR_A_TEXT })],
  ['Screen 1 has an unknown key, "txet".', withOneScreen({ txet: "" })],
  [
    "Screen 1 has 7 answers. The limit is 6.",
    withOneScreen({ question: { text: "?", answers: [..."abcdefg"] } }),
  ],
  [
    "Answer 2 on screen 1 has 201 characters. The limit is 200.",
    withOneScreen({ question: { text: "?", answers: ["a", TOO_LONG_FOR_A_LINE] } }),
  ],
  ["Screen 1's question is empty.", withOneScreen({ question: { answers: ["a"] } })],
  [
    "Screen 1 marks answer 2 as correct, but has 1 answer.",
    withOneScreen({ question: { text: "?", answers: ["a"], right: 1 } }),
  ],
  ["Screen 1's fix button label has 201 characters.", withOneScreen({ fix: { label: TOO_LONG_FOR_A_LINE } })],
  [
    "Screen 1's text after the fix has 4,001 characters.",
    withOneScreen({ fix: { text: TOO_LONG_FOR_A_TEXT } }),
  ],
  [
    "Screen 1 has 5 lanes, one for each display. The limit is 4.",
    withOneScreen({ experiment: { displays: [1, 2, 3, 4, 5] } }),
  ],
  [/^Screen 2: "scene" must be one of .*, not "swam"/, { screens: [{}, { experiment: { scene: "swam" } }] }],
  [
    /^Screen 1: .*ine 1, column 21:/,
    withOneScreen({ experiment: { source: "function start(b) { for (;;); }" } }),
  ],
  [/^Screen 1's fix: .*swarm.*"drag"/, withOneScreen({ fix: { changes: { params: { drag: 1 } } } })],
])("an invalid lesson is rejected: %s", async (message, json) => {
  await expect(loadLesson(json)).rejects.toThrow(message);
});

function buildSource(defaultForce: number): string {
  return `const k = param(${defaultForce}, 0, 9); function force(b) { b.ax = k; }`;
}

// The lesson builder stores a fix as the difference between two experiments.
test("applying the difference between any two experiments turns the first into the second", async () => {
  const experiments = [
    {},
    { smoothing: "lerp", params: { factor: 0.2 }, view: { trails: 1 } },
    { scene: "orbits", displays: ["20", { display: "60", integrator: "exact" }] },
    { source: buildSource(1), params: { k: 5 } },
    { source: buildSource(1), integrator: "rk4" },
    { source: buildSource(2), params: { k: 5 } },
  ].map((input) => parseExperiment(input));
  for (const before of experiments)
    for (const after of experiments)
      expect(await withChanges(before, diffExperiments(before, after))).toEqual(after);
});

test("the difference between two experiments contains only the settings that changed", () => {
  const before = parseExperiment({ source: buildSource(1), params: { k: 5 } });
  const after = parseExperiment({ source: buildSource(1), integrator: "rk4" });
  expect(diffExperiments(before, after)).toEqual({ integrator: "rk4", params: { k: 1 } });
});
