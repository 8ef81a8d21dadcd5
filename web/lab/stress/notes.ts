// The notes under a stress report: facts about the run that its verdict does not show.
import { SCREEN } from "../../displays/index.ts";
import { sum } from "../../util/statistics.ts";
import { formatCount, formatDuration, formatPercent, joinSentences } from "../../util/text/index.ts";
import { isAfter, nameLane, type Recording } from "../experiment/index.ts";
import { describeEngine } from "../report/index.ts";
import type { RunView } from "../run/index.ts";

/** A player notices when a game runs about this much slower than real time. */
const NOTICEABLE_SLOWDOWN = 0.1;

export function describeRecording(
  { at, endMs, events }: Recording,
  { comparisonIndex, lanes }: RunView,
): string {
  const end = at ?? { ms: endMs };
  const played = events.filter((event) => !isAfter(event, end));
  const hitches = played.filter((event) => "hitchMs" in event).length;
  const contents = `${formatCount(played.length - hitches, "change")} of settings and ${formatCount(hitches, "hitch", "hitches")}`;
  return joinSentences([
    `This replayed a recording, with ${contents}, to ${formatDuration(lanes[0].time)} of game time.`,
    "The recording sets the length of the run.",
    comparisonIndex > 0 && "The settings shown, and the verdict, are those since the last change.",
  ]);
}

function listDisplayNotes({ experiment, lanes }: RunView, isRecording: boolean): string[] {
  return experiment.displays.flatMap(({ display, frameMs }, index) => {
    if (display === SCREEN && !frameMs && !isRecording)
      return `There is no real screen here, so the "${SCREEN}" lane ran at a steady 60 fps.`;
    if (!frameMs) return [];
    const { frames } = lanes[index].pacer;
    const length = formatDuration(sum(frameMs) / 1000);
    if (frames > frameMs.length)
      return `${display} is ${length} long, shorter than the run, so it repeats from its start.`;
    return frames < frameMs.length ? `${display} is ${length} long, and the run used only its start.` : [];
  });
}

/** Lanes are compared at equal game time, so the verdict cannot show that an engine runs slow. */
function listSlowEngines({ experiment, lanes }: RunView): string[] {
  return lanes
    .filter(({ pacer }) => pacer.timing.engine && pacer.timeLost > NOTICEABLE_SLOWDOWN * pacer.ledger.wall)
    .map(({ index, pacer }) => {
      const name = nameLane(experiment.displays, index);
      const lost = formatPercent(pacer.timeLost / pacer.ledger.wall);
      return `${name} lost ${lost} of its wall time, so a player would see it run slow. The verdict compares equal game time, and does not count that.`;
    });
}

export function listRunNotes(run: RunView, isRecording: boolean): string[] {
  const engines = new Set(run.lanes.flatMap(({ pacer }) => pacer.timing.engine ?? []));
  return [
    ...[...engines].map(describeEngine),
    ...listSlowEngines(run),
    ...new Set(listDisplayNotes(run, isRecording)),
    ...run.lanes[0].worlds.world.executor.notices,
    ...(run.scene.explanation.warnings ?? []),
  ];
}
