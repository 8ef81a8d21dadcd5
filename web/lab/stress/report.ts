import { SCREEN } from "../../displays/index.ts";
import type { Ledger } from "../../time/index.ts";
import { omit } from "../../util/objects.ts";
import { sum } from "../../util/statistics.ts";
import { formatCount, formatDuration, formatPercent } from "../../util/text/index.ts";
import type { Verdict } from "../comparison/index.ts";
import { describeLane, type ExperimentData, isAfter, type Recording } from "../experiment/index.ts";
import { describeEngine, explainVerdict } from "../report/index.ts";
import type { RunView } from "../run/index.ts";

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
  /** What ran, without its recording, input and captures' frames. Of a recording, it has the settings at the end. */
  experiment: Omit<ExperimentData, "input" | "recording">;
}

export function describeRecording(
  { at, endMs, events }: Recording,
  { comparisonIndex: round, lanes }: RunView,
): string {
  const end = at ?? { ms: endMs };
  const played = events.filter((event) => !isAfter(event, end));
  const hitches = played.filter((event) => "hitchMs" in event).length;
  const contents = `${formatCount(played.length - hitches, "change")} of settings and ${formatCount(hitches, "hitch", "hitches")}`;
  const since = round > 0 ? " The settings shown, and the verdict, are those since the last change." : "";
  return `It replayed a recording, with ${contents}, to ${formatDuration(lanes[0].time)} of game time. The recording sets the length.${since}`;
}

function notesOn({ experiment, lanes }: RunView, recorded: boolean): string[] {
  return experiment.displays.flatMap(({ display, frameMs }, index) => {
    if (!frameMs)
      return display === SCREEN && !recorded ? ["There is no screen here, so it ran as a steady 60 Hz."] : [];
    const { frames } = lanes[index].pacer;
    const length = formatDuration(sum(frameMs) / 1000);
    if (frames > frameMs.length)
      return [`${display} is ${length} long, shorter than the run, so it repeats from its start.`];
    return frames < frameMs.length ? [`${display} is ${length} long, and the run used only its start.`] : [];
  });
}

/** Lanes are compared at equal game time, so the verdict is blind to this. */
function slowEngines({ experiment, lanes }: RunView): string[] {
  return lanes
    .filter(({ pacer }) => pacer.timing.engine && pacer.timeLost > 0.1 * pacer.ledger.wall)
    .map(
      ({ index, pacer }) =>
        `${describeLane(experiment.displays[index])} lost ${formatPercent(pacer.timeLost / pacer.ledger.wall)} of its time, so a player would see it run slow. The verdict is at equal game time, and leaves that out.`,
    );
}

export function reportOn(run: RunView, notes: string[], recorded: boolean): StressReport {
  const experiment = omit(run.experiment, ["input"]);
  const { spread, worstAt, divergedAt: partedAt, errors } = run.comparison.result;
  const { verdict, finding, cause } = explainVerdict(run);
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
  if (verdict === "identical" && lanes.some(({ hash }) => hash !== lanes[0].hash))
    notes.push("The lanes ended on different steps, which is why their hashes differ.");
  const engines = new Set(run.lanes.flatMap(({ pacer }) => pacer.timing.engine ?? []));
  notes.push(
    ...[...engines].map(describeEngine),
    ...slowEngines(run),
    ...new Set(notesOn(run, recorded)),
    ...run.lanes[0].worlds.world.executor.notices,
    ...(run.scene.explanation.warnings ?? []),
  );
  return {
    verdict,
    spread,
    worstAt,
    partedAt,
    finding,
    cause,
    lanes,
    notes,
    experiment: {
      ...experiment,
      displays,
      ...(recorded && { seconds: Number(run.lanes[0].time.toFixed(9)) }),
    },
  };
}
