import { Disc, Entry, MOST_CANDIDATES, MOST_NEIGHBOURS, Pass, Pile } from "../../../assembly/slots.ts";
import type { Views } from "../arena.ts";
import { addMul, f } from "./f32.ts";

export function listOf(ints: Int32Array, pass: number, i: number): number {
  return ints[pass + Pile.Lists] + (i >> 2) * (MOST_NEIGHBOURS + 1) * Entry.Words + (i & 3);
}

function cellAlong(scaled: number, cells: number): number {
  return 1 + (scaled > 0 ? Math.min(scaled, cells - 3) | 0 : 0);
}

export function sortDiscs({ floats, ints }: Views, pass: number): void {
  const count = ints[pass + Pile.Count];
  const columns = ints[pass + Pile.Columns];
  const rows = ints[pass + Pile.Rows];
  const scale = floats[pass + Pile.CellsPerUnit];
  const cells = ints[pass + Pile.Cells];
  const starts = ints[pass + Pile.Starts];
  ints.fill(0, starts, starts + columns * rows + 1);

  let fastest = 0;
  for (let i = 0; i < count; i++) {
    const row = cellAlong(f(floats[ints[pass + Pass.Y] + i] * scale), rows);
    ints[cells + i] = row * columns + cellAlong(f(floats[ints[pass + Pass.X] + i] * scale), columns);
    ints[starts + ints[cells + i]]++;
    const vx = floats[ints[pass + Pass.VX] + i];
    const vy = floats[ints[pass + Pass.VY] + i];
    const squared = addMul(f(vx * vx), vy, vy);
    if (squared > fastest) fastest = squared;
  }
  floats[pass + Pile.Fastest] = fastest;

  for (let cell = 1; cell <= columns * rows; cell++) ints[starts + cell] += ints[starts + cell - 1];
  for (let i = count - 1; i >= 0; i--) ints[ints[pass + Pile.Order] + --ints[starts + ints[cells + i]]] = i;
}

/** The slot of the column that each of a record's words comes from, in the order of `Disc`. */
const PACKED = [Pass.X, Pass.Y, Pass.VX, Pass.VY, Pile.RecentVX, Pile.RecentVY, Pile.Radii];

export function packDiscs({ floats, ints }: Views, pass: number, from: number, to: number): void {
  const xs = ints[pass + Pass.X];
  const ys = ints[pass + Pass.Y];
  const order = ints[pass + Pile.Order];
  for (let place = from; place < to; place++) {
    const i = ints[order + place];
    const before = ints[order + Math.max(place - 1, 0)];
    const record = ints[pass + Pile.Source] + place * Disc.Words;
    for (let word = 0; word <= Disc.Radius; word++)
      floats[record + word] = floats[ints[pass + PACKED[word]] + i];
    if (i !== before && floats[xs + i] === floats[xs + before] && floats[ys + i] === floats[ys + before]) {
      floats[record + Disc.X] += (((place * 5) & 15) - 7) / 1024;
      floats[record + Disc.Y] += ((place % 13) + 1) / 1024;
    }
  }
}

export function unpackDiscs({ floats, ints }: Views, pass: number, from: number, to: number): void {
  for (let place = from; place < to; place++) {
    const i = ints[ints[pass + Pile.Order] + place];
    const record = ints[pass + Pile.Source] + place * Disc.Words;
    for (let word = 0; word < Disc.Radius; word++)
      floats[ints[pass + PACKED[word]] + i] = floats[record + word];
  }
}

function listAround({ floats, ints }: Views, pass: number, place: number): number {
  const records = ints[pass + Pile.Source];
  const starts = ints[pass + Pile.Starts];
  const columns = ints[pass + Pile.Columns];
  const list = listOf(ints, pass, place);
  const x = floats[records + place * Disc.Words + Disc.X];
  const y = floats[records + place * Disc.Words + Disc.Y];
  const reach = f(floats[records + place * Disc.Words + Disc.Radius] + floats[pass + Pile.Margin]);
  const cell = ints[ints[pass + Pile.Cells] + ints[ints[pass + Pile.Order] + place]];
  let found = 0;
  for (let middle = cell - columns; middle <= cell + columns; middle += columns) {
    const first = ints[starts + middle - 1];
    const end = Math.min(ints[starts + middle + 2], first + MOST_CANDIDATES);
    for (let other = first; other < end && found < MOST_NEIGHBOURS; other++) {
      const record = records + other * Disc.Words;
      const dx = f(floats[record + Disc.X] - x);
      const dy = f(floats[record + Disc.Y] - y);
      const near = f(floats[record + Disc.Radius] + reach);
      if (addMul(f(dx * dx), dy, dy) < f(near * near) && other !== place)
        ints[list + found++ * Entry.Words] = other * Disc.Words;
    }
  }
  return found;
}

/** Unlike the kernel, it has no vectors to pad lists for, and lists records by word instead of by byte. */
export function listNeighbours(views: Views, pass: number, from: number, to: number): void {
  const { floats, ints } = views;
  for (let place = from; place < to; place++) {
    const found = place < ints[pass + Pile.Count] ? listAround(views, pass, place) : 0;
    floats[ints[pass + Pile.Source] + place * Disc.Words + Disc.Neighbours] = found;
  }
}
