// The pile's bookkeeping: sorting discs by grid cell, listing neighbours, and putting results back.
import { argument, column, get, integer, put } from "./pass";
import {
  DISCS_A_RUN,
  Disc,
  Entry,
  MOST_CANDIDATES,
  MOST_NEIGHBOURS,
  Own,
  Pass,
  Pile,
  RECORD_WORDS,
} from "./slots";

export const RECORD_BYTES: usize = 4 * RECORD_WORDS;
export const ENTRY_BYTES: usize = 4 * Entry.Words;
const USUAL_LENGTH = 8;

export function listOf(pass: usize, i: i32): usize {
  return get<usize>(column(pass, Pile.Extents), 2 * (i >> 2)) + 4 * <usize>(i & 3);
}

export function endOfList(pass: usize, i: i32): usize {
  return get<usize>(column(pass, Pile.Extents), 2 * (i >> 2) + 1);
}

export function blockOf(pass: usize, i: i32): usize {
  return column(pass, Pile.Blocks) + 4 * <usize>((i >> 2) * Own.Words + (i & 3));
}

/** Any value, NaN included, lands between the empty cells at a row's ends. */
function columnAt(scaled: f32, columns: i32): i32 {
  return 1 + (scaled > 0 ? (scaled < <f32>(columns - 3) ? <i32>scaled : columns - 3) : 0);
}

/** The box has no lid, so the rows repeat upward. */
function rowAt(scaled: f32, rows: i32): i32 {
  const row = scaled > 0 && scaled < 1e9 ? <i32>scaled : 0;
  return row < rows ? row : row % rows;
}

export function findFastest(pass: usize, _from: i32, _to: i32): void {
  const vxs = column(pass, Pass.VX);
  const vys = column(pass, Pass.VY);
  let fastest: f32 = 0;
  for (let i = integer(pass, Pile.Count) - 1; i >= 0; i--) {
    const squared = get<f32>(vxs, i) * get<f32>(vxs, i) + get<f32>(vys, i) * get<f32>(vys, i);
    if (squared > fastest) fastest = squared;
  }
  put<f32>(pass, Pile.Fastest, fastest);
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

  for (let i = 0; i < count; i++) {
    const row = inline.always(rowAt(get<f32>(column(pass, Pass.Y), i) * scale, rows));
    const cell = row * columns + inline.always(columnAt(get<f32>(column(pass, Pass.X), i) * scale, columns));
    put<i32>(cells, i, cell);
    put<i32>(starts, cell, get<i32>(starts, cell) + 1);
  }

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
    const record = column(pass, Pile.Discs) + <usize>place * RECORD_BYTES;
    const x = get<f32>(xs, i);
    const y = get<f32>(ys, i);
    // Discs at the very same point have no direction to part in, so one is nudged.
    const coincident = x === get<f32>(xs, before) && y === get<f32>(ys, before) && i !== before;
    put<f32>(record, Disc.X, coincident ? x + <f32>(((place * 5) & 15) - 7) / 1024 : x);
    put<f32>(record, Disc.Y, coincident ? y + <f32>((place % 13) + 1) / 1024 : y);
    put<f32>(record, Disc.Radius, get<f32>(column(pass, Pile.Radii), i));
    const own = inline.always(blockOf(pass, place));
    put<f32>(own, Own.VX, get<f32>(column(pass, Pass.VX), i));
    put<f32>(own, Own.VY, get<f32>(column(pass, Pass.VY), i));
    put<f32>(own, Own.RecentVX, get<f32>(column(pass, Pile.RecentVX), i));
    put<f32>(own, Own.RecentVY, get<f32>(column(pass, Pile.RecentVY), i));
  }
}

