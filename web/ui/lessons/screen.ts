import type { Experiment } from "../../lab/experiment/index.ts";
import type { ExerciseData } from "../../lessons/exercise.ts";
import type { LessonPart, LessonVariant } from "../../lessons/lesson.ts";
import type { Player } from "../player/index.ts";
import type { Exercise } from "./exercise.ts";

/** A lesson asks the student to predict what will happen, then shows the bug, and then shows the fix. It may end with an exercise. */
export type Stage = "predict" | "bug" | "fix" | "exercise";

export interface Question {
  readonly text: string;
  readonly answers: readonly string[];
  /** The index of the correct answer. Without it, the student's answer is not marked. */
  readonly right?: number;
}

/** What the Lessons tab shows between two presses of its next button, for a built-in or a custom lesson. */
export interface Screen
  extends Pick<LessonVariant, "caption">,
    Pick<LessonPart, "chartFilter" | "repeatsAfterSeconds"> {
  /** The value of the lesson's option in the lesson menu. */
  readonly lessonId: string;
  /** The parameters that identify this screen in the page's URL. */
  readonly route: Record<string, string>;
  readonly stage: Stage;
  readonly heading: string;
  /** The label of the button that goes to the next screen. */
  readonly nextLabel: string;
  /** The stages of one question share this object, which is how an answer is matched to its question. */
  readonly question?: Question;
  getExperiment(): Experiment | Promise<Experiment>;
  /** Creates what follows the question or its answer: the text, the code and any widget. */
  createContents(): Promise<HTMLElement[]>;
}

/** The parts of a screen that show an exercise. The editor and the compiler load when the student reaches it. */
export function showExercise(
  player: Player,
  getStart: () => Experiment | Promise<Experiment>,
  data: ExerciseData,
): Pick<Screen, "stage" | "caption" | "getExperiment" | "createContents"> {
  let loading: Promise<Exercise> | undefined;
  const load = (): Promise<Exercise> =>
    (loading ??= import("./exercise.ts").then(
      async (module) => new module.Exercise(player, await getStart(), data),
    ));
  return {
    stage: "exercise",
    caption: "Your code runs here as you type. Press Check when you think that it is right.",
    getExperiment: async () => (await load()).experiment,
    createContents: async () => (await load()).createContents(),
  };
}

export const EXERCISE_LABEL = "Try it yourself";
export const SKIP_QUESTION_LABEL = "Just show me";
