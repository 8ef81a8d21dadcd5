// The objects that have been drawn, and the record of how they change.
import { getOrCreate } from "../../../util/objects.ts";
import { goldenSequence } from "../../../util/random.ts";
import {
  type FirstSecond,
  MAX_TRACKED_OF_A_TYPE,
  type ObjectType,
  type Property,
  type Snapshot,
  type Spawn,
  type Track,
} from "../recording.ts";
import { clock } from "./clock.ts";
import { run, share } from "./shared.ts";

/** Over a whole run, this many objects of a type are tracked. Later ones repeat what those have shown. */
const MAX_EVER_TRACKED_OF_A_TYPE = 40;
/** The limits on all tracks together. The first object of a type gets the higher one, so that every type has a track. */
const MAX_TRACKED = { firstOfType: 400, other: 130 };
/** About 50 MB. Past it, tracks end, and lines and snapshots go on. */
const MAX_TRACKED_VALUES = 6_000_000;
const MAX_SPAWNS = 30_000;
/** A longer step in one frame is a wrap or a respawn, and is not counted as distance moved. In pixels. */
const MAX_STEP = 100;

/** A difference must be more than one whole pixel, since many games round to pixels when they draw. */
export const PIXEL = 1.01;

/** The properties of a 2D object, in order. `last` is what its last three numbers are: a sprite's frame, or those in a text. */
export function listFlatProperties(last: "sprite frame" | "number" | "scroll"): Property[] {
  return addVisibility([
    { name: "position", from: 0, to: 2, resolution: PIXEL },
    { name: "size", from: 2, to: 4, resolution: PIXEL },
    { name: "angle", from: 4, to: 5, resolution: 0.01 },
    { name: "opacity", from: 5, to: 6, resolution: 0.01 },
    { name: "colour", from: 6, to: 9, resolution: 2 },
    { name: last, from: 9, to: 12, resolution: last === "scroll" ? PIXEL : 1e-4 },
  ]);
}

export function addVisibility(properties: Property[]): Property[] {
  const { to } = properties[properties.length - 1];
  return [...properties, { name: "visibility", from: to, to: to + 1, resolution: 0.1 }];
}

export interface DrawnObject {
  readonly type: number;
  readonly serial: number;
  readonly spawn: Spawn | undefined;
  /** Its numbers now, apart from its visibility. */
  row: number[];
  isVisible: boolean;
  changedAt: number;
  /** It is undefined until the object first changes, and null if it is not tracked. */
  track?: Track | null;
  firstSecond?: FirstSecond;
}

export function isSameRow(a: readonly number[], b: readonly number[], from = 0): boolean {
  for (let i = from; i < a.length; i++) if (a[i] !== b[i]) return false;
  return true;
}

class ObjectRecord {
  readonly types: ObjectType[] = [];
  readonly tracks: Track[] = [];
  readonly spawns: Spawn[] = [];
  readonly firstSeconds: FirstSecond[] = [];
  readonly #typeByKey = new Map<string, number>();
  readonly #counts: { now: number; ever: number }[] = [];
  #serials = 0;
  #tracked = 0;
  #values = 0;

  getType(key: string, describe: () => Omit<ObjectType, "key">): number {
    return getOrCreate(this.#typeByKey, key, () => {
      this.#counts.push({ now: 0, ever: 0 });
      return this.types.push({ key, ...describe() }) - 1;
    });
  }

  add(type: number, row: number[]): DrawnObject {
    const { time } = clock;
    const spawn = time < 0 ? undefined : { type, at: time };
    if (spawn && this.spawns.length < MAX_SPAWNS) this.spawns.push(spawn);
    return { type, serial: spawn ? -1 : this.#serials++, spawn, row, isVisible: true, changedAt: time };
  }

  change(object: DrawnObject, row: number[], isVisible = true): void {
    if (isVisible === object.isVisible && isSameRow(row, object.row)) return;
    const { time } = clock;
    if (time >= 0 && object.track === undefined && !run.isBrief) object.track = this.#startTrack(object);
    const step = Math.hypot(row[0] - object.row[0], row[1] - object.row[1]);
    if (object.spawn) {
      object.spawn.until = isVisible ? undefined : time;
      object.spawn.hasMoved ||= step > 0;
    } else if (object.track === null && step > 0) this.#addStep(object, step);
    if (object.track && isVisible !== object.isVisible) this.#count(object.type, isVisible ? 1 : -1);
    object.row = row;
    object.isVisible = isVisible;
    object.changedAt = time;
    if (object.track) this.#addRow(object.track, [...row, Number(isVisible)]);
  }

  #count(type: number, change: number): void {
    this.#counts[type].now += change;
    this.#tracked += change;
  }

  #addRow(track: Track, row: number[]): void {
    if (this.#values > MAX_TRACKED_VALUES) {
      track.until ??= track.times[track.times.length - 1];
      return;
    }
    this.#values += row.length;
    track.times.push(clock.time);
    track.rows.push(row);
  }

  #addStep(object: DrawnObject, step: number): void {
    if (!object.firstSecond) {
      object.firstSecond = { type: object.type, serial: object.serial, from: clock.time, distance: 0 };
      this.firstSeconds.push(object.firstSecond);
    } else if (clock.time <= object.firstSecond.from + 1 && step < MAX_STEP)
      object.firstSecond.distance += step;
  }

  #startTrack({ type, serial, spawn, row, isVisible }: DrawnObject): Track | null {
    const count = this.#counts[type];
    const limit = count.ever === 0 ? MAX_TRACKED.firstOfType : MAX_TRACKED.other;
    if (
      count.now >= MAX_TRACKED_OF_A_TYPE ||
      count.ever >= MAX_EVER_TRACKED_OF_A_TYPE ||
      this.#tracked >= limit
    )
      return null;
    count.ever++;
    this.#count(type, Number(isVisible));
    const track = { type, serial, times: [spawn?.at ?? 0], rows: [[...row, Number(isVisible)]] };
    this.tracks.push(track);
    return track;
  }
}

export const objects = share("objects", () => new ObjectRecord());

/** Adds one object to a snapshot. Each has a different weight near 1, so that opposite changes do not cancel out. */
export function addToSnapshot(snapshot: Snapshot, type: number, row: readonly number[]): void {
  const { key } = objects.types[type];
  snapshot[key] ??= new Array(row.length + 1).fill(0);
  const sums = snapshot[key];
  const countColumn = sums.length - 1;
  const weight = 1 + goldenSequence(sums[countColumn]++) / 2;
  for (let i = 0; i < countColumn; i++) sums[i] += weight * row[i] || 0;
}
