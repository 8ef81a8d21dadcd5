import { getScene, SMOOTHINGS, type Smoothing } from "../../sim/index.ts";
import type { Stepping } from "../../time/index.ts";
import { omit } from "../../util/objects.ts";
import type { Verdict } from "../comparison/index.ts";
import { type Experiment, STEPPINGS } from "../experiment/index.ts";
import { runExperiment, type StressOptions } from "./stress.ts";

export interface MatrixCell {
  stepping: Stepping;
  smoothing: Smoothing;
  verdict: Verdict;
  spread: number;
}

/** Runs an experiment under every combination of stepping and smoothing, in place of its own and of any engine. */
export async function runMatrix(
  experiment: Experiment,
  { onProgress }: StressOptions = {},
): Promise<MatrixCell[]> {
  const displays = experiment.displays.map((lane) => omit(lane, ["stepping", "smoothing", "engine"]));
  const base = { ...experiment, recording: undefined, engine: undefined, displays };
  const usesSmoothing = !!getScene(experiment).physics.smoothings;
  const cells: MatrixCell[] = [];
  const options: StressOptions = {
    onProgress: (done) => onProgress?.((cells.length + done) / (STEPPINGS.length * SMOOTHINGS.length)),
  };
  for (const stepping of STEPPINGS) {
    for (const smoothing of SMOOTHINGS) {
      // In a scene with no smoothing, one run answers for the whole row.
      const known = usesSmoothing ? undefined : cells.find((cell) => cell.stepping === stepping);
      const result = known ?? (await runExperiment({ ...base, stepping, smoothing }, options)).report;
      cells.push({ stepping, smoothing, verdict: result.verdict, spread: result.spread });
    }
  }
  return cells;
}
