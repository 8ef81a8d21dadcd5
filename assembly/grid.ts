// A neighbour grid for any scene: bodies sorted by square cell, so that those near one lie in three runs.
import { Floats, Ints, Pass } from "./runtime";

/** A kernel that extends this finds the bodies within a cell's side of one, once `SortIntoCells` has run. */
export abstract class Neighbours extends Pass {
  /** Each body's cell. */
  cells: Ints;
  /** The bodies in the order of their cells, and the place in that order at which each cell starts. */
  order: Ints;
  starts: Ints;
  columns: i32;
  rows: i32;

  /** The cell `up` rows above one, for an `up` of -1, 0 or 1. */
  above(cell: i32, up: i32): i32 {
    const all = this.columns * this.rows;
    const moved = cell + up * this.columns;
    return moved < 0 ? moved + all : moved < all ? moved : moved - all;
  }

  /** A cell and the two beside it hold the places from `firstBeside` up to `endBeside`. */
  firstBeside(cell: i32): i32 {
    return this.starts[cell - 1];
  }

  endBeside(cell: i32): i32 {
    return this.starts[cell + 2];
  }
}

/** A counting sort. It is stable, so the order follows from the state alone. */
@kernel
@barrier
export class SortIntoCells extends Neighbours {
  x: Floats;
  y: Floats;
  left: f32;
  bottom: f32;
  cellsPerUnit: f32;

  /** Any x, NaN included, lands between the empty cells at a row's ends. */
  columnAt(x: f32): i32 {
    const scaled = (x - this.left) * this.cellsPerUnit;
    return 1 + (scaled > 0 ? (scaled < <f32>(this.columns - 3) ? <i32>scaled : this.columns - 3) : 0);
  }

  /** The rows repeat upward, so that a scene needs no lid. */
  rowAt(y: f32): i32 {
    const scaled = (y - this.bottom) * this.cellsPerUnit;
    const row = scaled > 0 && scaled < 1e9 ? <i32>scaled : 0;
    return row < this.rows ? row : row % this.rows;
  }

  run(from: i32, to: i32): void {
    const starts = this.starts;
    const all = this.columns * this.rows;
    for (let cell = 0; cell <= all; cell++) starts[cell] = 0;
    for (let i = from; i < to; i++) {
      const cell = this.rowAt(this.y[i]) * this.columns + this.columnAt(this.x[i]);
      this.cells[i] = cell;
      starts[cell] += 1;
    }

    // Running totals are each cell's end; filling backward turns them into its start.
    for (let cell = 0, total = 0; cell <= all; cell++) {
      total += starts[cell];
      starts[cell] = total;
    }
    for (let i = to - 1; i >= from; i--) {
      const cell = this.cells[i];
      const place = starts[cell] - 1;
      starts[cell] = place;
      this.order[place] = i;
    }
  }
}
