// What the traced runs say about which line causes a fault.
import { median, sum } from "../../util/statistics.ts";
import type { Fault } from "../motion/faults.ts";
import { stepsOf } from "../motion/measure.ts";
import { BIRTHS, distance, indexAt, onsetOf, type Series } from "../motion/series.ts";
import { type Difference, near } from "../motion/suspects.ts";
import type { Run } from "../page/page-run.ts";
import type { SiteLog, SiteTrial } from "../page/recording.ts";
import type { Cause } from "../report/report.ts";
import type { Place } from "./scripts.ts";

export interface Clue {
  readonly site: number;
  readonly caller: number;
  /** From SHOWN up, the line was seen to move the thing. Below, it only behaves as the thing does. */
  readonly weight: number;
  readonly cause?: Cause;
}

export const SHOWN = 100;
/** From here up, it does what one of the causes predicts. */
export const FITS = 85;
/** And from here, it goes on working in frames of no length. */
export const RESTLESS = 70;

type PlaceOf = (site: number) => Place;

const changesOf = ({ before, after }: SiteLog): number[] => after.map((value, i) => value - before[i]);
const isSame = (a: Pick<SiteLog, "site" | "caller">, b: typeof a): boolean =>
  a.site === b.site && a.caller === b.caller;
const isBeside = (a: Place, b: Place, lines: number): boolean =>
  a.file === b.file && Math.abs(a.line - b.line) <= lines;

/** A line whose steps shrink by one factor is a lerp or friction. */
function causeOf(log: SiteLog | undefined): Cause {
  const [a, b, c] = log ? changesOf(log).slice(-3) : [];
  return b / a > 0 && b / a < 0.9999 && near(c / b, b / a, 1e-3) ? "per-frame-smoothing" : "dt-missing";
}

/** How far a series' family went in a trial, or NaN if some of it came or went, as when its drawing is held back. */
function motionIn(
  { kinds, tracks, lives }: Run,
  { kind, aspect, track }: Series,
  { from, to }: SiteTrial,
): number {
  const births = lives.filter(
    (life) => life.frame > from && life.frame <= to && kinds[life.kind].family === kind.family,
  ).length;
  if (aspect === BIRTHS) return births;
  const alike = tracks.filter((each) => kinds[each.kind].family === kind.family);
  const itself = alike.filter(({ serial }) => serial >= 0 && serial === track?.serial);
  const ways = (itself.length > 0 ? itself : alike).map(({ frames, rows }) => {
    const shown = rows.slice(indexAt(frames, from), indexAt(frames, to) + 1);
    if (aspect.name !== "presence" && shown.some((row) => row.at(-1) !== shown[0].at(-1))) return NaN;
    const values = shown.map((row) => row.slice(aspect.from, aspect.to));
    return sum(values.slice(1).map((value, i) => distance(value, values[i])));
  });
  return sum(ways);
}

/** From frames of no length, in which each line that went on working was let run alone. */
export function cluesFromTrials(run: Run, fault: Fault, placeOf: PlaceOf): Clue[] {
  const [nothing, ...trials] = run.trials;
  const logOf = (trial: SiteTrial): SiteLog | undefined => run.sites.find((log) => isSame(log, trial));
  const aspects = [...new Map(fault.toReversed().map(({ series }) => [series.aspect.from, series])).values()];
  const clues = aspects.flatMap((series) => {
    const stride = median(stepsOf(series).slice(1, 8)) || series.aspect.grain;
    const loose = motionIn(run, series, nothing);
    const weight = SHOWN + (series === fault[0].series ? 20 : 10);
    const found = trials.flatMap((trial): Clue | [] => {
      const [motion, frames] = [motionIn(run, series, trial), trial.to - trial.from];
      const usual = (loose * frames) / (nothing.to - nothing.from);
      if (trial.held)
        return loose > stride && motion < 0.45 * usual
          ? { ...trial, weight: SHOWN + trial.depth / 10, cause: "dt-missing" }
          : [];
      const moved = motion > 1.5 * usual + 0.3 * stride && (series.aspect !== BIRTHS || frames > 5);
      return moved
        ? { ...trial, weight: weight + Math.min(motion / stride / 100, 1), cause: causeOf(logOf(trial)) }
        : [];
    });
    // It moves with every step held, so its new value comes by way of another variable.
    const carriers =
      loose > stride
        ? run.sites.filter((log) => placeOf(log.site).role === "put" && log.times.length > 10)
        : [];
    for (const log of carriers) {
      const step = Math.abs(changesOf(log)[2]);
      if (step > 0.3 * stride && step < 1.5 * stride)
        found.push({ ...log, weight: SHOWN + 5, cause: causeOf({ ...log, after: log.after.slice(0, 8) }) });
    }
    return found;
  });

  const shown = clues.map(({ site, caller }) => placeOf(site % 2 || caller < 0 ? site : caller));
  const roundedUp = run.sites.filter(
    (log) =>
      placeOf(log.site).role === "rounding" &&
      changesOf(log).every((error) => Math.abs(error) > 0.9) &&
      shown.some((place) => isBeside(place, placeOf(log.site), 4)),
  );
  // What goes on working but moves nothing by itself is a speed, a counter or a roll.
  const others = trials
    .filter((trial) => !trial.held)
    .flatMap((trial): Clue | [] => {
      const log = logOf(trial);
      if (!log || (shown.length > 0 && !shown.some((place) => isBeside(place, placeOf(trial.site), 10))))
        return [];
      const counts = changesOf(log).every((step) => Math.abs(step) === 1);
      const together = log.since > 0 && Math.abs(log.since - onsetOf(fault[0].series)) < 0.1;
      const weight = (counts ? 45 : RESTLESS + (causeOf(log) === "dt-missing" ? 0 : 5)) + (together ? 8 : 0);
      return { ...trial, weight, cause: causeOf(log) };
    });
  const rolls = run.sites.filter(
    (log) => shown.length === 0 && placeOf(log.site).role === "roll" && log.times.length > 10,
  );
  return [
    ...clues,
    ...others,
    ...roundedUp.map((log): Clue => ({ ...log, weight: SHOWN + 30, cause: "rounding" })),
    ...rolls.map(
      (log): Clue => ({
        ...log,
        weight: fault[0].series.aspect === BIRTHS ? 95 : 65,
        cause: "per-frame-chance",
      }),
    ),
  ];
}

