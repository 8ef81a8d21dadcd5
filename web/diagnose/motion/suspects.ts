// Which things part between the displays, and on what grounds that is a fault of their own.
import { median } from "../../util/statistics.ts";
import type { Run } from "../page/page-run.ts";
import type { Kind } from "../page/recording.ts";
import { DRIFT, type Pace, paceOf, partingOf, rangeOf, slackFor, wayBetween } from "./measure.ts";
import { BIRTHS, indexAt, isNoise, onsetOf, type Series, seriesOf, stillIn } from "./series.ts";

/**
 * "rate": its speed is in step with the frame rate, or against it. "steady": it has another speed from
 * its first move. "press": an input does something else to it. "hitch": it parts at a long frame.
 * "unsure": it parts, which any game may do once a frame's timing has decided a collision.
 */
export type Grounds = "rate" | "steady" | "press" | "hitch" | "unsure";

export interface Difference {
  readonly run: Run;
  readonly series: Series;
  readonly partsAt: number | undefined;
  readonly ratio: number | undefined;
  readonly grounds: Grounds | undefined;
  /** This display's frames over those at 60 Hz, while the ratio was measured. */
  readonly rateRatio: number;
}

export interface Suspect {
  readonly series: Series;
  /** For each display on which the thing was found. */
  readonly differences: readonly Difference[];
  readonly grounds: Grounds;
  readonly partsAt: number;
  /** It is one of many that come and go, so the probe may have mixed it up with another. */
  readonly crowded: boolean;
  /** Frames of no length change it too. */
  readonly counted?: boolean;
}

const STRENGTH: Grounds[] = ["rate", "steady", "press", "hitch", "unsure"];
const HITCH = 0.09;

export const near = (ratio: number, expected: number, within = 0.06): boolean =>
  Math.abs(ratio / expected - 1) < within;

const usualFrame = ({ frames }: Run): number => median(frames.map((at, i) => at - (frames[i - 1] ?? 0)));

export function moves({ values, aspect }: Series): boolean {
  return values[0].some((_, axis) => rangeOf(values, axis) > aspect.grain);
}

/** Births by chance are never quite as many in two runs. */
function isBeyondLuck({ aspect, times }: Series, { ratio, changes }: Pace): boolean {
  if (aspect !== BIRTHS) return changes >= 3;
  const waits = times.slice(2).map((time, i) => time - times[i + 1]);
  const regular = waits.filter((wait) => near(wait, median(waits), 0.2)).length > 0.8 * waits.length;
  return changes >= 4 && (regular || Math.abs(Math.log(ratio)) > 4 / Math.sqrt(changes));
}

/** Two things that appear and head different ways are two things. */
function setOffAlike(base: Series, other: Series): boolean {
  if (!base.late || base.aspect.name !== "position" || base.aspect.from > 0) return true;
  const [a, b] = [base, other].map(
    ({ values }) => values.find(([x, y]) => Math.hypot(x, y) > 12) ?? values[values.length - 1],
  );
  return a[0] * b[0] + a[1] * b[1] > 0.9 * Math.hypot(...a) * Math.hypot(...b);
}

function differenceOf(
  base: Series,
  series: Series,
  run: Run,
  frame: number,
  presses: readonly number[],
): Difference {
  const partsAt = partingOf(base, series, run.frames, frame);
  const pace = setOffAlike(base, series) ? paceOf(base, series) : undefined;
  const onset = onsetOf(series);
  const [first, last] = [onset, onset + (pace?.seconds ?? 1)].map((time) => indexAt(run.frames, time + 1e-9));
  const rateRatio =
    (last - first) / (run.frames[last] - run.frames[first]) / 60 || 1 / (60 * usualFrame(run));
  const found = { run, series, partsAt, ratio: pace?.ratio, rateRatio };
  if (partsAt === undefined) return { ...found, grounds: undefined };

  const together = Math.abs(onset - onsetOf(base)) < slackFor(frame) + 3 * DRIFT * (onset - series.born);
  if (pace && !near(pace.ratio, 1, DRIFT)) {
    if (near(pace.ratio, rateRatio) || near(pace.ratio, 1 / rateRatio)) return { ...found, grounds: "rate" };
    if ((together || base.late || base.aspect === BIRTHS) && isBeyondLuck(base, pace))
      return { ...found, grounds: "steady" };
  }
  const press = presses.findLast((at) => at <= partsAt && at > partsAt - 0.3);
  if (press !== undefined && !base.late) {
    const [before, own, theirs] = [
      wayBetween(base, press - 0.2, press - 1e-3),
      ...[base, series].map((each) => wayBetween(each, press, press + 0.3)),
    ];
    if (before === 0 && !near(theirs, own, 0.4)) return { ...found, grounds: "press" };
  }
  const at = indexAt(run.frames, partsAt + 1e-9);
  const hitched = run.frames
    .slice(Math.max(at - 3, 1), at + 1)
    .some((end) => end - run.frames[run.frames.indexOf(end) - 1] > Math.max(HITCH, 3 * frame));
  return { ...found, grounds: hitched ? "hitch" : "unsure" };
}