export function unpackDiscs(pass: usize, from: i32, to: i32): void {
  for (let place = from; place < to; place++) {
    const i = get<i32>(column(pass, Pile.Order), place);
    const own = inline.always(blockOf(pass, place));
    put<f32>(column(pass, Pass.X), i, get<f32>(own, Own.X) + get<f32>(own, Own.MovedX));
    put<f32>(column(pass, Pass.Y), i, get<f32>(own, Own.Y) + get<f32>(own, Own.MovedY));
    put<f32>(column(pass, Pass.VX), i, get<f32>(own, Own.VX));
    put<f32>(column(pass, Pass.VY), i, get<f32>(own, Own.VY));
    put<f32>(column(pass, Pile.RecentVX), i, get<f32>(own, Own.RecentVX));
    put<f32>(column(pass, Pile.RecentVY), i, get<f32>(own, Own.RecentVY));
  }
}

/** Lists the discs within the margin of touching one. Three cells side by side are one run of records. */
function listAround(pass: usize, place: i32, list: usize): i32 {
  const records = column(pass, Pile.Discs);
  const starts = column(pass, Pile.Starts);
  const columns = integer(pass, Pile.Columns);
  const cells = columns * integer(pass, Pile.Rows);
  const own = <usize>place * RECORD_BYTES;
  const x = get<f32>(records + own, Disc.X);
  const y = get<f32>(records + own, Disc.Y);
  const reach = get<f32>(records + own, Disc.Radius) + argument<f32>(pass, Pile.Margin);
  const cell = get<i32>(column(pass, Pile.Cells), get<i32>(column(pass, Pile.Order), place));
  const full = list + <usize>MOST_NEIGHBOURS * ENTRY_BYTES;
  let next = list;
  // Padding ahead of time spares most lists a loop of unpredictable length afterward.
  for (let entry = 0; entry < USUAL_LENGTH; entry++) store<usize>(list + <usize>entry * ENTRY_BYTES, own);
  for (let row = cell - columns; row <= cell + columns; row += columns) {
    const middle = row < 0 ? row + cells : row < cells ? row : row - cells;
    const start = get<i32>(starts, middle - 1);
    const end = <usize>min(get<i32>(starts, middle + 2), start + MOST_CANDIDATES) * RECORD_BYTES;
    for (let other = <usize>start * RECORD_BYTES; other < end; other += RECORD_BYTES) {
      const dx = get<f32>(records + other, Disc.X) - x;
      const dy = get<f32>(records + other, Disc.Y) - y;
      const near = get<f32>(records + other, Disc.Radius) + reach;
      // Written first and kept only if near, which is too unpredictable for a branch.
      store<usize>(next, other);
      next += (<usize>(dx * dx + dy * dy < near * near) & <usize>(other !== own)) * ENTRY_BYTES;
      if (next === full) return MOST_NEIGHBOURS;
    }
  }
  store<usize>(next, own);
  return <i32>((next - list) / ENTRY_BYTES);
}

/** `from` starts a run. The four lists of a group are padded to one length with the disc itself. */
export function listNeighbours(pass: usize, from: i32, to: i32): void {
  const records = column(pass, Pile.Discs);
  const count = integer(pass, Pile.Count);
  let list: usize = 0;
  for (let group = from; group < to; group += 4) {
    if (group % DISCS_A_RUN === 0)
      list = column(pass, Pile.Lists) + <usize>(group >> 2) * MOST_NEIGHBOURS * ENTRY_BYTES;
    let longest = 0;
    for (let place = group; place < group + 4; place++) {
      const found = place < count ? listAround(pass, place, list + 4 * <usize>(place & 3)) : 0;
      put<f32>(records + <usize>place * RECORD_BYTES, Disc.Neighbours, <f32>found);
      longest = max(longest, found);
    }
    for (let place = group; place < group + 4 && (longest > USUAL_LENGTH || group + 4 > count); place++) {
      const own = <usize>place * RECORD_BYTES;
      for (let entry = <i32>get<f32>(records + own, Disc.Neighbours); entry < longest; entry++) {
        put<usize>(list + <usize>entry * ENTRY_BYTES, place & 3, own);
      }
    }
    put<usize>(column(pass, Pile.Extents), group >> 1, list);
    list += <usize>longest * ENTRY_BYTES;
    put<usize>(column(pass, Pile.Extents), (group >> 1) + 1, list);
  }
}
