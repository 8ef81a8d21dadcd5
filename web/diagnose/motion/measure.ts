// Two runs of one series: whether they part, and how much faster one goes than the other.
import { median } from "../../util/statistics.ts";
import { distance, indexAt, type Series } from "./series.ts";

/** Lateness may grow by this share of the time that a thing has been moving. */
export const DRIFT = 0.04;
/** An engine that averages dt gains or loses about this much when the rate changes. */
const LEAST_SLACK = 0.06;
const WINDOWS = [2, 0.7, 0.25, Infinity];
const SEGMENTS = 6;

export const slackFor = (frame: number): number => Math.max(2.5 * frame, LEAST_SLACK);

/** How far each change went. A jump, as at a wrap or a respawn, counts as the change beside it. */
export function stepsOf({ values, aspect }: Series): number[] {
  const steps = values.map((value, i) => (i > 0 ? distance(value, values[i - 1]) : NaN));
  return steps.map((step, i) => {
    const beside = Math.max(steps[i - 1] || 0, steps[i + 1] || 0);
    return i === 0 ? 0 : beside > 0 && step > 4 * beside && aspect.name !== "births" ? beside : step;
  });
}

/**
 * When `other` first has a value that `base` has at no time near it, and is further from it than one
 * frame could carry it. `frames` are the times at which it could be seen, and `frame` is their usual length.
 */
export function partingOf(
  base: Series,
  other: Series,
  frames: readonly number[],
  frame: number,
): number | undefined {
  const { times, values } = base;
  const steps = stepsOf(base);
  const range = Math.max(...values[0].map((_, axis) => rangeOf(values, axis)));
  const margin = base.aspect.grain + 0.01 * range;
  const onset = Math.min(times[1] ?? Infinity, other.times[1] ?? Infinity);
  let [speed, reached] = [0, 2];
  for (const at of frames) {
    const time = at - other.born;
    const slack = slackFor(frame) + DRIFT * (time - onset);
    if (time < onset) continue;
    if (at > other.until || time + slack > base.until - base.born) break;
    const value = other.values[indexAt(other.times, time + 1e-9)];
    const [first, last] = [indexAt(times, time - slack), indexAt(times, time + slack)];
    for (; reached <= last; reached++) {
      const span = times[reached] - times[reached - 2];
      if (span < 0.09)
        speed = Math.max(speed, Math.min(steps[reached], steps[reached - 1]) / Math.max(span / 2, 1 / 60));
    }
    if (distance(value, values[indexAt(times, time)]) <= margin + 1.25 * frame * speed) continue;
    const outside = value.some((each, axis) => {
      let [least, most] = [Infinity, -Infinity];
      for (let i = first; i <= last; i++)
        [least, most] = [Math.min(least, values[i][axis]), Math.max(most, values[i][axis])];
      return each < least - margin || each > most + margin;
    });
    if (outside) return Math.min(base.born, other.born) + time;
  }
  return undefined;
}

export function rangeOf(values: Series["values"], axis: number): number {
  let [least, most] = [Infinity, -Infinity];
  for (const value of values) [least, most] = [Math.min(least, value[axis]), Math.max(most, value[axis])];
  return most - least;
}

/** The way that it has come by each change, from its first. */
function odometerOf(series: Series): { times: readonly number[]; ways: number[] } {
  let way = 0;
  const ways = stepsOf(series)
    .slice(1)
    .map((step, i) => {
      way += i > 0 ? step : 0;
      return way;
    });
  return { times: series.times.slice(1), ways };
}

function timeFor({ times, ways }: ReturnType<typeof odometerOf>, way: number): number {
  const i = Math.min(indexAt(ways, way), ways.length - 2);
  return times[i] + ((way - ways[i]) / (ways[i + 1] - ways[i])) * (times[i + 1] - times[i]);
}

export interface Pace {
  /** The time that `base` takes over a stretch of the way, over the time that `other` takes. */
  readonly ratio: number;
  /** How long that stretch lasts in `other`, and how many changes it has in the run with fewer. */
  readonly seconds: number;
  readonly changes: number;
}

/** The stretch of time that lays one on the other, if a single one does for most of the way. */
export function paceOf(base: Series, other: Series): Pace | undefined {
  const both = [base, other].map(odometerOf);
  if (both.some(({ ways }) => ways.length < 3)) return undefined;
  for (const window of WINDOWS) {
    const [own, theirs] = both;
    const way = Math.min(own.ways[indexAt(own.times, own.times[0] + window)], theirs.ways.at(-1) as number);
    const changes = Math.min(...both.map(({ ways }) => indexAt(ways, way * (1 + 1e-9))));
    if (changes < 2 || way < 3 * base.aspect.grain) continue;
    const count = Math.min(SEGMENTS, changes);
    // A motion that dies away spends any time at all on the last of its way.
    const marks = Array.from(
      { length: count + 1 },
      (_, i) => ((changes > 2 * SEGMENTS ? 0.95 : 1) * way * i) / count,
    );
    const [spans, otherSpans] = both.map((odometer) =>
      marks.slice(1).map((mark, i) => timeFor(odometer, mark) - timeFor(odometer, marks[i])),
    );
    const ratios = spans.map((span, i) => span / otherSpans[i]);
    const usual = median(ratios);
    const agreeing = [...ratios.keys()].filter((i) => Math.abs(ratios[i] / usual - 1) < 0.07);
    if (agreeing.length < Math.max(0.65 * count, 2)) continue;
    const [taken, seconds] = [spans, otherSpans].map((each) =>
      agreeing.reduce((total, i) => total + each[i], 0),
    );
    return { ratio: taken / seconds, seconds, changes };
  }
  return undefined;
}

/** How far it goes between two times of the run. */
export function wayBetween(series: Series, from: number, to: number): number {
  const { born, times } = series;
  return stepsOf(series).reduce(
    (way, step, i) => (born + times[i] >= from && born + times[i] <= to ? way + step : way),
    0,
  );
}
