// The pile's bookkeeping: sorting discs by grid cell, listing neighbours, and putting results back.
import { argument, column, get, integer, put } from "./pass";
import { Disc, Entry, MOST_CANDIDATES, MOST_NEIGHBOURS, Pass, Pile } from "./slots";

export const RECORD_BYTES: usize = 4 * Disc.Words;
export const ENTRY_BYTES: usize = 4 * Entry.Words;

/** Where disc i's list starts. One spare entry lets the search write before it knows whether to keep. */
export function listOf(pass: usize, i: i32): usize {
  return (
    column(pass, Pile.Lists) + <usize>(i >> 2) * (MOST_NEIGHBOURS + 1) * ENTRY_BYTES + 4 * <usize>(i & 3)
  );
}

/** Any value, NaN included, lands inside the border of empty cells. */
function cellAlong(scaled: f32, cells: i32): i32 {
  return 1 + (scaled > 0 ? (scaled < <f32>(cells - 3) ? <i32>scaled : cells - 3) : 0);
}

/** A counting sort. It is stable, so the order follows from the state alone. */
export function sortDiscs(pass: usize, _from: i32, _to: i32): void {
  const count = integer(pass, Pile.Count);
  const columns = integer(pass, Pile.Columns);
  const rows = integer(pass, Pile.Rows);
  const scale = argument<f32>(pass, Pile.CellsPerUnit);
  const cells = column(pass, Pile.Cells);
  const starts = column(pass, Pile.Starts);
  const order = column(pass, Pile.Order);
  for (let cell = 0; cell <= columns * rows; cell++) put<i32>(starts, cell, 0);

  let fastest: f32 = 0;
  for (let i = 0; i < count; i++) {
    const row = inline.always(cellAlong(get<f32>(column(pass, Pass.Y), i) * scale, rows));
    const cell = row * columns + inline.always(cellAlong(get<f32>(column(pass, Pass.X), i) * scale, columns));
    put<i32>(cells, i, cell);
    put<i32>(starts, cell, get<i32>(starts, cell) + 1);
    const vx = get<f32>(column(pass, Pass.VX), i);
    const vy = get<f32>(column(pass, Pass.VY), i);
    const squared = vx * vx + vy * vy;
    if (squared > fastest) fastest = squared;
  }
  put<f32>(pass, Pile.Fastest, fastest);

  // Running totals are each cell's end; filling backward turns them into its start.
  for (let cell = 0, total = 0; cell <= columns * rows; cell++) {
    total += get<i32>(starts, cell);
    put<i32>(starts, cell, total);
  }
  for (let i = count - 1; i >= 0; i--) {
    const cell = get<i32>(cells, i);
    const place = get<i32>(starts, cell) - 1;
    put<i32>(starts, cell, place);
    put<i32>(order, place, i);
  }
}

/** Copies discs into records, in cell order. */
export function packDiscs(pass: usize, from: i32, to: i32): void {
  const xs = column(pass, Pass.X);
  const ys = column(pass, Pass.Y);
  const order = column(pass, Pile.Order);
  for (let place = from; place < to; place++) {
    const i = get<i32>(order, place);
    const before = get<i32>(order, max(place - 1, 0));
    const record = column(pass, Pile.Source) + <usize>place * RECORD_BYTES;
    const x = get<f32>(xs, i);
    const y = get<f32>(ys, i);
    // Discs at the very same point have no direction to part in, so one is nudged.
    const coincident = x === get<f32>(xs, before) && y === get<f32>(ys, before) && i !== before;
    put<f32>(record, Disc.X, coincident ? x + <f32>(((place * 5) & 15) - 7) / 1024 : x);
    put<f32>(record, Disc.Y, coincident ? y + <f32>((place % 13) + 1) / 1024 : y);
    put<f32>(record, Disc.VX, get<f32>(column(pass, Pass.VX), i));
    put<f32>(record, Disc.VY, get<f32>(column(pass, Pass.VY), i));
    put<f32>(record, Disc.RecentVX, get<f32>(column(pass, Pile.RecentVX), i));
    put<f32>(record, Disc.RecentVY, get<f32>(column(pass, Pile.RecentVY), i));
    put<f32>(record, Disc.Radius, get<f32>(column(pass, Pile.Radii), i));
  }
}

export function unpackDiscs(pass: usize, from: i32, to: i32): void {
  for (let place = from; place < to; place++) {
    const i = get<i32>(column(pass, Pile.Order), place);
    const record = column(pass, Pile.Source) + <usize>place * RECORD_BYTES;
    put<f32>(column(pass, Pass.X), i, get<f32>(record, Disc.X));
    put<f32>(column(pass, Pass.Y), i, get<f32>(record, Disc.Y));
    put<f32>(column(pass, Pass.VX), i, get<f32>(record, Disc.VX));
    put<f32>(column(pass, Pass.VY), i, get<f32>(record, Disc.VY));
    put<f32>(column(pass, Pile.RecentVX), i, get<f32>(record, Disc.RecentVX));
    put<f32>(column(pass, Pile.RecentVY), i, get<f32>(record, Disc.RecentVY));
  }
}

/** Lists the discs within the margin of touching one. Three cells side by side are one run of records. */
function listAround(pass: usize, place: i32, list: usize): i32 {
  const records = column(pass, Pile.Source);
  const starts = column(pass, Pile.Starts);
  const columns = integer(pass, Pile.Columns);
  const own = <usize>place * RECORD_BYTES;
  const x = get<f32>(records + own, Disc.X);
  const y = get<f32>(records + own, Disc.Y);
  const reach = get<f32>(records + own, Disc.Radius) + argument<f32>(pass, Pile.Margin);
  const cell = get<i32>(column(pass, Pile.Cells), get<i32>(column(pass, Pile.Order), place));
  let found = 0;
  for (let middle = cell - columns; middle <= cell + columns; middle += columns) {
    const first = get<i32>(starts, middle - 1);
    const end = <usize>min(get<i32>(starts, middle + 2), first + MOST_CANDIDATES) * RECORD_BYTES;
    for (let other = <usize>first * RECORD_BYTES; other < end; other += RECORD_BYTES) {
      const dx = get<f32>(records + other, Disc.X) - x;
      const dy = get<f32>(records + other, Disc.Y) - y;
      const near = get<f32>(records + other, Disc.Radius) + reach;
      // No branch: whether a disc is near is too unpredictable for one.
      store<usize>(list + <usize>min(found, MOST_NEIGHBOURS) * ENTRY_BYTES, other);
      found += <i32>(dx * dx + dy * dy < near * near) & <i32>(other !== own);
    }
  }
  return min(found, MOST_NEIGHBOURS);
}

/** `from` and `to` are multiples of four. The four lists of a group are padded to one length with the disc itself. */
export function listNeighbours(pass: usize, from: i32, to: i32): void {
  const records = column(pass, Pile.Source);
  for (let group = from; group < to; group += 4) {
    let longest = 0;
    for (let place = group; place < group + 4; place++) {
      const found = place < integer(pass, Pile.Count) ? listAround(pass, place, listOf(pass, place)) : 0;
      put<f32>(records + <usize>place * RECORD_BYTES, Disc.Neighbours, <f32>found);
      longest = max(longest, found);
    }
    put<i32>(column(pass, Pile.Lengths), group >> 2, longest);
    for (let place = group; place < group + 4; place++) {
      const own = <usize>place * RECORD_BYTES;
      for (let entry = <i32>get<f32>(records + own, Disc.Neighbours); entry < longest; entry++) {
        store<usize>(listOf(pass, place) + <usize>entry * ENTRY_BYTES, own);
      }
    }
  }
}
