// The things that have been drawn, and the changes of a sample of them.
import { type Aspect, AT_ONCE, type Kind, type Life, type Track } from "./recording.ts";

/** Of each kind, so many are followed in all. The rest are only counted. */
const IN_ALL = 40;
const MOST_FOLLOWED = 400;
const MOST_VALUES = 6_000_000;
const MOST_LIVES = 30_000;

/** The numbers of a flat mark, in order. `last` names what is its own: a sprite's frame, or the numbers in a text. */
export function flatAspects(last: "picture" | "number"): Aspect[] {
  return withPresence([
    { name: "position", from: 0, to: 2, grain: 1.01 },
    { name: "size", from: 2, to: 4, grain: 1.01 },
    { name: "angle", from: 4, to: 5, grain: 0.01 },
    { name: "opacity", from: 5, to: 6, grain: 0.01 },
    { name: "colour", from: 6, to: 9, grain: 2 },
    { name: last, from: 9, to: 12, grain: 1e-4 },
  ]);
}

export function withPresence(aspects: Aspect[]): Aspect[] {
  const { to } = aspects[aspects.length - 1];
  return [...aspects, { name: "presence", from: to, to: to + 1, grain: 0.1 }];
}

export interface Thing {
  readonly kind: number;
  readonly serial: number;
  readonly life: Life | undefined;
  /** Its numbers now, but for its presence. */
  row: number[];
  present: boolean;
  /** Undefined until it first changes, and null if it is not followed. */
  track?: Track | null;
}

export function sameRow(a: readonly number[], b: readonly number[], from = 0): boolean {
  for (let i = from; i < a.length; i++) if (a[i] !== b[i]) return false;
  return true;
}

export class Tracks {
  readonly kinds: Kind[] = [];
  readonly tracks: Track[] = [];
  readonly lives: Life[] = [];
  /** Negative until the displays part. */
  time = -1;
  frame = 0;
  readonly #kindByKey = new Map<string, number>();
  readonly #counts: { now: number; ever: number }[] = [];
  #serials = 0;
  #followed = 0;
  #values = 0;

  kindOf(key: string, describe: () => Omit<Kind, "key">): number {
    let index = this.#kindByKey.get(key);
    if (index === undefined) {
      index = this.kinds.push({ key, ...describe() }) - 1;
      this.#kindByKey.set(key, index);
      this.#counts.push({ now: 0, ever: 0 });
    }
    return index;
  }

  add(kind: number, row: number[]): Thing {
    if (this.time < 0) return { kind, serial: this.#serials++, life: undefined, row, present: true };
    const life = { kind, born: this.time, frame: this.frame, died: 1e9 };
    if (this.lives.length < MOST_LIVES) this.lives.push(life);
    return { kind, serial: -1, life, row, present: true };
  }

  change(thing: Thing, row: number[], present = true): void {
    if (present === thing.present && sameRow(row, thing.row)) return;
    if (this.time >= 0 && thing.track === undefined) thing.track = this.#follow(thing);
    if (thing.life) thing.life.died = present ? 1e9 : this.time;
    if (thing.track && present !== thing.present) {
      this.#counts[thing.kind].now += present ? 1 : -1;
      this.#followed += present ? 1 : -1;
    }
    thing.row = row;
    thing.present = present;
    if (!thing.track || this.full) return;
    this.#values += row.length;
    thing.track.times.push(this.time);
    thing.track.frames.push(this.frame);
    thing.track.rows.push([...row, Number(present)]);
  }

  get full(): boolean {
    return this.#values > MOST_VALUES;
  }

  #follow({ kind, serial, life, row, present }: Thing): Track | null {
    const count = this.#counts[kind];
    const room = count.ever === 0 ? MOST_FOLLOWED : MOST_FOLLOWED / 3;
    if (count.now >= AT_ONCE || count.ever >= IN_ALL || this.#followed >= room) return null;
    count.ever++;
    count.now += Number(present);
    this.#followed += Number(present);
    const track = {
      kind,
      serial,
      times: [life?.born ?? 0],
      frames: [life?.frame ?? 0],
      rows: [[...row, Number(present)]],
    };
    this.tracks.push(track);
    return track;
  }
}

export const tracks = new Tracks();
