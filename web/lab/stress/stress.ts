import { SCREEN } from "../displays/index.ts";
import { type Experiment, type ExperimentInput, parseExperiment } from "../experiment/index.ts";
import { type Chart, comparisonCharts, frameChart } from "../report/index.ts";
import { Log, Run } from "../run/index.ts";
import { InputError } from "../text/index.ts";
import { reportOn, type StressReport } from "./report.ts";

export interface StressOptions {
  /** Called with the fraction done, from 0 to 1. The run waits for a promise that it returns. */
  onProgress?: (done: number) => void | Promise<void>;
}

const CHECKPOINT_SECONDS = 0.1;
const FEWEST_CHECKPOINTS = 20;

/** Runs a checked experiment to its end. */
export async function runExperiment(
  given: Experiment,
  { onProgress }: StressOptions = {},
): Promise<{ report: StressReport; charts: Chart[] }> {
  const { seconds, timeScale } = given;
  if (timeScale < 0.01)
    throw new InputError(`At a timeScale of ${timeScale} the run would not end. It must be at least 0.01.`);
  const notes: string[] = [];
  const displays = [...given.displays];
  if (displays.length === 1) {
    const [{ frameMs: _own, ...lane }] = displays;
    const display = ["60", SCREEN].includes(lane.display) ? "144" : "60";
    displays.push({ ...lane, display });
    notes.push(`One display has nothing to disagree with, so a steady ${display} Hz was added.`);
  }

  const checkpoints = Math.max(FEWEST_CHECKPOINTS, Math.ceil(seconds / CHECKPOINT_SECONDS - 1e-6));
  const experiment = { ...given, displays };
  const run = await Run.create(experiment, new Log(experiment), {
    interval: seconds / checkpoints,
    keeps: "all",
    last: checkpoints,
  });
  try {
    for (let checkpoint = 0; checkpoint <= checkpoints; checkpoint++) {
      run.advancePast(checkpoint, seconds);
      await onProgress?.(checkpoint / checkpoints);
    }
    // Only a frame of `per-frame` stepping cannot be cut short.
    for (const lane of run.lanes) lane.takeSteps(lane.pacer.owed);
    const charts = [...comparisonCharts(run), ...run.lanes.map(({ index }) => frameChart(run, index))];
    return { report: reportOn(run, notes), charts };
  } finally {
    run.dispose();
  }
}

/** Runs one scene on several displays, and says whether they agree. Bad input is an error that names the cause. */
export async function stress(
  experiment: ExperimentInput = {},
  options: StressOptions = {},
): Promise<StressReport> {
  return (await runExperiment(parseExperiment(experiment), options)).report;
}
