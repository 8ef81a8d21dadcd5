import type { Ledger } from "../../time/index.ts";
import { omit } from "../../util/objects.ts";
import type { Verdict } from "../comparison/index.ts";
import { type ExperimentData, nameLane } from "../experiment/index.ts";
import { type Dependency, explainVerdict } from "../report/index.ts";
import type { LaneView, RunView } from "../run/index.ts";
import { listRunNotes } from "./notes.ts";

/**
 * What one lane of a stress test did.
 *
 * @example
 * const { lanes } = await stress({ displays: ["60,hitch=1000@2", "144"] });
 * for (const { label, timeLost } of lanes) console.log(`${label} lost ${timeLost} s`);
 */
export interface LaneReport {
  /** The display as it was given, such as "60,jitter=2". */
  display: string;
  /** The display and any settings of its own, in words. */
  label: string;
  frames: number;
  steps: number;
  /** A hash of every body's final state. */
  hash: string;
  /** Where the wall time went, in seconds. */
  ledger: Ledger;
  /** The seconds that the clamp and the step cap discarded. This does not count as divergence. */
  timeLost: number;
  /** The largest RMS distance from the exact solution, as a fraction of the scene's size. `null` if it has none. */
  error: number | null;
  /** The RMS error in a frame's motion, as a fraction of that motion. 0 is perfectly smooth. */
  judder: number;
}

/**
 * The result of `stress`.
 *
 * @example
 * const report = await stress({ stepping: "variable", smoothing: "lerp", seconds: 2 });
 * if (report.verdict === "dependent") console.log(report.finding, report.cause);
 */
export interface StressReport {
  verdict: Verdict;
  /** What the result depends on, if the verdict is `dependent`. */
  dependsOn: Dependency | null;
  /** What `spread` measures: `position`, the fluid's `energy`, the cloth's `sag`, or a custom scene's field, such as `b.radius`. */
  measure: string;
  /** The largest difference between two lanes. For `position` it is the RMS distance between the same bodies, as a fraction of the scene's size. */
  spread: number;
  /** The game time of that largest spread, in seconds. */
  worstAt: number | null;
  /** The game time at which the lanes first diverged in any bit, in seconds. */
  partedAt: number | null;
  /** The verdict as a sentence. */
  finding: string;
  /** Its likely cause. */
  cause: string;
  lanes: LaneReport[];
  notes: string[];
  /** The settings that ran, without input or captured frame times. For a recording, they are the final settings. */
  experiment: Omit<ExperimentData, "input" | "recording">;
}

function buildLaneReport(
  { experiment, comparison }: RunView,
  { index, steps, worlds, pacer }: LaneView,
): LaneReport {
  const error = comparison.result.errors[index];
  return {
    display: experiment.displays[index].display,
    label: nameLane(experiment.displays, index),
    frames: pacer.frames,
    steps,
    hash: worlds.world.bodies.hash(),
    ledger: pacer.ledger,
    timeLost: pacer.timeLost,
    error: Number.isFinite(error) ? error : null,
    judder: Number(pacer.judder.toFixed(4)),
  };
}

export function buildReport(run: RunView, firstNotes: readonly string[], isRecording: boolean): StressReport {
  const { measure, spread, worstAt, divergedAt } = run.comparison.result;
  const { verdict, dependsOn = null, finding, cause } = explainVerdict(run);
  const lanes = run.lanes.map((lane) => buildLaneReport(run, lane));
  const notes = [...firstNotes];
  if (verdict === "identical" && lanes.some(({ hash }) => hash !== lanes[0].hash))
    notes.push("The lanes ended on different steps, which is why their hashes differ.");
  notes.push(...listRunNotes(run, isRecording));
  const experiment = {
    ...omit(run.experiment, ["input"]),
    displays: run.experiment.displays.map((lane) => omit(lane, ["frameMs"])),
    ...(isRecording && { seconds: Number(run.lanes[0].time.toFixed(9)) }),
  };
  return {
    verdict,
    dependsOn,
    measure,
    spread,
    worstAt,
    partedAt: divergedAt,
    finding,
    cause,
    lanes,
    notes,
    experiment,
  };
}
