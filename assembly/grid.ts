// A uniform grid for neighbour searches, which any scene can use. Bodies are sorted by cell, row by row,
// so the 3 × 3 cells around a body are three contiguous ranges of the sorted order.
import { Floats, Ints, Pass } from "./runtime";

/** A row number beyond this would overflow an i32, so a body that high is put in row 0. */
const MAX_ROW: f32 = 1e9;

/** Extend this to find the bodies within one cell size of a body. `SortIntoCells` must have run first. */
export abstract class NeighbourGrid extends Pass {
  /** The cell index of each body. */
  cells: Ints;
  /** Body indices, sorted by cell. A position in this array is called a slot. */
  order: Ints;
  /** The first slot of each cell, followed by the body count. */
  starts: Ints;
  columns: i32;
  rows: i32;

  /** Returns the cell `rowOffset` (-1, 0 or 1) rows above `cell`. Rows wrap around. */
  offsetRow(cell: i32, rowOffset: i32): i32 {
    const cellCount = this.columns * this.rows;
    const shifted = cell + rowOffset * this.columns;
    if (shifted < 0) return shifted + cellCount;
    return shifted < cellCount ? shifted : shifted - cellCount;
  }

  /** Returns the first slot of the three cells in a row that are centred on `cell`. */
  getRangeStart(cell: i32): i32 {
    return this.starts[cell - 1];
  }

  /** Returns the slot just past those three cells. */
  getRangeEnd(cell: i32): i32 {
    return this.starts[cell + 2];
  }
}

/** Sorts bodies by cell with a counting sort. The sort is stable, so the order depends only on the positions. */
@kernel
@barrier
export class SortIntoCells extends NeighbourGrid {
  x: Floats;
  y: Floats;
  left: f32;
  bottom: f32;
  inverseCellSize: f32;

  /** Clamps any x, even NaN, so that the first and last columns stay empty and every body has a cell on each side. */
  findColumn(x: f32): i32 {
    const scaled = (x - this.left) * this.inverseCellSize;
    let column = 0;
    if (scaled > 0) column = scaled < <f32>(this.columns - 3) ? <i32>scaled : this.columns - 3;
    return 1 + column;
  }

  /** Rows wrap around above the grid, so a scene does not need a ceiling. */
  findRow(y: f32): i32 {
    const scaled = (y - this.bottom) * this.inverseCellSize;
    const row = scaled > 0 && scaled < MAX_ROW ? <i32>scaled : 0;
    return row < this.rows ? row : row % this.rows;
  }

  run(from: i32, to: i32): void {
    const starts = this.starts;
    const cellCount = this.columns * this.rows;
    for (let cell = 0; cell <= cellCount; cell++) starts[cell] = 0;
    for (let i = from; i < to; i++) {
      const cell = this.findRow(this.y[i]) * this.columns + this.findColumn(this.x[i]);
      this.cells[i] = cell;
      starts[cell] += 1;
    }

    // The prefix sum gives the end of each cell. Filling the cells backwards then leaves their starts.
    for (let cell = 0, total = 0; cell <= cellCount; cell++) {
      total += starts[cell];
      starts[cell] = total;
    }
    for (let i = to - 1; i >= from; i--) {
      const cell = this.cells[i];
      const slot = starts[cell] - 1;
      starts[cell] = slot;
      this.order[slot] = i;
    }
  }
}
