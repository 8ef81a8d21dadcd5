// A recording as series that can be laid beside another run's: one for each aspect of each thing, and one for each family's births.
import { type Aspect, AT_ONCE, type Kind, type Recording, type Track } from "../page/recording.ts";

export interface Series {
  /** The same for the same thing in any run. */
  readonly id: string;
  readonly kind: Kind;
  readonly aspect: Aspect;
  /** Undefined for births. */
  readonly track?: Track;
  /** It appeared during the run, so which thing it is in another run is a guess from the order. */
  readonly late: boolean;
  /** When it appeared and when it left for good. */
  readonly born: number;
  readonly until: number;
  /** Its first value and each change, in seconds from `born`. */
  readonly times: readonly number[];
  readonly values: readonly (readonly number[])[];
}

export const BIRTHS: Aspect = { name: "births", from: 0, to: 1, grain: 0.5 };
/** A mark that is gone sooner was most likely another that the probe lost sight of. */
const SHORTEST_LIFE = 0.09;

export function distance(a: readonly number[], b: readonly number[]): number {
  let squares = 0;
  for (let i = 0; i < a.length; i++) squares += (a[i] - b[i]) ** 2;
  return Math.sqrt(squares);
}

/** The index of the last time that is not after `time`. */
export function indexAt(times: readonly number[], time: number): number {
  let [low, high] = [0, times.length];
  while (high - low > 1) {
    const middle = (low + high) >> 1;
    if (times[middle] <= time) low = middle;
    else high = middle;
  }
  return low;
}

export const onsetOf = ({ born, times }: Series): number => born + (times[1] ?? Infinity);

function changesOf(track: Track, { name, from, to }: Aspect): Pick<Series, "times" | "values"> {
  const [times, values] = [[] as number[], [] as number[][]];
  const origin = track.serial < 0 && name === "position" ? track.rows[0].slice(from, to) : [];
  for (const [i, row] of track.rows.entries()) {
    const value = row.slice(from, to).map((each, axis) => each - (origin[axis] ?? 0));
    const last = values[values.length - 1];
    if (last && name === "angle" && value.length === 1)
      value[0] -= 2 * Math.PI * Math.round((value[0] - last[0]) / (2 * Math.PI));
    if (last && !(distance(value, last) > 1e-9)) continue;
    times.push(track.times[i] - track.times[0]);
    values.push(value);
  }
  return { times, values };
}

export function seriesOf(
  { kinds, tracks, lives, end }: Recording,
  counts: (kind: Kind) => boolean,
): Map<string, Series> {
  const all = new Map<string, Series>();
  const wanted = kinds.map(counts);
  const families = new Map<string, { kind: Kind; times: number[] }>();
  for (const { kind, born, died } of lives) {
    if (!wanted[kind] || died - born < SHORTEST_LIFE) continue;
    const family = families.get(kinds[kind].family) ?? { kind: kinds[kind], times: [0] };
    families.set(kinds[kind].family, family).get(kinds[kind].family)?.times.push(born);
  }
  for (const [family, { kind, times }] of families) {
    const id = `${family} births`;
    const last = [...times.keys()].filter((i) => i === 0 || times[i] !== times[i + 1]);
    const changes = { times: last.map((i) => times[i]), values: last.map((i) => [i]) };
    all.set(id, { id, kind, aspect: BIRTHS, late: false, born: 0, until: end, ...changes });
  }

  const taken = new Set<string>();
  for (const track of tracks) {
    const [kind, born, late] = [kinds[track.kind], track.times[0], track.serial < 0];
    let ordinal = late ? (families.get(kind.family)?.times.indexOf(born, 1) ?? -1) : track.serial;
    if (!wanted[track.kind] || ordinal < 0) continue;
    while (taken.has(`${kind.family} ${late} ${ordinal}`)) ordinal++;
    const name = `${kind.family} ${late} ${ordinal}`;
    taken.add(name);
    const left = track.rows.at(-1)?.at(-1) ? end : (track.times.at(-1) as number);
    for (const aspect of kind.aspects) {
      const [id, until] = [`${name} ${aspect.from}`, aspect.name === "presence" ? end : left];
      all.set(id, { id, kind, aspect, track, late, born, until, ...changesOf(track, aspect) });
    }
  }
  return all;
}

/** A series as it is in a run that has no record of it, if that can only mean that it never changed there. */
export function stillIn({ kinds, tracks, end }: Recording, series: Series): Series | undefined {
  const alike = tracks.filter(({ kind }) => kinds[kind].key === series.kind.key);
  if (series.late || (series.track && (alike.length >= AT_ONCE || tracks.length > 100))) return undefined;
  return { ...series, track: undefined, until: end, times: [0], values: series.values.slice(0, 1) };
}

/** It is drawn afresh in every frame, like a shake or a flicker, and goes nowhere. */
export function isNoise({ times, values }: Series, frame: number): boolean {
  let [brisk, turns] = [0, 0];
  for (let i = 2; i < values.length; i++) {
    if (times[i] - times[i - 2] > 3.5 * frame) continue;
    brisk++;
    const [a, b, c] = values.slice(i - 2, i + 1);
    if (b.reduce((dot, value, axis) => dot + (value - a[axis]) * (c[axis] - value), 0) < 0) turns++;
  }
  return brisk > Math.max(5, values.length / 2) && turns > 0.4 * brisk;
}
