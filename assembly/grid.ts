// A uniform grid for neighbour searches, which any scene can use. Bodies are sorted by cell, row by row,
// so the 3 × 3 cells around a body are three contiguous ranges of the sorted order.
import {
  addBits,
  Bits,
  bodyIndex,
  eachBody,
  Floats,
  floor,
  Ints,
  Pass,
  pmax,
  pmin,
  Real,
  Reals,
  splat,
  toBitmask,
  toInteger,
  WIDTH,
} from "./runtime";

/** A row number beyond this would overflow an i32, so a body that high is put in row 0. */
const MAX_ROW: f32 = 1e9;

/** Extend this to find the bodies within one cell size of a body. The sort below must have run first. */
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

// The four kernels below are a counting sort. It is stable, so the order depends only on the positions, and not on
// how many parts the bodies are divided into for the threads.

@kernel(eachBody)
@barrier(4096)
export class FindCells extends Pass {
  x: Reals;
  y: Reals;
  cells: Ints;
  left: Real;
  bottom: Real;
  inverseCellSize: Real;
  columns: i32;
  rows: i32;

  each(): void {
    const body = bodyIndex();
    // Any x is clamped, even NaN, so that the first and last columns stay empty and every body has a cell on each side.
    const scaledX = pmax(splat(0), (this.x[body] - this.left) * this.inverseCellSize);
    const column = floor(pmin(scaledX, splat(<f32>(this.columns - 3)))) + splat(1);
    const row = floor(pmax(splat(0), (this.y[body] - this.bottom) * this.inverseCellSize));
    const output = changetype<usize>(this.cells.from(body));
    if (toBitmask(row < splat(<f32>this.rows)) === (1 << WIDTH) - 1) {
      store<Bits>(output, toInteger(row * splat(<f32>this.columns) + column));
      return;
    }
    // Rows wrap around above the grid, so a scene does not need a ceiling.
    store<Real>(output, row);
    for (let lane = 0; lane < WIDTH; lane++) {
      const laneRow = changetype<Floats>(output)[lane];
      this.cells[body + lane] = laneRow < MAX_ROW ? (<i32>laneRow % this.rows) * this.columns : 0;
    }
    store<Bits>(output, addBits(load<Bits>(output), toInteger(column)));
  }
}

/** The range of these kernels counts parts: equal runs of consecutive bodies, each with its own count for every cell. */
abstract class CellSortPass extends NeighbourGrid {
  count: i32;
  partCount: i32;
  partCounts: Ints;

  getCounts(part: i32): Ints {
    return this.partCounts.from(part * this.columns * this.rows);
  }

  getFirstBody(part: i32): i32 {
    return (part * this.count) / this.partCount;
  }
}

@kernel
@barrier(1)
export class CountCells extends CellSortPass {
  run(from: i32, to: i32): void {
    for (let part = from; part < to; part++) {
      const counts = this.getCounts(part);
      // A whole vector must not run past the last cell, into the counts of another thread.
      let cell = 0;
      for (; cell + WIDTH <= this.columns * this.rows; cell += WIDTH)
        changetype<Reals>(counts)[cell] = splat(0);
      for (; cell < this.columns * this.rows; cell++) counts[cell] = 0;
      for (let i = this.getFirstBody(part), end = this.getFirstBody(part + 1); i < end; i++)
        counts[this.cells[i]] += 1;
    }
  }
}

/** A prefix sum, which turns each count into the slot of that part's first body in that cell. */
@kernel
@barrier
export class FindCellStarts extends CellSortPass {
  run(_from: i32, partCount: i32): void {
    const cellCount = this.columns * this.rows;
    let total = 0;
    for (let cell = 0; cell < cellCount; cell++) {
      this.starts[cell] = total;
      let index = cell;
      do {
        const count = this.partCounts[index];
        this.partCounts[index] = total;
        total += count;
        index += cellCount;
      } while (index < partCount * cellCount);
    }
    this.starts[cellCount] = total;
  }
}

@kernel
@barrier(1)
export class FillCells extends CellSortPass {
  run(from: i32, to: i32): void {
    for (let part = from; part < to; part++) {
      const nextSlots = this.getCounts(part);
      for (let i = this.getFirstBody(part), end = this.getFirstBody(part + 1); i < end; i++) {
        const cell = this.cells[i];
        const slot = nextSlots[cell];
        nextSlots[cell] = slot + 1;
        this.order[slot] = i;
      }
    }
  }
}
