import { SCREEN } from "../../displays/index.ts";
import { finish } from "../../sim/index.ts";
import { omit } from "../../util/objects.ts";
import { SettingError } from "../../util/text/index.ts";
import { CHECKPOINT_SECONDS } from "../comparison/index.ts";
import {
  type Experiment,
  type ExperimentInput,
  type LaneSpec,
  type LiveSettings,
  loadExperiment,
  type Recording,
} from "../experiment/index.ts";
import { buildComparisonCharts, buildFrameChart, type Chart, WHOLE_RUN } from "../report/index.ts";
import { Log, Run, type RunOptions } from "../run/index.ts";
import { describeRecording } from "./notes.ts";
import { buildReport, type StressReport } from "./report.ts";

/**
 * @example
 * await stress({ bodies: 1_000_000 }, { onProgress: (done) => console.log(`${Math.round(100 * done)}%`) });
 */
export interface StressOptions {
  /** Called with the fraction done, from 0 to 1. If it returns a promise, the run waits for that. */
  onProgress?: (done: number) => void | Promise<void>;
}

/** A short run gets closer checkpoints, so that a brief divergence does not fall between them. */
const MIN_CHECKPOINTS = 20;
/** Keeps a length that is a whole number of checkpoints from gaining one by rounding. */
const CHECKPOINT_EPSILON = 1e-6;
/** The number of frames grows as 1 / timeScale, so below this a run would take too long, and at 0 it would never end. */
const MIN_TIME_SCALE = 0.01;
/** While a recording is replayed, progress is reported after this much of its wall time. */
const PROGRESS_INTERVAL_MS = 100;

/** A companion is a steady display that is added so that a single lane has something to be compared with. */
function createCompanion(lane: LaneSpec): LaneSpec {
  const isAlready60 = ["60", SCREEN].includes(lane.display);
  return { ...omit(lane, ["frameMs"]), display: isAlready60 ? "144" : "60" };
}

/** Adds a companion wherever the log's settings have a single lane, and returns all that it added. */
function addCompanions(log: Log): Set<LaneSpec> {
  const companions = new Set<LaneSpec>();
  function withCompanion(settings: LiveSettings): LiveSettings {
    if (settings.displays.length > 1) return settings;
    const companion = createCompanion(settings.displays[0]);
    companions.add(companion);
    return { ...settings, displays: [...settings.displays, companion] };
  }
  log.initialSettings = withCompanion(log.initialSettings);
  for (const [index, event] of log.events.entries())
    if ("settings" in event) log.events[index] = { ...event, settings: withCompanion(event.settings) };
  return companions;
}

/** Runs every lane to the same game time, and yields the fraction done. */
function* runForSeconds(run: Run, lastCheckpoint: number): Generator<number> {
  for (let checkpoint = 0; checkpoint <= lastCheckpoint; checkpoint++) {
    finish(run.advancePast(checkpoint, run.experiment.seconds));
    yield checkpoint / lastCheckpoint;
  }
  // A `per-frame` step cannot be shortened to end on time, so it may still be pending.
  for (const lane of run.lanes) finish(lane.takeSteps(lane.pacer.pendingSteps));
}

/** Runs every lane to the same wall time, as the page does, and yields the fraction done. */
function* replayRecording(run: Run, { at, endMs }: Recording): Generator<number> {
  const end = at ?? { ms: endMs };
  for (let ms = PROGRESS_INTERVAL_MS; ms < end.ms; ms += PROGRESS_INTERVAL_MS) {
    finish(run.advanceTo({ ms }));
    yield ms / end.ms;
  }
  finish(run.advanceTo(end));
  yield 1;
}

/** Runs a validated experiment to its end. */
export async function runExperiment(
  experiment: Experiment,
  { onProgress }: StressOptions = {},
): Promise<{ report: StressReport; charts: Chart[] }> {
  const { seconds, timeScale, recording } = experiment;
  if (!recording && timeScale < MIN_TIME_SCALE) {
    const problem = `must be at least ${MIN_TIME_SCALE} in a stress test, not ${timeScale}, or the run would not end.`;
    throw new SettingError(["timeScale"], '"timeScale"', problem);
  }
  const log = new Log(experiment);
  const companions = addCompanions(log);
  const isCompanion = (lane: LaneSpec): boolean => companions.has(lane);
  const lastCheckpoint = Math.max(
    MIN_CHECKPOINTS,
    Math.ceil(seconds / CHECKPOINT_SECONDS - CHECKPOINT_EPSILON),
  );
  const options: RunOptions = recording
    ? { interval: CHECKPOINT_SECONDS, usesLoggedScreen: true, isCompanion }
    : { interval: seconds / lastCheckpoint, lastCheckpoint };
  const run = await Run.create({ ...experiment, ...log.initialSettings }, log, options);
  try {
    for (const done of recording ? replayRecording(run, recording) : runForSeconds(run, lastCheckpoint))
      await onProgress?.(done);
    const notes: string[] = [];
    const companion = run.experiment.displays.find(isCompanion);
    if (companion)
      notes.push(`A comparison needs two displays, so a steady ${companion.display} fps was added.`);
    if (recording) notes.push(describeRecording(recording, run));
    const frameCharts = run.lanes.map(({ index }) => buildFrameChart(run, index, WHOLE_RUN));
    return {
      report: buildReport(run, notes, !!recording),
      charts: [...buildComparisonCharts(run, WHOLE_RUN), ...frameCharts],
    };
  } finally {
    run.dispose();
  }
}

/**
 * Runs one scene at several frame rates, and reports whether the results agree. It rejects with a `RangeError`
 * that names the cause if the experiment is not valid.
 *
 * @example
 * const report = await stress({ scene: "springs", stepping: "variable", displays: [30, 144], seconds: 2 });
 * console.log(report.verdict, report.finding);
 */
export async function stress(
  experiment: ExperimentInput = {},
  options: StressOptions = {},
): Promise<StressReport> {
  const { report } = await runExperiment(await loadExperiment(experiment), options);
  return report;
}
