// A lesson that a teacher makes: plain data, in a file or a link.
import * as v from "valibot";
import {
  countMaxLanes,
  type Experiment,
  type ExperimentInput,
  loadExperiment,
  withChanges,
} from "../lab/experiment/index.ts";
import { LIMITS } from "../util/limits.ts";
import { listOf, numberBetween, objectWith, validate } from "../util/schema.ts";
import { formatInteger, getMessage, InputError } from "../util/text/index.ts";

export const LESSON_LIMITS = { screens: 50, answers: 6, line: 200, text: 4000 };
const VERSION = 1;

export interface WrittenScreen {
  experiment: ExperimentInput;
  text: string;
  /** Asked before it runs. With no `right`, the text gives the answer. */
  question?: { text: string; answers: string[]; right?: number };
  /** The switch that fixes it, and what to say then. */
  fix?: { label: string; changes: ExperimentInput; text: string };
}

export interface WrittenLesson {
  version: typeof VERSION;
  title: string;
  screens: WrittenScreen[];
}

export interface CustomLesson {
  readonly written: WrittenLesson;
  /** For each screen: its experiment and, if it has a switch, the same fixed. */
  readonly experiments: readonly (readonly Experiment[])[];
}

const words = (most: number) =>
  v.pipe(v.string("text"), v.maxLength(most, `at most ${formatInteger(most)} characters`));
const [line, text] = [words(LESSON_LIMITS.line), words(LESSON_LIMITS.text)];
const experiment = v.custom<ExperimentInput>(() => true);

const shape = objectWith({
  version: v.literal(VERSION, `${VERSION}`),
  title: line,
  screens: listOf(
    objectWith({
      experiment,
      text,
      question: objectWith({
        text,
        answers: listOf(line, LESSON_LIMITS.answers, "answers"),
        right: v.pipe(numberBetween(0, LESSON_LIMITS.answers - 1), v.integer("a whole number")),
      }),
      fix: objectWith({ label: line, changes: experiment, text }),
    }),
    LESSON_LIMITS.screens,
    "screens",
  ),
});

export const isLesson = (data: unknown): boolean => data instanceof Object && "screens" in data;

async function experimentsOf({ experiment, question, fix }: WrittenScreen): Promise<Experiment[]> {
  if (question && !question.text.trim()) throw new InputError("Its answers have no question.");
  if (question?.right !== undefined && question.right >= question.answers.length)
    throw new InputError(
      `Its right answer is number ${question.right}, counting from 0, and there are ${question.answers.length}.`,
    );
  const bug = await loadExperiment(experiment);
  const both = fix ? [bug, await withChanges({ ...bug, recording: undefined }, fix.changes)] : [bug];
  if (both.some((each) => countMaxLanes(each) > LIMITS.lanesInPage))
    throw new InputError(`The page shows up to ${LIMITS.lanesInPage} lanes.`);
  return both;
}

/** Checks all of a lesson, so that it cannot fail in front of a class. Throws an `InputError` that names the screen. */
export async function loadLesson(data: unknown): Promise<CustomLesson> {
  const version = (data as { version?: unknown } | null)?.version;
  if (typeof version === "number" && version > VERSION)
    throw new InputError(
      `This lesson is version ${version}, from a newer Timestep Lab. This one reads up to version ${VERSION}.`,
    );
  const given = validate(shape, data, "The lesson");
  if (!given.screens?.length) throw new InputError("A lesson needs at least one screen.");
  const screens = given.screens.map(
    ({ experiment = {}, text = "", question, fix }): WrittenScreen => ({
      experiment,
      text,
      ...(question && {
        question: { ...question, text: question.text ?? "", answers: question.answers ?? [] },
      }),
      ...(fix && {
        fix: { label: fix.label?.trim() || "Fix it", changes: fix.changes ?? {}, text: fix.text ?? "" },
      }),
    }),
  );
  const experiments: Experiment[][] = [];
  for (const [index, screen] of screens.entries()) {
    try {
      experiments.push(await experimentsOf(screen));
    } catch (error) {
      throw new InputError(`Screen ${index + 1}: ${getMessage(error)}`);
    }
  }
  return {
    written: { version: VERSION, title: given.title?.trim() || "Untitled lesson", screens },
    experiments,
  };
}
