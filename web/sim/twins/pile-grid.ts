import {
  Disc,
  Entry,
  MOST_CANDIDATES,
  MOST_NEIGHBOURS,
  Own,
  Pass,
  Pile,
  RECORD_WORDS,
} from "../../../assembly/slots.ts";
import type { Views } from "../arena.ts";
import { addMul, f } from "./f32.ts";

export function listOf(ints: Int32Array, pass: number, i: number): number {
  return ints[pass + Pile.Lists] + (i >> 2) * MOST_NEIGHBOURS * Entry.Words + (i & 3);
}

export function blockOf(ints: Int32Array, pass: number, i: number): number {
  return ints[pass + Pile.Blocks] + (i >> 2) * Own.Words + (i & 3);
}

function columnAt(scaled: number, columns: number): number {
  return 1 + (scaled > 0 ? Math.min(scaled, columns - 3) | 0 : 0);
}

function rowAt(scaled: number, rows: number): number {
  return (scaled > 0 && scaled < 1e9 ? scaled | 0 : 0) % rows;
}

export function findFastest({ floats, ints }: Views, pass: number): void {
  let fastest = 0;
  for (let i = 0; i < ints[pass + Pile.Count]; i++) {
    const vx = floats[ints[pass + Pass.VX] + i];
    const vy = floats[ints[pass + Pass.VY] + i];
    const squared = addMul(f(vx * vx), vy, vy);
    if (squared > fastest) fastest = squared;
  }
  floats[pass + Pile.Fastest] = fastest;
}

export function sortDiscs({ floats, ints }: Views, pass: number): void {
  const count = ints[pass + Pile.Count];
  const columns = ints[pass + Pile.Columns];
  const rows = ints[pass + Pile.Rows];
  const scale = floats[pass + Pile.CellsPerUnit];
  const cells = ints[pass + Pile.Cells];
  const starts = ints[pass + Pile.Starts];
  ints.fill(0, starts, starts + columns * rows + 1);

  for (let i = 0; i < count; i++) {
    const row = rowAt(f(floats[ints[pass + Pass.Y] + i] * scale), rows);
    ints[cells + i] = row * columns + columnAt(f(floats[ints[pass + Pass.X] + i] * scale), columns);
    ints[starts + ints[cells + i]]++;
  }

  for (let cell = 1; cell <= columns * rows; cell++) ints[starts + cell] += ints[starts + cell - 1];
  for (let i = count - 1; i >= 0; i--) ints[ints[pass + Pile.Order] + --ints[starts + ints[cells + i]]] = i;
}

/** The slots of the columns that a block holds from `Own.VX` on. */
const SPEEDS = [Pass.VX, Pass.VY, Pile.RecentVX, Pile.RecentVY];

export function packDiscs({ floats, ints }: Views, pass: number, from: number, to: number): void {
  const xs = ints[pass + Pass.X];
  const ys = ints[pass + Pass.Y];
  const order = ints[pass + Pile.Order];
  for (let place = from; place < to; place++) {
    const i = ints[order + place];
    const before = ints[order + Math.max(place - 1, 0)];
    const record = ints[pass + Pile.Discs] + place * RECORD_WORDS;
    const own = blockOf(ints, pass, place);
    for (let k = 0; k < 4; k++) floats[own + Own.VX + 4 * k] = floats[ints[pass + SPEEDS[k]] + i];
    floats[record + Disc.X] = floats[xs + i];
    floats[record + Disc.Y] = floats[ys + i];
    floats[record + Disc.Radius] = floats[ints[pass + Pile.Radii] + i];
    if (i !== before && floats[xs + i] === floats[xs + before] && floats[ys + i] === floats[ys + before]) {
      floats[record + Disc.X] += (((place * 5) & 15) - 7) / 1024;
      floats[record + Disc.Y] += ((place % 13) + 1) / 1024;
    }
  }
}

export function unpackDiscs({ floats, ints }: Views, pass: number, from: number, to: number): void {
  for (let place = from; place < to; place++) {
    const i = ints[ints[pass + Pile.Order] + place];
    const own = blockOf(ints, pass, place);
    floats[ints[pass + Pass.X] + i] = floats[own + Own.X] + floats[own + Own.MovedX];
    floats[ints[pass + Pass.Y] + i] = floats[own + Own.Y] + floats[own + Own.MovedY];
    for (let k = 0; k < 4; k++) floats[ints[pass + SPEEDS[k]] + i] = floats[own + Own.VX + 4 * k];
  }
}

function listAround({ floats, ints }: Views, pass: number, place: number): number {
  const records = ints[pass + Pile.Discs];
  const starts = ints[pass + Pile.Starts];
  const columns = ints[pass + Pile.Columns];
  const cells = columns * ints[pass + Pile.Rows];
  const list = listOf(ints, pass, place);
  const x = floats[records + place * RECORD_WORDS + Disc.X];
  const y = floats[records + place * RECORD_WORDS + Disc.Y];
  const reach = f(floats[records + place * RECORD_WORDS + Disc.Radius] + floats[pass + Pile.Margin]);
  const cell = ints[ints[pass + Pile.Cells] + ints[ints[pass + Pile.Order] + place]];
  let found = 0;
  for (let row = cell - columns; row <= cell + columns; row += columns) {
    const middle = (row + cells) % cells;
    const first = ints[starts + middle - 1];
    const end = Math.min(ints[starts + middle + 2], first + MOST_CANDIDATES);
    for (let other = first; other < end && found < MOST_NEIGHBOURS; other++) {
      const record = records + other * RECORD_WORDS;
      const dx = f(floats[record + Disc.X] - x);
      const dy = f(floats[record + Disc.Y] - y);
      const near = f(floats[record + Disc.Radius] + reach);
      if (addMul(f(dx * dx), dy, dy) < f(near * near) && other !== place)
        ints[list + found++ * Entry.Words] = other * RECORD_WORDS;
    }
  }
  return found;
}

/** Unlike the kernel, it neither pads nor packs its lists, and lists records by word instead of by byte. */
export function listNeighbours(views: Views, pass: number, from: number, to: number): void {
  const { floats, ints } = views;
  for (let place = from; place < to; place++) {
    const found = place < ints[pass + Pile.Count] ? listAround(views, pass, place) : 0;
    floats[ints[pass + Pile.Discs] + place * RECORD_WORDS + Disc.Neighbours] = found;
  }
}
