import { getScene, SMOOTHINGS, type Smoothing } from "../../sim/index.ts";
import type { Stepping } from "../../time/index.ts";
import type { Verdict } from "../comparison/index.ts";
import { type Experiment, STEPPINGS } from "../experiment/index.ts";
import { runExperiment, type StressOptions } from "./stress.ts";

export interface MatrixCell {
  stepping: Stepping;
  smoothing: Smoothing;
  verdict: Verdict;
  spread: number;
}

/** Every stepping with every smoothing, whatever the lanes' own and on our clock. A scene that smooths nothing runs once a stepping. */
export async function runMatrix(
  experiment: Experiment,
  { onProgress }: StressOptions = {},
): Promise<MatrixCell[]> {
  const displays = experiment.displays.map(({ stepping: _a, smoothing: _b, engine: _c, ...lane }) => lane);
  const cells: MatrixCell[] = [];
  for (const stepping of STEPPINGS) {
    for (const smoothing of SMOOTHINGS) {
      const progress = (done: number): void | Promise<void> =>
        onProgress?.((cells.length + done) / (STEPPINGS.length * SMOOTHINGS.length));
      const same = getScene(experiment).physics.smoothings
        ? undefined
        : cells.find((cell) => cell.stepping === stepping);
      const { verdict, spread } =
        same ??
        (
          await runExperiment(
            { ...experiment, recording: undefined, engine: undefined, stepping, smoothing, displays },
            { onProgress: progress },
          )
        ).report;
      cells.push({ stepping, smoothing, verdict, spread });
    }
  }
  return cells;
}
