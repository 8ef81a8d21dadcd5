import type { Experiment } from "../../lab/experiment/index.ts";
import type { LessonPart, LessonVariant } from "../../lessons/lesson.ts";

/** A lesson asks the student to predict what will happen, then shows the bug, and then shows the fix. */
export type Stage = "predict" | "bug" | "fix";

export interface Question {
  readonly text: string;
  readonly answers: readonly string[];
  /** The index of the correct answer. Without it, the student's answer is not marked. */
  readonly right?: number;
}

/** What the Lessons tab shows between two presses of its next button, for a built-in or a custom lesson. */
export interface Screen
  extends Pick<LessonVariant, "caption">,
    Pick<LessonPart, "chartFilter" | "alwaysShowCharts" | "repeatsAfterSeconds"> {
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
  getExperiment(): Experiment;
  /** Creates what follows the question or its answer: the text, the code and any widget. */
  createContents(): Promise<HTMLElement[]>;
}

export const SKIP_QUESTION_LABEL = "Just show me";
