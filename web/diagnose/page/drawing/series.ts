// Turns a recording into series that can be compared between runs: one for each property of each object, and one for the
// spawns of each group.
import { getOrCreate, groupBy } from "../../../util/objects.ts";
import { getDifferences, getRange, getShare, median } from "../../../util/statistics.ts";
import { isRandomInDirection } from "../../core/divergence.ts";
import {
  MAX_TRACKED_OF_A_TYPE,
  type ObjectType,
  type Property,
  type Spawn,
  type Track,
} from "../recording.ts";
import type { Trace } from "../trace.ts";

export interface Series {
  /** It is the same for the same object and property in any run. */
  readonly id: string;
  readonly type: ObjectType;
  readonly property: Property;
  /** It is absent for spawns. */
  readonly track?: Track;
  /** The object spawned during the run, so it is paired with one in another run only by their order. */
  readonly isSpawned: boolean;
  /** When the object appeared, and when it left for good. */
  readonly from: number;
  readonly until: number;
  /** Its first value and each change. The times count from `from`. */
  readonly times: readonly number[];
  readonly values: readonly (readonly number[])[];
}

export const SPAWNS: Property = { name: "spawns", from: 0, to: 1, resolution: 0.5 };
/** An object that is gone sooner, in seconds, was probably another one that the probe lost sight of. */
const MIN_LIFETIME = 0.09;
/** With more tracks than this, an object may lack one because the probe had no room, and not because it stood still. */
const MAX_TRACKS_WITH_ROOM = 100;
const MIN_NOISE_CHANGES = 6;
/** A trail adds a point in at least this fraction of all frames. */
const MIN_TRAIL_SHARE = 0.5;

export function getDistance(a: readonly number[], b: readonly number[]): number {
  let squares = 0;
  for (let i = 0; i < a.length; i++) squares += (a[i] - b[i]) ** 2;
  return Math.sqrt(squares);
}

export const getAxis = ({ values }: Series, axis: number): number[] => values.map((value) => value[axis]);
export const getRanges = (series: Series): number[] =>
  series.values[0].map((_, axis) => getRange(getAxis(series, axis)));
export const isMoving = (series: Series): boolean =>
  Math.max(...getRanges(series)) > series.property.resolution;

/** The axis, such as x or y, along which it changes most. */
export function findMainAxis(series: Series): number {
  const ranges = getRanges(series);
  return ranges.indexOf(Math.max(...ranges));
}

/** When it first changes, in the run's time. */
export const getOnset = ({ from, times }: Series): number => from + (times[1] ?? Infinity);

export const getFrameLength = ({ frames }: Pick<Trace, "frames">): number =>
  median(getDifferences([0, ...frames]));

function readChanges(track: Track, { name, from, to }: Property): Pick<Series, "times" | "values"> {
  const times: number[] = [];
  const values: number[][] = [];
  // Where an object spawns may be random, so only its motion from there is compared.
  const origin = track.serial < 0 && name === "position" ? track.rows[0].slice(from, to) : [];
  for (const [i, row] of track.rows.entries()) {
    const value = row.slice(from, to).map((each, axis) => each - (origin[axis] ?? 0));
    const last = values[values.length - 1];
    if (last && name === "angle" && value.length === 1)
      value[0] -= 2 * Math.PI * Math.round((value[0] - last[0]) / (2 * Math.PI));
    if (last && !(getDistance(value, last) > 1e-9)) continue;
    times.push(track.times[i] - track.times[0]);
    values.push(value);
  }
  return { times, values };
}

/** A trail that is limited by time has more points on a faster display, and rightly so. */
function isTrail(spawns: readonly Spawn[], { frames }: Trace): boolean {
  const times = [...new Set(spawns.map(({ at }) => at))];
  const frameCount = frames.filter((time) => time >= times[0] && time <= times[times.length - 1]).length;
  return (
    times.length > Math.max(MIN_TRAIL_SHARE * frameCount, MIN_NOISE_CHANGES) &&
    getShare(spawns, ({ hasMoved }) => !!hasMoved) < 0.5
  );
}

function createSpawnSeries(group: string, type: ObjectType, spawns: readonly Spawn[], until: number): Series {
  const times = [0, ...spawns.map(({ at }) => at)];
  const counts = [...times.keys()].filter((i) => i === 0 || times[i] !== times[i + 1]);
  const changes = { times: counts.map((i) => times[i]), values: counts.map((count) => [count]) };
  return { id: `${group} spawns`, type, property: SPAWNS, isSpawned: false, from: 0, until, ...changes };
}

export function listSeries(trace: Trace, isCompared: (type: ObjectType) => boolean): Map<string, Series> {
  const { types, tracks, end } = trace;
  const all = new Map<string, Series>();
  const compared = types.map(isCompared);
  const lasting = trace.spawns.filter(
    ({ type, at, until = end }) => compared[type] && until - at >= MIN_LIFETIME,
  );
  // Nobody can tell whether the last few would have lasted.
  const countedUntil = end - MIN_LIFETIME;
  const spawnsByGroup = groupBy(lasting, ({ type }) => types[type].group);
  for (const [group, spawns] of spawnsByGroup) {
    if (isTrail(spawns, trace)) spawnsByGroup.delete(group);
    else all.set(`${group} spawns`, createSpawnSeries(group, types[spawns[0].type], spawns, countedUntil));
  }

  const usedNumbers = new Map<string, Set<number>>();
  for (const track of tracks) {
    const type = types[track.type];
    const [from] = track.times;
    const isSpawned = track.serial < 0;
    let number = isSpawned
      ? (spawnsByGroup.get(type.group)?.findIndex(({ at }) => at === from) ?? -1)
      : track.serial;
    if (!compared[track.type] || number < 0) continue;
    // Several objects may spawn in one frame.
    const used = getOrCreate(usedNumbers, `${type.group} ${isSpawned}`, () => new Set());
    while (used.has(number)) number++;
    used.add(number);
    const trackedUntil = track.until ?? end;
    const isThereAtEnd = track.rows.at(-1)?.at(-1);
    for (const property of type.properties) {
      const id = `${type.group} ${isSpawned} ${number} ${property.from}`;
      const until =
        isThereAtEnd || property.name === "visibility" ? trackedUntil : (track.times.at(-1) as number);
      all.set(id, { id, type, property, track, isSpawned, from, until, ...readChanges(track, property) });
    }
  }
  return all;
}

/** A series as it is in a run that has no record of it, if that can only mean that it never changed there. */
export function getStillSeries({ types, tracks, end }: Trace, series: Series): Series | undefined {
  const ofItsType = tracks.filter(({ type }) => types[type].key === series.type.key);
  const mayBeUntracked =
    series.track && (ofItsType.length >= MAX_TRACKED_OF_A_TYPE || tracks.length > MAX_TRACKS_WITH_ROOM);
  if (series.isSpawned || mayBeUntracked) return undefined;
  return {
    ...series,
    track: undefined,
    until: series.property === SPAWNS ? end - MIN_LIFETIME : end,
    times: [0],
    values: series.values.slice(0, 1),
  };
}

/** Whether it gets a new random value in nearly every frame, like a shake or a flicker, and so goes nowhere. */
export function isNoise(series: Series, frameLength: number): boolean {
  const changes = getDifferences(getAxis(series, findMainAxis(series)));
  const isQuick = median(getDifferences(series.times)) < 2 * frameLength;
  return changes.length >= MIN_NOISE_CHANGES && isQuick && isRandomInDirection(changes);
}
