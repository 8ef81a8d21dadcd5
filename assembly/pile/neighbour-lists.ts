// The pile's broad phase. It builds Verlet lists: neighbour lists with a margin, which last several substeps.
import { NeighbourGrid } from "../grid";
import {
  Bits,
  countFrom,
  Floats,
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
import { Contact, DISCS_PER_BATCH, DiscRecord, MAX_NEIGHBOURS } from "./layout";

const RECORD_BYTES = 4 * RECORD_WORDS;
/** A disc tests at most this many others in each row of cells, which bounds the cost when discs are crushed together. */
const MAX_CANDIDATES_PER_ROW = 48;
/** Candidates are tested two vectors at a time, and any past the end of the row are masked out. */
const CANDIDATES_PER_TEST = 2 * WIDTH;
/** This many entries of every list are padded in advance. Few lists are longer. */
const PREFILLED_ENTRIES = 8;

/**
 * Lists, for each disc, the discs that are within `margin` of touching it. The four lists of a block are
 * padded to the same length with each disc's own record.
 */
@kernel
@barrier(DISCS_PER_BATCH)
export class BuildNeighbourLists extends NeighbourGrid {
  count: i32;
  /** In metres. */
  margin: f32;
  discs: Floats;
  sortedX: Reals;
  sortedY: Reals;
  sortedRadii: Reals;
  lists: Ints;
  listBounds: Ints;

  run(from: i32, to: i32): void {
    let list = this.lists;
    for (let blockStart = from; blockStart < to; blockStart += 4) {
      const blockEnd = blockStart + 4;
      if (blockStart % DISCS_PER_BATCH === 0)
        list = this.lists.from((blockStart >> 2) * MAX_NEIGHBOURS * Contact.WordCount);

      // Padding in advance lets most blocks skip the padding loop below, whose branches are hard to predict.
      for (let slot = blockStart; slot < blockEnd; slot += WIDTH) {
        const ownRecords = multiplyBits(countFrom(slot), splatBits(RECORD_BYTES));
        for (let entry = 0; entry < PREFILLED_ENTRIES; entry++)
          store<Bits>(changetype<usize>(list.from(entry * Contact.WordCount + (slot & 3))), ownRecords);
      }

      let maxLength = 0;
      for (let slot = blockStart; slot < blockEnd; slot++) {
        const length = slot < this.count ? this.findNeighbours(slot, list.from(slot & 3)) : 0;
        this.discs[slot * RECORD_WORDS + DiscRecord.NeighbourCount] = <f32>length;
        maxLength = max(maxLength, length);
      }

      if (maxLength > PREFILLED_ENTRIES || blockEnd > this.count) {
        for (let slot = blockStart; slot < blockEnd; slot++) {
          const length = <i32>this.discs[slot * RECORD_WORDS + DiscRecord.NeighbourCount];
          for (let entry = length; entry < maxLength; entry++)
            list[entry * Contact.WordCount + (slot & 3)] = slot * RECORD_BYTES;
        }
      }

      // Each block of four slots has two bounds.
      const bounds = blockStart >> 1;
      this.listBounds[bounds] = changetype<i32>(list);
      list = list.from(maxLength * Contact.WordCount);
      this.listBounds[bounds + 1] = changetype<i32>(list);
    }
  }

  /** Tests one vector of discs. Bit k of the result is set if the disc in `firstSlot` + k overlaps the given circle. */
  testCandidates(firstSlot: i32, x: Real, y: Real, searchRadius: Real): i32 {
    const dx = this.sortedX[firstSlot] - x;
    const dy = this.sortedY[firstSlot] - y;
    const maxDistance = this.sortedRadii[firstSlot] + searchRadius;
    return toBitmask(dx * dx + dy * dy < maxDistance * maxDistance);
  }

  /** Appends the neighbours in the three cells centred on `centreCell`, from `next` up to `limit`. Returns the new `next`. */
  searchRow(slot: i32, centreCell: i32, next: Ints, limit: Ints): Ints {
    const disc = this.discs.from(slot * RECORD_WORDS);
    const x = splat(disc[DiscRecord.X]);
    const y = splat(disc[DiscRecord.Y]);
    const searchRadius = splat(disc[DiscRecord.Radius] + this.margin);
    let first = this.getRangeStart(centreCell);
    const end = min(this.getRangeEnd(centreCell), first + MAX_CANDIDATES_PER_ROW);
    do {
      let hits = this.testCandidates(first, x, y, searchRadius);
      hits |= this.testCandidates(first + WIDTH, x, y, searchRadius) << WIDTH;
      hits &= (1 << min(end - first, CANDIDATES_PER_TEST)) - 1;
      // A disc is not its own neighbour. The unsigned comparison also rejects a negative bit index.
      const ownBit = slot - first;
      const includesSelf = <u32>ownBit < <u32>CANDIDATES_PER_TEST;
      hits &= ~((<i32>includesSelf) << ownBit);
      // Few rows have more than three hits. Appending three without branching means that the loop below,
      // whose length is hard to predict, seldom runs. `hits &= hits - 1` clears the lowest set bit.
      if (WIDTH > 1 && next.from(2 * Contact.WordCount) < limit) {
        next = appendLowestHit(next, first, hits);
        hits &= hits - 1;
        next = appendLowestHit(next, first, hits);
        hits &= hits - 1;
        next = appendLowestHit(next, first, hits);
        hits &= hits - 1;
      }
      for (; hits !== 0 && next < limit; hits &= hits - 1) next = appendLowestHit(next, first, hits);
      first += CANDIDATES_PER_TEST;
    } while (first < end);
    return next;
  }

  /** Fills one disc's list, and returns its length. */
  findNeighbours(slot: i32, list: Ints): i32 {
    const cell = this.cells[this.order[slot]];
    const limit = list.from(MAX_NEIGHBOURS * Contact.WordCount);
    let next = this.searchRow(slot, this.offsetRow(cell, -1), list, limit);
    next = this.searchRow(slot, cell, next, limit);
    next = this.searchRow(slot, this.offsetRow(cell, 1), next, limit);
    // A branchless append may have overwritten the padding just past the end.
    if (next < limit) next[Contact.Neighbour] = slot * RECORD_BYTES;
    const bytesWritten = changetype<usize>(next) - changetype<usize>(list);
    return <i32>(bytesWritten / <usize>(4 * Contact.WordCount));
  }
}

/** Appends the disc for the lowest set bit of `hits`. To avoid a branch it always writes, but advances only if a bit is set. */
function appendLowestHit(next: Ints, firstSlot: i32, hits: i32): Ints {
  next[Contact.Neighbour] = (firstSlot + ctz(hits)) * RECORD_BYTES;
  return next.from(<i32>(hits !== 0) * Contact.WordCount);
}