/** The sum of some values' sizes per second, over a site's first second and a half from a time. */
function paceFrom({ times }: SiteLog, values: readonly number[], from: number): number {
  const first = times.findIndex((time) => time >= from);
  const last = Math.max(indexAt(times, times[first] + 1.5), Math.min(first + 3, times.length - 1));
  return first < 0 || last - first < 2
    ? NaN
    : sum(values.slice(first + 1, last + 1).map(Math.abs)) / (times[last] - times[first]);
}

/** From whole runs on two displays: the lines whose own pace differs as the thing's does. */
export function cluesFromPace(
  base: Run,
  run: Run,
  series: Series,
  { ratio = NaN, rateRatio, grounds }: Difference,
  placeOf: PlaceOf,
): Clue[] {
  const onset = series.late ? series.born : onsetOf(series);
  const stride = median(stepsOf(series).slice(1, 30));
  const clues = base.sites.flatMap((log): Clue | [] => {
    const [other, { role }] = [run.sites.find((each) => isSame(each, log)), placeOf(log.site)];
    const clue = (weight: number, cause?: Cause): Clue => ({
      ...log,
      weight: weight + (Math.abs(log.times[0] - onset) < 0.1 ? 5 : 0),
      cause,
    });
    const once = log.times.length < 20 && Math.abs(log.times[0] - onset) < 0.1;
    if (once && grounds === "press" && (other?.times.length ?? 0) < log.times.length)
      return clue(role === "call" ? 55 : 60, "input-per-frame");
    if (!other || role === "call" || role === "roll") return [];
    const paces = (of: (each: SiteLog) => readonly number[]): number =>
      paceFrom(other, of(other), onset - 0.05) / paceFrom(log, of(log), onset - 0.05);
    const fits = (pace: number): boolean => near(pace, ratio, Math.min(0.08, Math.abs(ratio - 1) / 2));

    if (role === "rounding")
      return fits(paces(({ after }) => after)) && !fits(paces(({ before }) => before))
        ? clue(90, "rounding")
        : [];
    const [size, otherSize] = [log, other].map((each) => (role === "step" ? changesOf(each) : each.after)[0]);
    if (once && !near(rateRatio, 1, 0.2) && near(otherSize / size, 1 / rateRatio, 0.1))
      return clue(95, "impulse-times-dt");
    const waits = log.times.slice(1).map((time, i) => time - log.times[i]);
    const timesItself =
      role === "reset" || [1, 1000].some((unit) => near(changesOf(log)[2], unit * waits[1], 0.02));
    // One that runs in every frame on both displays is the loop's own.
    const waitsForSome =
      median(waits) > 1.5 / 60 || !near(other.times[5] - other.times[4], 1 / 60 / rateRatio, 0.3);
    if (role !== "step")
      return timesItself && waitsForSome && fits(paces(({ times }) => times.map(() => 1)))
        ? clue(FITS, "dropped-remainder")
        : [];
    if (!fits(paces(changesOf))) return [];
    const alike = near(median(changesOf(log).slice(0, 30).map(Math.abs)), stride, 0.35);
    return clue(alike ? 72 : 55, near(ratio, 1 / rateRatio) && median(waits) < 0.02 ? "dt-twice" : undefined);
  });
  // As in x = Math.floor(x + v * dt), where what is rounded is no step.
  const rounders = base.sites.map(({ site }) => placeOf(site)).filter(({ role }) => role === "rounding");
  return clues.map((clue) =>
    placeOf(clue.site).role === "step" && rounders.some((place) => isBeside(place, placeOf(clue.site), 0))
      ? { ...clue, weight: clue.weight + 15, cause: "rounding" }
      : clue,
  );
}
