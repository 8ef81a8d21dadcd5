import type { Ledger } from "../../time/index.ts";
import type { Verdict } from "../comparison/index.ts";
import { SCREEN } from "../displays/index.ts";
import { describeLane, type ExperimentData } from "../experiment/index.ts";
import { explain } from "../report/index.ts";
import type { RunView } from "../run/index.ts";
import { sum } from "../statistics.ts";
import { duration } from "../text/index.ts";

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
  /** The worst RMS distance between the same bodies in two lanes, as a fraction of the scene's size. */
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
  experiment: Omit<ExperimentData, "input">;
}

function notesOn({ experiment, lanes }: RunView): string[] {
  return experiment.displays.flatMap(({ display, frameMs }, index) => {
    if (!frameMs) return display === SCREEN ? ["There is no screen here, so it ran as a steady 60 Hz."] : [];
    const { frames } = lanes[index].pacer;
    const length = duration(sum(frameMs) / 1000);
    if (frames > frameMs.length)
      return [`${display} is ${length} long, shorter than the run, so it repeats from its start.`];
    return frames < frameMs.length ? [`${display} is ${length} long, and the run used only its start.`] : [];
  });
}

export function reportOn(run: RunView, notes: string[]): StressReport {
  const { input: _long, ...experiment } = run.experiment;
  const { spread, worstAt, partedAt, errors } = run.comparison.findings;
  const { verdict, finding, cause } = explain(run);
  const lanes = run.lanes.map(
    ({ index, steps, worlds, pacer: { frames, ledger, judder, timeLost } }): LaneReport => ({
      display: experiment.displays[index].display,
      label: describeLane(experiment.displays[index]),
      frames,
      steps,
      hash: worlds.world.bodies.hash(),
      ledger,
      timeLost,
      error: Number.isFinite(errors[index]) ? errors[index] : null,
      judder: Number(judder.toFixed(4)),
    }),
  );
  const displays = experiment.displays.map(({ frameMs: _long, ...lane }) => lane);
  notes.push(...notesOn(run), ...run.lanes[0].worlds.world.executor.notices);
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
