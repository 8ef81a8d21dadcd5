import { Neighbours } from "../grid";
import { Floats, Ints, RECORD_WORDS } from "../runtime";
import { DISCS_A_RUN, Disc, Entry, MOST_NEIGHBOURS } from "./layout";

const RECORD_BYTES = 4 * RECORD_WORDS;
/** The most discs that one examines in a row of cells. */
const MOST_CANDIDATES = 48;
const USUAL_LENGTH = 8;

/** Lists the discs within a margin of touching each. The lists of four discs are padded to one length with the disc itself. */
@kernel
@waits(DISCS_A_RUN)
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

  /** Returns how many it found. */
  listAround(place: i32, list: Ints): i32 {
    const own = place * RECORD_BYTES;
    const disc = this.discs.fromByte(own);
    const x = disc[Disc.X];
    const y = disc[Disc.Y];
    const reach = disc[Disc.Radius] + this.margin;
    const cell = this.cells[this.order[place]];
    const full = list.from(MOST_NEIGHBOURS * Entry.Words);
    let next = list;
    // Padding ahead of time spares most lists a loop of unpredictable length afterward.
    for (let entry = 0; entry < USUAL_LENGTH; entry++) list[entry * Entry.Words] = own;
    for (let up = -1; up <= 1; up++) {
      const middle = this.above(cell, up);
      const first = this.firstBeside(middle);
      const end = min(this.endBeside(middle), first + MOST_CANDIDATES) * RECORD_BYTES;
      for (let offset = first * RECORD_BYTES; offset < end; offset += RECORD_BYTES) {
        const other = this.discs.fromByte(offset);
        const dx = other[Disc.X] - x;
        const dy = other[Disc.Y] - y;
        const near = other[Disc.Radius] + reach;
        // Written first and kept only if near, which is too unpredictable for a branch.
        next[Entry.Record] = offset;
        next = next.fromByte(
          (<i32>(dx * dx + dy * dy < near * near) & <i32>(offset !== own)) * (4 * Entry.Words),
        );
        if (next === full) return MOST_NEIGHBOURS;
      }
    }
    next[Entry.Record] = own;
    return <i32>((changetype<usize>(next) - changetype<usize>(list)) / <usize>(4 * Entry.Words));
  }
}
