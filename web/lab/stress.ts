import { SMOOTHINGS, type Smoothing } from "../sim/scene.ts";
import { SCENES } from "../sim/scenes/index.ts";
import { SAME_TIME } from "../sim/simulation.ts";
import type { Ledger, Stepping } from "../time/index.ts";
import { type Chart, comparisonCharts, frameChart } from "./charts.ts";
import type { Verdict } from "./comparison.ts";
import { SCREEN } from "./display-spec.ts";
import {
  describeLane,
  type Experiment,
  type ExperimentInput,
  parseExperiment,
  STEPPINGS,
} from "./experiment.ts";
import { explain } from "./explain.ts";
import { duration } from "./format.ts";
import { InputError } from "./input-error.ts";
import type { Lane } from "./lane.ts";
import { Rig } from "./rig.ts";

export interface LaneReport {
  display: string;
  /** The display and any strategy of its own, in words. */
  label: string;
  frames: number;
  steps: number;
  hash: string;
  ledger: Ledger;
  /** Seconds clamped or dropped. That is no divergence. */
  timeLost: number;
  /** The worst distance from the exact solution, measured like spread. `null` where there is none. */
  error: number | null;
  judder: number;
}

export interface StressReport {
  verdict: Verdict;
  /** The worst RMS distance between the same bodies in two lanes, as a share of the scene's size. */
  spread: number;
  /** The game times of that, and of the first checkpoint at which the lanes' bits differed. */
  worstAt: number | null;
  partedAt: number | null;
  /** The verdict in a sentence, and its likely cause. */
  finding: string;
  cause: string;
  lanes: LaneReport[];
  notes: string[];
  /** What ran, without its recorded input and captures' frames. */
  experiment: Omit<Experiment, "input">;
}

export interface StressOptions {
  /** Called with the share done, from 0 to 1. The run waits for a promise that it returns. */
  onProgress?: (done: number) => void | Promise<void>;
}

const CHECKPOINT_SECONDS = 0.1;
const FEWEST_CHECKPOINTS = 20;

/** Brings a lane to a checkpoint. Its last frame is cut to end with the run, so that fixed lanes take equal steps. */
function reach(lane: Lane, checkpoint: number, seconds: number): void {
  const { stepping, stepRate } = lane.clock;
  const end = stepping === "fixed" ? Math.floor((seconds + SAME_TIME) * stepRate) / stepRate : seconds;
  while (lane.progress.checkpoint <= checkpoint) {
    if (lane.progress.owed > 0) lane.work(Infinity);
    else if (lane.time < end - SAME_TIME) lane.beginFrame(end);
    else {
      const ahead = lane.comparison.timeOf(lane.progress.checkpoint) - lane.time;
      lane.report(ahead > SAME_TIME ? ahead : 0, 1 / stepRate, 1 / stepRate);
    }
  }
}

function notesOn({ experiment, lanes }: Rig): string[] {
  return experiment.displays.flatMap(({ display, frameMs }, index) => {
    if (!frameMs) return display === SCREEN ? ["There is no screen here, so it ran as a steady 60 Hz."] : [];
    const { frames } = lanes[index].progress;
    const length = duration(frameMs.reduce((sum, ms) => sum + ms, 0) / 1000);
    if (frames > frameMs.length)
      return [`${display} is ${length} long, shorter than the run, so it repeats from its start.`];
    return frames < frameMs.length ? [`${display} is ${length} long, and the run used only its start.`] : [];
  });
}

function reportOn(rig: Rig, notes: string[]): StressReport {
  const { input: _long, ...experiment } = rig.experiment;
  const { spread, worstAt, partedAt, errors } = rig.comparison.findings;
  const { verdict, finding, cause } = explain(rig);
  const lanes = rig.lanes.map(
    ({ index, world, clock: { ledger }, progress, judder, timeLost }): LaneReport => {
      // Only a frame of `per-frame` stepping cannot be cut short.
      world.step(progress.frame.stepSize, progress.owed, progress.span);
      return {
        display: experiment.displays[index].display,
        label: describeLane(experiment.displays[index]),
        frames: progress.frames,
        steps: world.steps,
        hash: world.bodies.hash(),
        ledger,
        timeLost,
        error: Number.isFinite(errors[index]) ? errors[index] : null,
        judder: Number(judder.toFixed(4)),
      };
    },
  );
  const displays = experiment.displays.map(({ frameMs: _long, ...lane }) => lane);
  notes.push(...notesOn(rig), ...rig.lanes[0].world.notices);
  return {
    verdict,
    spread,
    worstAt,
    partedAt,
    finding,
    cause,
    lanes,
    notes,
    experiment: { ...experiment, displays },
  };
}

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
  const rig = await Rig.create({ ...given, displays }, { interval: seconds / checkpoints, keeps: "all" });
  try {
    for (let checkpoint = 0; checkpoint <= checkpoints; checkpoint++) {
      for (const lane of rig.lanes) reach(lane, checkpoint, seconds);
      await onProgress?.(checkpoint / checkpoints);
    }
    const charts = [...comparisonCharts(rig), ...rig.lanes.map(({ index }) => frameChart(rig, index))];
    return { report: reportOn(rig, notes), charts };
  } finally {
    rig.dispose();
  }
}

/** Runs one scene on several displays, and says whether they agree. Bad input is an error that names the cause. */
export async function stress(
  experiment: ExperimentInput = {},
  options: StressOptions = {},
): Promise<StressReport> {
  return (await runExperiment(parseExperiment(experiment), options)).report;
}

export interface MatrixCell {
  stepping: Stepping;
  smoothing: Smoothing;
  verdict: Verdict;
  spread: number;
}

/** Every stepping with every smoothing, whatever the lanes' own. A scene that smooths nothing runs once a stepping. */
export async function runMatrix(
  experiment: Experiment,
  { onProgress }: StressOptions = {},
): Promise<MatrixCell[]> {
  const displays = experiment.displays.map(({ stepping: _a, smoothing: _b, ...lane }) => lane);
  const cells: MatrixCell[] = [];
  for (const stepping of STEPPINGS) {
    for (const smoothing of SMOOTHINGS) {
      const progress = (done: number): void | Promise<void> =>
        onProgress?.((cells.length + done) / (STEPPINGS.length * SMOOTHINGS.length));
      const same = SCENES[experiment.scene].smoothed
        ? undefined
        : cells.find((cell) => cell.stepping === stepping);
      const { verdict, spread } =
        same ??
        (await runExperiment({ ...experiment, stepping, smoothing, displays }, { onProgress: progress }))
          .report;
      cells.push({ stepping, smoothing, verdict, spread });
    }
  }
  return cells;
}
