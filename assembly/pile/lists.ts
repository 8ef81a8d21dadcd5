import { Neighbours } from "../grid";
import {
  Bits,
  countFrom,
  Floats,
  fieldOf,
  Ints,
  multiplyBits,
  RECORD_WORDS,
  Real,
  Reals,
  splat,
  splatBits,
  toBitmask,
  WIDTH,
} from "../runtime";
import { DISCS_A_RUN, Disc, Entry, MOST_NEIGHBOURS } from "./layout";

const RECORD_BYTES = 4 * RECORD_WORDS;
/** The most discs that one examines in a row of cells. */
const MOST_CANDIDATES = 48;
/** This many are examined at once, and any past the row's end are masked out. */
const GROUP = 2 * WIDTH;
const USUAL_LENGTH = 8;

/** Lists the discs within a margin of touching each. The lists of four discs are padded to one length with the disc itself. */
@kernel
@barrier(DISCS_A_RUN)
export class ListNeighbours extends Neighbours {
  count: i32;
  margin: f32;
  discs: Floats;
  lists: Ints;
  extents: Ints;

  run(from: i32, to: i32): void {
    let list = this.lists;
    for (let four = from; four < to; four += 4) {
      if (four % DISCS_A_RUN === 0) list = this.lists.from((four >> 2) * MOST_NEIGHBOURS * Entry.Words);
      // Padding ahead of time spares most lists a loop of unpredictable length afterward.
      for (let place = four; place < four + 4; place += WIDTH) {
        const own = multiplyBits(countFrom(place), splatBits(RECORD_BYTES));
        for (let entry = 0; entry < USUAL_LENGTH; entry++)
          store<Bits>(changetype<usize>(list.from(entry * Entry.Words + (place & 3))), own);
      }
      let longest = 0;
      for (let place = four; place < four + 4; place++) {
        const found = place < this.count ? this.listAround(place, list.from(place & 3)) : 0;
        this.discs[place * RECORD_WORDS + Disc.Neighbours] = <f32>found;
        longest = max(longest, found);
      }
      for (let place = four; place < four + 4 && (longest > USUAL_LENGTH || four + 4 > this.count); place++) {
        for (let entry = <i32>this.discs[place * RECORD_WORDS + Disc.Neighbours]; entry < longest; entry++)
          list[entry * Entry.Words + (place & 3)] = place * RECORD_BYTES;
      }
      this.extents[four >> 1] = changetype<i32>(list);
      list = list.from(longest * Entry.Words);
      this.extents[(four >> 1) + 1] = changetype<i32>(list);
    }
  }

  /** Bit k is set if the disc at `first` + k is near, for one vector of discs. */
  nearIn(first: i32, x: Real, y: Real, reach: Real): i32 {
    const others = changetype<Reals>(this.discs).from(first * RECORD_WORDS);
    const dx = fieldOf(others, Disc.X) - x;
    const dy = fieldOf(others, Disc.Y) - y;
    const near = fieldOf(others, Disc.Radius) + reach;
    return toBitmask(dx * dx + dy * dy < near * near);
  }

  /** Adds to a list from the three cells round `middle`, and returns the list's new end. */
  listRow(place: i32, middle: i32, next: Ints, full: Ints): Ints {
    const disc = this.discs.from(place * RECORD_WORDS);
    const x = splat(disc[Disc.X]);
    const y = splat(disc[Disc.Y]);
    const reach = splat(disc[Disc.Radius] + this.margin);
    let first = this.firstBeside(middle);
    const end = min(this.endBeside(middle), first + MOST_CANDIDATES);
    do {
      let mask = this.nearIn(first, x, y, reach) | (this.nearIn(first + WIDTH, x, y, reach) << WIDTH);
      mask &= (1 << min(end - first, GROUP)) - 1;
      // The disc itself is no neighbour.
      mask &= ~((<i32>(<u32>(place - first) < <u32>GROUP)) << (place - first));
      // Few rows have more than three, so the loop below, whose length is unpredictable, seldom runs.
      if (WIDTH > 1 && next.from(2 * Entry.Words) < full) {
        next = append(next, first, mask);
        mask &= mask - 1;
        next = append(next, first, mask);
        mask &= mask - 1;
        next = append(next, first, mask);
        mask &= mask - 1;
      }
      for (; mask !== 0 && next < full; mask &= mask - 1) next = append(next, first, mask);
      first += GROUP;
    } while (first < end);
    return next;
  }

  /** Returns how many it found. */
  listAround(place: i32, list: Ints): i32 {
    const cell = this.cells[this.order[place]];
    const full = list.from(MOST_NEIGHBOURS * Entry.Words);
    let next = this.listRow(place, this.above(cell, -1), list, full);
    next = this.listRow(place, cell, next, full);
    next = this.listRow(place, this.above(cell, 1), next, full);
    if (next < full) next[Entry.Record] = place * RECORD_BYTES;
    return <i32>((changetype<usize>(next) - changetype<usize>(list)) / <usize>(4 * Entry.Words));
  }
}

/** Writes the first disc of a mask, and keeps it only if there was one: no branch. */
function append(next: Ints, first: i32, mask: i32): Ints {
  next[Entry.Record] = (first + ctz(mask)) * RECORD_BYTES;
  return next.from(<i32>(mask !== 0) * Entry.Words);
}
