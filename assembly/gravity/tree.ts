// Barnes and Hut's method: a patch of stars that is small for its distance pulls as one body.
//
// The stars lie along a curve, so the tree needs no pointers. Node 1 is all of them, node n has the
// halves 2n and 2n + 1, and the star at place k is node `leaves` + k.
import { Floats, Ints, Pass, RECORD_WORDS, Reals, splat, sqrt, WIDTH } from "../runtime";

/** This many neighbours walk the tree together, and each node that they meet pulls them all. */
export const STARS_A_GROUP = 128;

export enum Patch {
  X,
  Y,
  Stars,
  /** The mean squared distance of its stars from its centre. */
  Spread,
}

abstract class Tree extends Pass {
  nodes: Floats;
  leaves: i32;
  count: i32;
  order: Ints;
  /** The stars' positions in that order, padded to whole groups. */
  sortedX: Floats;
  sortedY: Floats;

  node(number: i32): Floats {
    return this.nodes.from(number * RECORD_WORDS);
  }
}

/** Places past the last star repeat it, with no mass. */
@kernel
@barrier(4096)
export class PlantLeaves extends Tree {
  stageX: Floats;
  stageY: Floats;

  run(from: i32, to: i32): void {
    for (let place = from; place < to; place++) {
      const star = this.order[min(place, this.count - 1)];
      const leaf = this.node(this.leaves + place);
      leaf[Patch.X] = this.stageX[star];
      leaf[Patch.Y] = this.stageY[star];
      leaf[Patch.Stars] = place < this.count ? 1 : 0;
      this.sortedX[place] = this.stageX[star];
      this.sortedY[place] = this.stageY[star];
    }
  }
}

/** Makes one level of the tree from the level below. */
@kernel
@barrier(4096)
export class JoinHalves extends Tree {
  firstNode: i32;

  run(from: i32, to: i32): void {
    for (let number = this.firstNode + from; number < this.firstNode + to; number++) {
      const a = this.node(2 * number);
      const b = this.node(2 * number + 1);
      const stars = a[Patch.Stars] + b[Patch.Stars];
      const share = b[Patch.Stars] / stars;
      const dx = b[Patch.X] - a[Patch.X];
      const dy = b[Patch.Y] - a[Patch.Y];
      const both = this.node(number);
      both[Patch.X] = a[Patch.X] + share * dx;
      both[Patch.Y] = a[Patch.Y] + share * dy;
      both[Patch.Stars] = stars;
      both[Patch.Spread] =
        (1 - share) * (a[Patch.Spread] + share * (dx * dx + dy * dy)) + share * b[Patch.Spread];
    }
  }
}

/** Its range counts groups. */
@kernel
@barrier(8)
export class WalkTree extends Tree {
  softeningSquared: f32;
  /** A node pulls as one body when its spread is under this share of its smoothed distance squared. */
  opening: f32;
  smoothingSquared: f32;
  mass: f32;
  /** It sums mass over distance into `outX`, for the energy, in place of the acceleration. */
  potential: bool;
  sumsX: Reals;
  sumsY: Reals;
  outX: Floats;
  outY: Floats;

  run(from: i32, to: i32): void {
    for (let first = from * STARS_A_GROUP; first < to * STARS_A_GROUP; first += STARS_A_GROUP) {
      for (let k = first; k < first + STARS_A_GROUP; k += WIDTH) {
        this.sumsX[k] = splat(0);
        this.sumsY[k] = splat(0);
      }
      this.walk(first);
      for (let k = first; k < min(first + STARS_A_GROUP, this.count); k++) {
        this.outY[this.order[k]] = changetype<Floats>(this.sumsY)[k] * this.mass;
        this.outX[this.order[k]] = changetype<Floats>(this.sumsX)[k] * this.mass;
      }
    }
  }

  walk(first: i32): void {
    let left = this.sortedX[first];
    let right = left;
    let bottom = this.sortedY[first];
    let top = bottom;
    for (let k = first + 1; k < first + STARS_A_GROUP; k++) {
      left = min(left, this.sortedX[k]);
      right = max(right, this.sortedX[k]);
      bottom = min(bottom, this.sortedY[k]);
      top = max(top, this.sortedY[k]);
    }
    let number = 2;
    while (number > 1) {
      const node = this.node(number);
      const dx = gap(node[Patch.X], left, right);
      const dy = gap(node[Patch.Y], bottom, top);
      if (node[Patch.Spread] > this.opening * (dx * dx + dy * dy + this.smoothingSquared)) {
        number *= 2;
        continue;
      }
      if (node[Patch.Stars] > 0) this.pull(node, first);
      // On to the next node along, and up to the largest that starts there.
      number++;
      number /= number & -number;
    }
  }

  pull(node: Floats, first: i32): void {
    const x = splat(node[Patch.X]);
    const y = splat(node[Patch.Y]);
    const stars = splat(node[Patch.Stars]);
    const softening = splat(this.softeningSquared);
    for (let k = first; k < first + STARS_A_GROUP; k += WIDTH) {
      const dx = x - changetype<Reals>(this.sortedX)[k];
      const dy = y - changetype<Reals>(this.sortedY)[k];
      const squared = softening + dx * dx + dy * dy;
      if (this.potential) this.sumsX[k] += stars / sqrt(squared);
      else {
        const pull = stars / (squared * sqrt(squared));
        this.sumsX[k] += dx * pull;
        this.sumsY[k] += dy * pull;
      }
    }
  }
}

/** How far a value is outside a range. */
function gap(value: f32, least: f32, most: f32): f32 {
  const outside = abs(value - 0.5 * (least + most)) - 0.5 * (most - least);
  return 0.5 * (outside + abs(outside));
}
