// Loads and validates a lesson that a teacher has made. It is plain JSON, from a file, a link or the builder.
import * as v from "valibot";
import {
  countMaxLanes,
  type Experiment,
  type ExperimentInput,
  loadExperiment,
  withChanges,
} from "../lab/experiment/index.ts";
import { LIMITS } from "../util/limits.ts";
import { integerBetween, listOf, objectWith, textUpTo, validate } from "../util/schema.ts";
import { formatCount, getMessage, InputError, quote, type SettingPath } from "../util/text/index.ts";
import type { ExerciseData } from "./exercise.ts";

/** `lineLength` is the characters in a title, answer or button label, and `textLength` in any longer text. */
export const LESSON_LIMITS = { screens: 50, answers: 6, hints: 6, lineLength: 200, textLength: 4000 };
/** Version 2 added exercises. A lesson with none is still written as version 1, which more copies of the page can open. */
export const LESSON_VERSION = 2;
export const DEFAULT_FIX_LABEL = "Fix it";

export interface QuestionData {
  text: string;
  answers: string[];
  /** The index of the correct answer. Without it, the student's answer is not marked. */
  right?: number;
}

export interface ScreenData {
  experiment: ExperimentInput;
  text: string;
  /** A question to ask before the experiment runs. */
  question?: QuestionData;
  /** A button that fixes the bug: its label, the settings that it changes, and the text to show afterwards. */
  fix?: { label: string; changes: ExperimentInput; text: string };
  /** A task for the student, who edits the experiment's source. */
  exercise?: ExerciseData;
}

/** A lesson as it is stored in a file, a link or a draft. */
export interface LessonData {
  version: 1 | typeof LESSON_VERSION;
  title: string;
  screens: ScreenData[];
}

export interface ScreenExperiments {
  readonly bug: Experiment;
  /** The experiment with the screen's fix applied, if the screen has one. */
  readonly fix?: Experiment;
}

/** A teacher's lesson that has been validated and is ready to play. */
export interface CustomLesson {
  readonly written: LessonData;
  /** One entry for each screen, in order. */
  readonly experiments: readonly ScreenExperiments[];
}

const lineSchema = textUpTo(LESSON_LIMITS.lineLength);
const textSchema = textUpTo(LESSON_LIMITS.textLength);
const answersSchema = listOf(lineSchema, LESSON_LIMITS.answers, "answers");
const answerIndexSchema = integerBetween(0, LESSON_LIMITS.answers - 1);
/** Accepts anything, because `loadScreenExperiments` validates an experiment once its scene has loaded. */
const uncheckedExperiment = v.custom<ExperimentInput>(() => true);

/** `parseQuestion` checks the answers in detail, so that it can report too many against the screen. */
const questionSchema = objectWith({
  text: textSchema,
  answers: v.array(v.unknown(), "a list of answers"),
  right: v.unknown(),
});
const screenSchema = objectWith({
  experiment: uncheckedExperiment,
  text: textSchema,
  question: questionSchema,
  fix: objectWith({ label: lineSchema, changes: uncheckedExperiment, text: textSchema }),
  exercise: objectWith({
    goal: textSchema,
    hints: listOf(textSchema, LESSON_LIMITS.hints, "hints"),
    solution: v.string("text"),
  }),
});
const lessonSchema = objectWith({
  version: v.picklist([1, LESSON_VERSION], `1 or ${LESSON_VERSION}`),
  title: lineSchema,
  screens: listOf(screenSchema, LESSON_LIMITS.screens, "screens"),
});

/** What the lesson builder calls each nested field of a screen. Any other field goes by its key. */
const FIELD_NAMES: Readonly<Record<string, string>> = {
  "question.text": "question",
  "question.answers": "answers",
  "fix.label": "fix button label",
  "fix.text": "text after the fix",
  "exercise.goal": "goal",
  "exercise.hints": "hints",
  "exercise.solution": "solution",
};

/** Names a value in a lesson as a teacher would, such as "Screen 2's question". */
function describeLessonPath([key, screenIndex, ...fieldPath]: SettingPath): string {
  if (screenIndex === undefined)
    return key === "title" ? "The lesson's title" : `The lesson's ${quote(String(key))}`;
  const screenName = `Screen ${Number(screenIndex) + 1}`;
  if (fieldPath.length === 0) return screenName;
  return `${screenName}'s ${FIELD_NAMES[fieldPath.join(".")] ?? fieldPath[0]}`;
}

