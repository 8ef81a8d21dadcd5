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
import { loadLesson } from "../../web/lessons/own-lesson.ts";

const fixture = (name) => readFileSync(new URL(`../fixtures/${name}`, import.meta.url), "utf8");

// These stand for what teachers have stored. They are never edited.
test("a stored lesson opens whole from its file and its link, and its switches cure its bugs", async () => {
  const written = JSON.parse(fixture("lesson-1.json"));
  for (const data of [
    written,
    await unpackFromLink(new URLSearchParams(fixture("lesson-1.link").trim()).get("own")),
  ]) {
    const lesson = await loadLesson(data);
    expect(lesson.written).toEqual(written);
    const verdicts = [];
    for (const experiment of lesson.experiments.flat()) verdicts.push((await stress(experiment)).verdict);
    expect(verdicts).toEqual(["dependent", "close", "dependent", "close"]);
  }
});

test("a lesson's link gives back any text", async () => {
  const { written } = await loadLesson({ title: "<b>é𝛑</b>", screens: [{ text: "a\n\n&own=#%" }] });
  expect(await unpackFromLink(packForLink(written))).toEqual(written);
});

test.each([
  [{ screens: [] }, /at least one screen/],
  [{ version: 2, screens: [{}] }, /version 2, from a newer/],
  [{ screens: Array(51).fill({}) }, /50/],
  [{ screens: [{ text: "x".repeat(4001) }] }, /4,000 characters/],
  [{ screens: [{ txet: "" }] }, /txet/],
  [{ screens: [{}, { experiment: { scene: "swam" } }] }, /Screen 2: scene must be/],
  [{ screens: [{ experiment: { source: "function start(b) { for (;;); }" } }] }, /Screen 1: .*column 21/],
  [{ screens: [{ fix: { changes: { params: { drag: 1 } } } }] }, /Screen 1: a param of swarm/],
  [{ screens: [{ question: { text: "?", answers: ["a"], right: 1 } }] }, /right answer is number 1/],
  [{ screens: [{ experiment: { displays: [1, 2, 3, 4, 5] } }] }, /up to 4 lanes/],
])("a bad lesson is refused with the cause (%#)", async (data, message) => {
  await expect(loadLesson(data)).rejects.toThrow(message);
});

test("the changes between any two experiments turn one into the other, and name nothing else", async () => {
  const source = (usual) => `const k = param(${usual}, 0, 9); function force(b) { b.ax = k; }`;
  const all = [
    {},
    { smoothing: "lerp", params: { factor: 0.2 }, view: { trails: 1 } },
    { scene: "orbits", displays: ["20", { display: "60", integrator: "exact" }] },
    { source: source(1), params: { k: 5 } },
    { source: source(1), integrator: "rk4" },
    { source: source(2), params: { k: 5 } },
  ].map((each) => parseExperiment(each));
  for (const before of all)
    for (const after of all) expect(await withChanges(before, diffExperiments(before, after))).toEqual(after);
  expect(diffExperiments(all[3], all[4])).toEqual({ integrator: "rk4", params: { k: 1 } });
});
