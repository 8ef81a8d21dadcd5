// The structure of a built-in lesson. Each part asks a question, shows a bug, and then shows the fix.
import type { Verdict } from "../lab/comparison/index.ts";
import {
  type Experiment,
  type ExperimentInput,
  loadExperiment,
  parseExperiment,
} from "../lab/experiment/index.ts";
import type { Chart } from "../lab/report/index.ts";
import { runExperiment, type StressReport } from "../lab/stress/index.ts";
import { getScene } from "../sim/index.ts";
import type { ExerciseData } from "./exercise.ts";

/** The results of running a part's experiment off screen, from which the lesson's text quotes numbers. */
export interface LessonRun {
  report: StressReport;
  charts: Chart[];
}

export type VariantName = "bug" | "fix";

/** What a part shows with the bug in place, or with the fix applied. */
export interface LessonVariant {
  /** The verdict that the experiment is expected to get. The tests check this for every lesson. */
  verdict: Verdict;
  /**
   * Returns the text for the student, with a blank line between paragraphs. Its numbers are measured from
   * the run or computed by the snippet shown, so they cannot go out of date.
   */
  explain(run: LessonRun): string;
  /** Tells the student what to watch. It replaces the verdict above the picture when that is not the point. */
  caption?: string | ((experiment: Experiment) => string);
  /** The name of the `#region` in snippets.ts to show. */
  snippet: string;
  /** The name of the `#region` in the WASM kernel that takes the same step. */
  kernelSnippet?: string;
}

export interface LessonPart {
  question: string;
  answers: readonly string[];
  /** The index of the correct answer. */
  right: number;
  /** The experiment that shows the bug. */
  experiment: ExperimentInput;
  /** The button that applies the fix, and the settings that it changes. */
  fixButton: { label: string; changes: ExperimentInput };
  bug: LessonVariant;
  fix: LessonVariant;
  /** The formula to remember, which is shown with the fix. */
  formula: string;
  /** Matches the titles of the charts to show. Without it, the charts stay closed. */
  chartFilter?: RegExp;
  /** Starts the scene again after this much wall time. */
  repeatsAfterSeconds?: number;
  widget?: "half-life-converter" | "menu-spinner" | "accumulator";
}

export interface BuiltInExercise
  extends ExerciseData,
    Pick<LessonPart, "chartFilter" | "repeatsAfterSeconds"> {
  /** The code that the student starts from. */
  source: string;
  bodies: number;
}

export interface Lesson {
  title: string;
  parts: readonly LessonPart[];
  /** It follows the last part. */
  exercise?: BuiltInExercise;
}

/** The picture of an exercise: its code at 30 and at 144 fps. */
export function loadExerciseExperiment({ source, bodies }: BuiltInExercise): Promise<Experiment> {
  return loadExperiment({
    source,
    bodies,
    stepping: "variable",
    displays: ["30", "144"],
    view: { layout: "overlaid" },
  });
}

/** The off-screen run of a scene whose bodies interact uses at most this many, so that the text appears promptly. */
const MAX_INTERACTING_BODIES = 400;

export function buildExperiment(part: LessonPart, variant: VariantName): Experiment {
  const bug: ExperimentInput = {
    stepping: "variable",
    displays: ["30", "144"],
    seconds: 6,
    ...part.experiment,
  };
  const view = { layout: "overlaid", ghost: false, ...part.experiment.view } as const;
  if (variant === "bug") return parseExperiment({ ...bug, view });

  const { changes } = part.fixButton;
  return parseExperiment({ ...bug, ...changes, params: { ...bug.params, ...changes.params }, view });
}

/** Runs the experiment to its end off screen. */
export function runVariant(part: LessonPart, variant: VariantName): Promise<LessonRun> {
  const experiment = buildExperiment(part, variant);
  const maxBodies = getScene(experiment).physics.coupled ? MAX_INTERACTING_BODIES : Infinity;
  return runExperiment({ ...experiment, bodies: Math.min(experiment.bodies, maxBodies) });
}