function parseQuestion(question: v.InferOutput<typeof questionSchema>, screenNumber: number): QuestionData {
  const screenName = `Screen ${screenNumber}`;
  const describeAnswer = ([index]: SettingPath): string =>
    `Answer ${Number(index) + 1} on screen ${screenNumber}`;
  const answers = validate(answersSchema, question.answers ?? [], screenName, describeAnswer);
  const { text = "" } = question;
  if (!text.trim())
    throw new InputError(`${screenName}'s question is empty. Write the question, or remove its answers.`);
  if (question.right === undefined) return { text, answers };

  const right = validate(answerIndexSchema, question.right, `${screenName}'s correct answer ("right")`);
  if (right >= answers.length)
    throw new InputError(
      `${screenName} marks answer ${right + 1} as correct, but has ${formatCount(answers.length, "answer")}. "right" counts from 0, so the first answer is 0.`,
    );
  return { text, answers, right };
}

/** Fills in the defaults for whatever a screen leaves out. */
function parseScreen(
  { experiment = {}, text = "", question, fix, exercise }: v.InferOutput<typeof screenSchema>,
  screenNumber: number,
): ScreenData {
  const screen: ScreenData = { experiment, text };
  if (question) screen.question = parseQuestion(question, screenNumber);
  if (fix)
    screen.fix = {
      label: fix.label?.trim() || DEFAULT_FIX_LABEL,
      changes: fix.changes ?? {},
      text: fix.text ?? "",
    };
  if (exercise) {
    const { goal = "", hints = [], solution } = exercise;
    if (!goal.trim())
      throw new InputError(
        `Screen ${screenNumber}'s exercise has no goal. Say what students should do, or remove the exercise.`,
      );
    screen.exercise = { goal, hints, ...(solution?.trim() && { solution }) };
  }
  return screen;
}

/** Waits for an experiment to load and checks that the page can show it. Any error starts with `name`. */
async function checkExperiment(name: string, loading: Promise<Experiment>): Promise<Experiment> {
  const experiment = await loading.catch((error: unknown) => {
    throw new InputError(`${name}: ${getMessage(error)}`);
  });
  const laneCount = countMaxLanes(experiment);
  if (laneCount > LIMITS.lanesInPage)
    throw new InputError(
      `${name} has ${laneCount} lanes, one for each display. The limit is ${LIMITS.lanesInPage}.`,
    );
  return experiment;
}

async function loadScreenExperiments(screen: ScreenData, screenNumber: number): Promise<ScreenExperiments> {
  const bug = await checkExperiment(`Screen ${screenNumber}`, loadExperiment(screen.experiment));
  if (screen.exercise) {
    const problem = await (await import("./exercise.ts")).findExerciseProblem(bug, screen.exercise);
    if (problem) throw new InputError(`Screen ${screenNumber}'s exercise ${problem}`);
  }
  if (!screen.fix) return { bug };
  const fix = await checkExperiment(
    `Screen ${screenNumber}'s fix`,
    withChanges({ ...bug, recording: undefined }, screen.fix.changes),
  );
  return { bug, fix };
}

/** True if parsed JSON is meant as a lesson rather than an experiment. It may still be invalid. */
export function isLesson(json: unknown): boolean {
  return json instanceof Object && "screens" in json;
}

/**
 * Validates every screen up front, so that a lesson cannot fail halfway through a class. Throws an
 * `InputError` that names the screen with the problem.
 */
export async function loadLesson(json: unknown): Promise<CustomLesson> {
  const version = (json as { version?: unknown } | null)?.version;
  if (typeof version === "number" && version > LESSON_VERSION)
    throw new InputError(
      `This lesson uses format version ${version}, and this copy of Timestep Lab reads only up to version ${LESSON_VERSION}. Open it in a newer Timestep Lab.`,
    );
  const lesson = validate(lessonSchema, json, "The lesson", describeLessonPath);
  if (!lesson.screens?.length) throw new InputError("The lesson has no screens. Add at least one.");

  const screens = lesson.screens.map((screen, index) => parseScreen(screen, index + 1));
  const experiments: ScreenExperiments[] = [];
  for (const [index, screen] of screens.entries())
    experiments.push(await loadScreenExperiments(screen, index + 1));
  const title = lesson.title?.trim() || "Untitled lesson";
  return {
    written: { version: screens.some(({ exercise }) => exercise) ? LESSON_VERSION : 1, title, screens },
    experiments,
  };
}