/** Every series that moves in any of the runs, with how it differs from the first. */
export function compare(
  [base, ...others]: readonly Run[],
  counts: (kind: Kind) => boolean,
  presses: readonly number[],
): { moving: Series[]; suspects: Suspect[] } {
  const [own, ...theirs] = [base, ...others].map((run) => seriesOf(run, counts));
  const frames = others.map((run) => Math.max(usualFrame(run), 1 / 60));
  const moving = new Map([...theirs, own].flatMap((all) => [...all].filter(([, series]) => moves(series))));
  const judged = [...moving].flatMap(([id, any]) => {
    const series = own.get(id) ?? stillIn(base, any);
    if (!series || isNoise(series, 1 / 60)) return [];
    const differences = others.flatMap((run, i) => {
      const other = theirs[i].get(id) ?? stillIn(run, series);
      return other ? differenceOf(series, other, run, frames[i], presses) : [];
    });
    return { series, differences };
  });

  const kinOf = ({ kind, aspect }: Series): string => `${kind.key} ${aspect.from}`;
  const kinds = new Map<string, Difference[][]>();
  for (const { series, differences } of judged)
    if (series.late) kinds.set(kinOf(series), [...(kinds.get(kinOf(series)) ?? []), differences]);

  /** Things that were paired by their order may be strangers. So one must be plainly the same, or most of its kind agree. */
  function isBorneOut(series: Series, { run, ratio = NaN, grounds, series: other }: Difference): boolean {
    if (!series.late || grounds === "hitch") return true;
    const kin =
      kinds.get(kinOf(series))?.flatMap((differences) => differences.filter((each) => each.run === run)) ??
      [];
    const agreeing = kin.filter((each) => near(each.ratio ?? NaN, ratio, 0.08)).length;
    const sameBirth = Math.abs(other.born - series.born) < slackFor(usualFrame(run));
    const lasting = Math.min(series.until - series.born, other.until - other.born) > 0.6;
    // Sparks of random speed agree by luck on a ratio near 1.
    const crowd = agreeing >= 3 && !near(ratio, 1, 0.15);
    return agreeing >= kin.length / 2 && (crowd || (lasting && (sameBirth || grounds === "rate")));
  }

  const comings = new Map<string, number>();
  for (const { family } of base.lives.map(({ kind }) => base.kinds[kind]))
    comings.set(family, (comings.get(family) ?? 0) + 1);

  const suspects = judged.flatMap(({ series, differences: all }): Suspect | [] => {
    const differences = all.map(
      (each): Difference =>
        !each.grounds || isBorneOut(series, each) ? each : { ...each, grounds: "unsure" },
    );
    const grounds = STRENGTH.find((strength) => differences.some((each) => each.grounds === strength));
    const partsAt = Math.min(...differences.map((each) => each.partsAt ?? Infinity));
    const crowded = (comings.get(series.kind.family) ?? 0) > (series.track && series.late ? 2 : 12);
    return grounds ? { series, differences, grounds, partsAt, crowded } : [];
  });
  return {
    moving: judged.map(({ series }) => series),
    suspects: suspects.sort((a, b) => a.partsAt - b.partsAt),
  };
}

/** The display on which it is furthest out. */
export function worstOf({ differences }: Suspect): Difference {
  const badness = ({ ratio = 1, rateRatio, grounds }: Difference): number =>
    grounds === undefined
      ? -1
      : (grounds === "unsure" ? 0 : 1 + Math.abs(Math.log(ratio))) + 0.01 * Math.abs(Math.log(rateRatio));
  return differences.reduce((a, b) => (badness(b) > badness(a) ? b : a));
}
