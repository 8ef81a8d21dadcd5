// Puts the stars in order along a Hilbert curve, so that any run of them is a compact patch of sky.
import { abs, Column, choose, eachBody, Floats, Ints, Pass, Real, splat } from "../runtime";

/** The curve passes through 4¹² cells, the most that a float can count. */
const HALVINGS = 12;
/** The sort takes a place on the curve in three digits, of this many values each. */
export const DIGITS = 256;

@kernel(eachBody)
export class PlaceOnCurve extends Pass {
  stageX: Column;
  stageY: Column;
  places: Column;
  /** Where most stars are. Beyond that the cells widen, so that a runaway costs the rest no detail. */
  middleX: Real;
  middleY: Real;
  extent: Real;

  squeezed(offset: Real): Real {
    return splat(0.5) + (splat(0.5) * offset) / (abs(offset) + this.extent);
  }

  each(): void {
    const one = splat(1);
    let x = this.squeezed(this.stageX - this.middleX);
    let y = this.squeezed(this.stageY - this.middleY);
    let place = splat(0);
    for (let halving = 0; halving < HALVINGS; halving++) {
      const right = x > splat(0.5);
      const upper = y > splat(0.5);
      place =
        place * splat(4) + choose(upper, choose(right, splat(2), one), choose(right, splat(3), splat(0)));
      // The curve runs through the upper quarters as through the whole, and through the lower ones mirrored.
      const across = choose(right, x + x - one, x + x);
      const up = choose(upper, y + y - one, y + y);
      x = choose(upper, across, choose(right, one - up, up));
      y = choose(upper, up, choose(right, one - across, across));
    }
    this.places = place;
  }
}

/** A radix sort. It is stable, so the order follows from the state alone. */
@kernel
@barrier
export class SortAlongCurve extends Pass {
  places: Floats;
  order: Ints;
  unsorted: Ints;
  /** For each of the three digits, where the stars with each value go next. */
  tallies: Ints;

  run(_from: i32, count: i32): void {
    const low = this.tallies;
    const middle = low.from(DIGITS);
    const high = middle.from(DIGITS);
    for (let value = 0; value < 3 * DIGITS; value++) low[value] = 0;
    for (let i = 0; i < count; i++) {
      const place = <i32>this.places[i];
      low[place & 255] += 1;
      middle[(place >> 8) & 255] += 1;
      high[place >> 16] += 1;
    }
    for (let value = 0, total = 0; value < 3 * DIGITS; value++) {
      const tally = low[value];
      low[value] = total % count;
      total += tally;
    }
    for (let i = 0; i < count; i++) this.deal(i, 0, low, this.order);
    for (let k = 0; k < count; k++) this.deal(this.order[k], 8, middle, this.unsorted);
    for (let k = 0; k < count; k++) this.deal(this.unsorted[k], 16, high, this.order);
  }

  deal(star: i32, shift: i32, next: Ints, into: Ints): void {
    const value = (<i32>this.places[star] >> shift) & 255;
    into[next[value]] = star;
    next[value] += 1;
  }
}
