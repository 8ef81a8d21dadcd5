// The pressure's equation on ever coarser grids, each with one cell for four of the last. All lie in
// the same arrays, one after another. Most of a tank is air, so kernels go by a list of its wet strips.
import { choose, Floats, firsts, Ints, Pass, Real, Reals, seconds, splat, WIDTH } from "../runtime";

export const CELLS_A_STRIP = 8;
/** A range counts batches of strips, and each batch has its own sums, so that they have one order on any threads. */
export const STRIPS_A_BATCH = 32;
/** Jacobi's method smooths best when it goes this far. */
const DAMPING: f32 = 0.8;

/** An entry in the list: a strip's first cell, and where that is in the grids on either side. */
export enum Strip {
  Cell,
  Finer,
  Coarser,
  Words,
}

/** Calls `kernel.at` with each wet cell, its strip and its place in that. */
export function eachWetCell<Kernel>(kernel: Kernel, from: i32, to: i32): void {
  const end = min(to * STRIPS_A_BATCH, kernel.stripCount);
  for (let index = from * STRIPS_A_BATCH; index < end; index++) {
    const strip = kernel.strips.from(index * Strip.Words);
    for (let k = 0; k < CELLS_A_STRIP; k += WIDTH) kernel.at(strip[Strip.Cell] + k, strip, k);
  }
}

/** The same, for a kernel whose `at` returns something to add up. */
export function sumOverWetCells<Kernel>(kernel: Kernel, from: i32, to: i32): void {
  for (let batch = from; batch < to; batch++) {
    const end = min((batch + 1) * STRIPS_A_BATCH, kernel.stripCount);
    for (let k = 0; k < CELLS_A_STRIP; k += WIDTH) {
      let sum = splat(0);
      for (let index = batch * STRIPS_A_BATCH; index < end; index++)
        sum += kernel.at(kernel.strips[index * Strip.Words + Strip.Cell] + k);
      kernel.sums[batch * CELLS_A_STRIP + k] = sum;
    }
  }
}

export abstract class Level extends Pass {
  strips: Ints;
  stripCount: i32;
  stride: i32;
  finerStride: i32;
  east: Reals;
  north: Reals;
  leak: Reals;
  /** The sum of a cell's links, and the damping over that. Both are 0 in air. */
  diagonal: Reals;
  relaxation: Reals;

  /** What some pressures drive out of a cell. */
  driven(pressures: Reals, cell: i32): Real {
    const below = cell - this.stride;
    const sideways = this.east[cell] * pressures[cell + 1] + this.east[cell - 1] * pressures[cell - 1];
    const upright = this.north[cell] * pressures[cell + this.stride] + this.north[below] * pressures[below];
    return this.diagonal[cell] * pressures[cell] - sideways - upright;
  }

  /** The sum of the four finer cells that make each of these. */
  ofFour(values: Reals, strip: Ints, k: i32): Real {
    const low = values.from(strip[Strip.Finer]);
    const high = low.from(this.finerStride);
    return firsts(low, k) + seconds(low, k) + firsts(high, k) + seconds(high, k);
  }
}

/** Lists the strips of a level that have water, or that stand for finer ones that have. */
@kernel
@barrier
export class ListWetStrips extends Pass {
  /** The leaks of the finest level, or else of the next finer. Only wet cells have one. */
  leak: Floats;
  finest: bool;
  origin: i32;
  stride: i32;
  finerOrigin: i32;
  finerStride: i32;
  coarserOrigin: i32;
  coarserStride: i32;
  cellsAcross: i32;
  strips: Ints;
  found: Ints;

  run(_from: i32, rows: i32): void {
    let count = 0;
    for (let row = 0; row < rows; row++) {
      for (let column = 0; column < this.cellsAcross; column += CELLS_A_STRIP) {
        const cell = this.origin + row * this.stride + column;
        const finer = this.finerOrigin + 2 * (row * this.finerStride + column);
        const wet = this.finest
          ? this.isWet(cell)
          : this.isWet(finer) ||
            this.isWet(finer + CELLS_A_STRIP) ||
            this.isWet(finer + this.finerStride) ||
            this.isWet(finer + this.finerStride + CELLS_A_STRIP);
        if (!wet) continue;
        const strip = this.strips.from(count++ * Strip.Words);
        strip[Strip.Cell] = cell;
        strip[Strip.Finer] = finer;
        strip[Strip.Coarser] = this.coarserOrigin + (row >> 1) * this.coarserStride + (column >> 1);
      }
    }
    this.found[0] = count;
  }

  isWet(first: i32): bool {
    const bits = changetype<Ints>(this.leak).from(first);
    return (bits[0] | bits[1] | bits[2] | bits[3] | bits[4] | bits[5] | bits[6] | bits[7]) !== 0;
  }
}

/** A coarse link stands for two fine ones, over twice their length. */
@kernel(eachWetCell)
@barrier(16)
export class CoarsenLinks extends Level {
  at(cell: i32, strip: Ints, k: i32): void {
    const half = splat(0.5);
    const east = this.east.from(strip[Strip.Finer]);
    const north = this.north.from(strip[Strip.Finer] + this.finerStride);
    this.east[cell] = half * (seconds(east, k) + seconds(east.from(this.finerStride), k));
    this.north[cell] = half * (firsts(north, k) + seconds(north, k));
    this.leak[cell] = half * this.ofFour(this.leak, strip, k);
  }
}

@kernel(eachWetCell)
@barrier(16)
export class SumLinks extends Level {
  at(cell: i32, _strip: Ints, _k: i32): void {
    const links = this.east[cell] + this.east[cell - 1] + this.north[cell] + this.north[cell - this.stride];
    const diagonal = this.leak[cell] + links;
    this.diagonal[cell] = diagonal;
    this.relaxation[cell] = choose(diagonal > splat(0), splat(DAMPING) / diagonal, splat(0));
  }
}
