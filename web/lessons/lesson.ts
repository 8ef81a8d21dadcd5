import type { Verdict } from "../lab/comparison/index.ts";
import { type Experiment, type ExperimentInput, parseExperiment } from "../lab/experiment/index.ts";
import type { Chart } from "../lab/report/index.ts";
import { runExperiment, type StressReport } from "../lab/stress/index.ts";
import { getScene } from "../sim/index.ts";
import type { Body } from "./updates.ts";

export interface Run {
  report: StressReport;
  charts: Chart[];
}

/** The bug, or the fix. */
export interface Side {
  /** What the lab makes of it. A test holds every lesson to this. */
  verdict: Verdict;
  /** Its figures come from a run of the experiment, or of the code shown. */
  text(run: Run): string;
  /** What to look for. It stands in the verdict's place where the verdict is not the point. */
  caption?: string | ((experiment: Experiment) => string);
  /** The names of regions of the source: plain code, and the kernel that does the same. */
  code: string;
  kernel?: string;
}

export interface Part {
  question: string;
  answers: readonly string[];
  right: number;
  experiment: ExperimentInput;
  /** The one switch: its label, and what it changes. */
  flip: { label: string; changes: ExperimentInput };
  bug: Side;
  fix: Side;
  formula: string;
  /** The titles of the charts to show. */
  charts?: RegExp;
  /** Its words send the reader to the chart, so that opens however small the screen. */
  needsCharts?: boolean;
  aid?: "converter" | "spinner";
}

export interface Lesson {
  title: string;
  parts: readonly Part[];
}

/** Where bodies act on one another, figures come from this many at most, so that they are there at once. */
const FIGURE_BODIES = 400;

export function experimentOf({ experiment, flip: { changes } }: Part, fixed: boolean): Experiment {
  const base: ExperimentInput = { stepping: "variable", displays: ["30", "144"], seconds: 6, ...experiment };
  const view = { layout: "overlaid", ghost: false, ...experiment.view } as const;
  return parseExperiment(
    fixed ? { ...base, ...changes, params: { ...base.params, ...changes.params }, view } : { ...base, view },
  );
}

export function runSide(part: Part, fixed: boolean): Promise<Run> {
  const experiment = experimentOf(part, fixed);
  const most = getScene(experiment).physics.coupled ? FIGURE_BODIES : Infinity;
  return runExperiment({ ...experiment, bodies: Math.min(experiment.bodies, most) });
}

/** A body that starts at 0, after some frames of an update. `time` is at the frame's end. */
export function bodyAfter(
  frames: number,
  fps: number,
  speed: number,
  update: (body: Body, dt: number, time: number) => void,
): Body {
  const body = { x: 0, speed };
  for (let frame = 1; frame <= frames; frame++) update(body, 1 / fps, frame / fps);
  return body;
}

/** The values of one series of the first chart whose title matches. */
export function seriesIn({ charts }: Run, title: RegExp, index: number): number[] {
  return (
    charts.find((chart) => title.test(chart.title))?.series[index].values.filter((value) => value !== null) ??
    []
  );
}
