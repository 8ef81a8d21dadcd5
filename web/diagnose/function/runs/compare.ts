// The first look: every field, on every display, at equal times.
import type { Field, Reading } from "./fields.ts";
import { cutAt, type Frames } from "./frames.ts";
import { busyWait } from "./surroundings.ts";
import type { Setup } from "./trial.ts";
import { Trial } from "./trial.ts";

/** How far apart the displays put one field. */
export interface Gap {
  readonly field: Field;
  /** The range that it covers, which `spread` is a share of. */
  readonly scale: number;
  readonly spread: number;
  /** When it is widest, and its value then on each display. */
  readonly at: number;
  readonly values: readonly (number | undefined)[];
  /** When it is first past the tolerance. */
  readonly from: number;
  /** It is not finite somewhere, though it began so. */
  readonly broken: boolean;
  readonly moves: boolean;
  /** Its largest value, or 0 if it only holds whole numbers. */
  readonly size: number;
  /** For a random field: how many runs were made on each display, and what `values` are of them. */
  readonly seeds?: number;
  readonly measure?: "mean" | "standard deviation";
}

export interface Comparison {
  /** Worst first. */
  readonly gaps: Gap[];
  /** The calls of Math.random on each display, by the end. */
  readonly draws: number[];
  readonly times: readonly number[];
  readonly firstDisplay: readonly Reading[];
}

/** In a fast display's second frame and a slow one's first, for bugs that are over in a few frames. */
const FIRST_CHECKPOINT = 0.0073;

/**
 * Times all through the run, denser at its start, where a converging update shows its bug. Each is
 * a millisecond or two past a tenth of a second, which is a step's edge at every usual step rate. On
 * an edge a right accumulator may be one step either side by rounding alone, and shortly before one
 * a snapping clock may already have taken it.
 */
export function checkpointsOver(seconds: number, count: number): number[] {
  const times = Array.from({ length: count }, (_, i) => (seconds * (i + 1)) / count);
  while (times[0] > 0.1) times.unshift(times[0] * (count > 10 ? 0.6 : 0.3));
  const tenths = new Set(times.map((time) => Math.max(Math.round(10 * time), 1)));
  return [
    FIRST_CHECKPOINT,
    ...[...tenths].map((tenth) => tenth / 10 + 0.001 * (1 + ((Math.SQRT2 * tenth) % 1))),
  ];
}

/**
 * A state cannot always be copied, so each checkpoint has a run of its own, with the last frame cut
 * short. A large state has one run, which is cut at them all.
 */
function readingsOn(
  setup: Setup,
  frames: Frames,
  times: readonly number[],
  between?: () => void,
): { readings: Reading[]; draws: number } {
  const readings: Reading[] = [];
  let draws = 0;
  for (const group of setup.large ? [times] : times.map((time) => [time])) {
    const [trial, ends] = [new Trial(setup), cutAt(frames, group)];
    between?.();
    trial.play(ends, (i) => group.includes(ends[i]) && readings.push(trial.read()));
    draws = trial.draws;
  }
  return { readings, draws };
}

/** `readings` is by display, then by checkpoint. */
function gapIn(
  field: Field,
  { start, tolerance }: Setup,
  readings: readonly Reading[][],
  times: readonly number[],
): Gap | undefined {
  const first = start[field.index];
  let [least, most, whole, single, found] = [Infinity, -Infinity, true, true, false];
  const cover = (value: number | undefined): void => {
    if (value === undefined || !Number.isFinite(value)) return;
    least = Math.min(least, value);
    most = Math.max(most, value);
    whole &&= Number.isInteger(value);
    single &&= Math.fround(value) === value;
  };
  cover(first);
  for (const run of readings)
    for (const reading of run) {
      cover(reading[field.index]);
      found ||= reading[field.index] !== undefined;
    }
  if (!found) return undefined;

  // A field that barely moves is measured against its own rounding, or that rounding would look like a bug.
  const largest = Math.max(most, -least, 0);
  const scale = field.isLabel ? 1 : Math.max(most - least, (single && !whole ? 1e-3 : 1e-9) * largest);
  let [spread, worst, from, broken] = [0, times.length - 1, Infinity, false];
  for (let checkpoint = 0; checkpoint < times.length && !broken; checkpoint++) {
    let [low, high, count, finite] = [Infinity, -Infinity, 0, true];
    for (const run of readings) {
      const value = run[checkpoint][field.index];
      if (value === undefined) continue;
      low = Math.min(low, value);
      high = Math.max(high, value);
      finite &&= Number.isFinite(value);
      count++;
    }
    const meant =
      finite ||
      low === high ||
      (Number.isNaN(first) &&
        readings.every((run) => !(Math.abs(run[checkpoint][field.index] as number) >= 0)));
    // A field that only some displays have is wholly apart. A list's length speaks for its items.
    const partial = count > 0 && count < readings.length && !field.name.includes("[");
    broken = !meant;
    const apart = broken || partial ? 1 : high > low ? Math.min((high - low) / scale, 1) : 0;
    if (apart > tolerance) from = Math.min(from, times[checkpoint]);
    if (apart > spread || broken) [spread, worst] = [apart, checkpoint];
  }
  const values = readings.map((run) => run[worst][field.index]);
  const moves = most > least || (first === undefined && found);
  return { field, scale, spread, at: times[worst], values, from, broken, moves, size: whole ? 0 : largest };
}

export function byBadness(a: Gap, b: Gap): number {
  return Number(b.broken) - Number(a.broken) || b.spread - a.spread || b.scale - a.scale;
}

/** With `atInputs`, every display ends a frame at each input, so that all see it at the same moment. */
export function compare(setup: Setup, atInputs = false): Comparison {
  const times = checkpointsOver(setup.seconds, setup.large ? 4 : 20);
  const end = times.at(-1) as number;
  const cuts = [...(atInputs ? setup.inputs : []).map(([time]) => time).filter((time) => time < end), end];
  const runs = setup.displays.map(({ until }) => readingsOn(setup, cutAt(until(end), cuts), times));
  const readings = runs.map((run) => run.readings);
  const every = setup.fields.all.flatMap(
    (field) => (field.kind && gapIn(field, setup, readings, times)) || [],
  );
  // A field this small beside another is that one's rounding, like the speed of a spring at rest.
  const dust =
    1e-13 * every.reduce((largest, { size, field }) => Math.max(largest, field.inText ? 0 : size), 0);
  const gaps = every.filter(({ size, broken }) => broken || size === 0 || size > dust).sort(byBadness);
  return { gaps, draws: runs.map(({ draws }) => draws), times, firstDisplay: readings[0] };
}

/** The fields that differ in a second run on one display, each with when it first does. */
export function differencesFromItself(setup: Setup, { times, firstDisplay }: Comparison): Map<Field, number> {
  let runs = 0;
  const wait = (): void => void (runs++ % 10 === 0 && busyWait());
  const again = readingsOn(setup, setup.displays[0].until(times.at(-1) as number), times, wait).readings;
  const differing = new Map<Field, number>();
  for (const [i, reading] of again.entries())
    for (const field of setup.fields.all)
      if (!Object.is(reading[field.index], firstDisplay[i][field.index]) && !differing.has(field))
        differing.set(field, times[i]);
  return differing;
}
