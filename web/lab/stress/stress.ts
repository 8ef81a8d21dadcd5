import { SCREEN } from "../../displays/index.ts";
import { InputError } from "../../util/text/index.ts";
import { CHECKPOINT_SECONDS } from "../comparison/index.ts";
import {
  type Experiment,
  type ExperimentInput,
  type LaneSpec,
  type LiveSettings,
  loadExperiment,
  type Recording,
} from "../experiment/index.ts";
import { buildComparisonCharts, buildFrameChart, type Chart } from "../report/index.ts";
import { Log, Run } from "../run/index.ts";
import { describeRecording, reportOn, type StressReport } from "./report.ts";

export interface StressOptions {
  /** Called with the fraction done, from 0 to 1. The run waits for a promise that it returns. */
  onProgress?: (done: number) => void | Promise<void>;
}

const FEWEST_CHECKPOINTS = 20;

/** A steady display for a lone lane to be compared with. */
function companionOf({ frameMs: _own, ...lane }: LaneSpec): LaneSpec {
  return { ...lane, display: ["60", SCREEN].includes(lane.display) ? "144" : "60" };
}

/** Gives a companion to every course of the log that has only one lane. */
function addCompanions(log: Log): Set<LaneSpec> {
  const companions = new Set<LaneSpec>();
  function accompanied(course: LiveSettings): LiveSettings {
    if (course.displays.length > 1) return course;
    const companion = companionOf(course.displays[0]);
    companions.add(companion);
    return { ...course, displays: [...course.displays, companion] };
  }
  log.start = accompanied(log.start);
  for (const [index, event] of log.events.entries())
    if ("course" in event) log.events[index] = { ...event, course: accompanied(event.course) };
  return companions;
}

/** Each lane goes from checkpoint to checkpoint, and its last frame is cut to end with the others'. */
function* throughSeconds(run: Run, last: number): Generator<number> {
  for (let checkpoint = 0; checkpoint <= last; checkpoint++) {
    run.advancePast(checkpoint, run.experiment.seconds);
    yield checkpoint / last;
  }
  // Only a frame of `per-frame` stepping cannot be cut short.
  for (const lane of run.lanes) lane.takeSteps(lane.pacer.pendingSteps);
}

/** The lanes go by wall time, as in the page, and end wherever they then stood. */
function* throughRecording(run: Run, { at, endMs }: Recording): Generator<number> {
  const end = at ?? { ms: endMs };
  for (let ms = 100; ms < end.ms; ms += 100) {
    while (run.advanceTo({ ms }, Infinity));
    yield ms / end.ms;
  }
  while (run.advanceTo(end, Infinity));
  yield 1;
}

/** Runs a checked experiment to its end. */
export async function runExperiment(
  experiment: Experiment,
  { onProgress }: StressOptions = {},
): Promise<{ report: StressReport; charts: Chart[] }> {
  const { seconds, timeScale, recording } = experiment;
  if (!recording && timeScale < 0.01)
    throw new InputError(`At a timeScale of ${timeScale} the run would not end. It must be at least 0.01.`);
  const log = new Log(experiment);
  const companions = addCompanions(log);
  const last = Math.max(FEWEST_CHECKPOINTS, Math.ceil(seconds / CHECKPOINT_SECONDS - 1e-6));
  const options = recording
    ? { interval: CHECKPOINT_SECONDS, live: true, isCompanion: (lane: LaneSpec) => companions.has(lane) }
    : { interval: seconds / last, last };
  const run = await Run.create({ ...experiment, ...log.start }, log, { ...options, retention: "all" });
  try {
    for (const done of recording ? throughRecording(run, recording) : throughSeconds(run, last))
      await onProgress?.(done);
    const added = run.experiment.displays.find((lane) => companions.has(lane));
    const notes = [
      added && `One display has nothing to disagree with, so a steady ${added.display} Hz was added.`,
      recording && describeRecording(recording, run),
    ].filter((note) => note !== undefined);
    const charts = [
      ...buildComparisonCharts(run),
      ...run.lanes.map(({ index }) => buildFrameChart(run, index)),
    ];
    return { report: reportOn(run, notes, !!recording), charts };
  } finally {
    run.dispose();
  }
}

/** Runs one scene on several displays, and says whether they agree. Bad input is an error that names the cause. */
export async function stress(
  experiment: ExperimentInput = {},
  options: StressOptions = {},
): Promise<StressReport> {
  return (await runExperiment(await loadExperiment(experiment), options)).report;
}
