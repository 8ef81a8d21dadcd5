/** It is 7 minutes of frames at 144 fps, and under 3 MB. A longer series halves its resolution. */
const MAX_ROWS = 2 ** 16;
const INITIAL_ROWS = 256;

/** Rows are only ever added to it, so a series and its clones can share it until they part. */
interface Store {
  readonly cells: Float64Array;
  rowCount: number;
}

/** Which rows a chart shows: at most `max`, from the whole run or from its end. */
export interface RowLimit {
  readonly max: number;
  readonly keeps: "whole" | "latest";
}

/**
 * A whole run's rows of numbers, for a chart. The first column is time. When it is full, it keeps from each pair of rows
 * the one whose second column is larger, so that no peak is lost.
 */
export class TimeSeries {
  readonly #width: number;
  #store: Store = { cells: new Float64Array(0), rowCount: 0 };
  #rowCount = 0;
  /** How many pushes one row stands for. It doubles whenever the resolution is halved. */
  #pushesPerRow = 1;
  /** The best row so far of those that will become one, and how many it was chosen from. */
  #candidate: readonly number[] = [];
  #candidateCount = 0;

  constructor(columnCount: number) {
    this.#width = columnCount;
  }

  push(row: readonly number[]): void {
    // Negated, so that a NaN on either side replaces the row too.
    if (this.#candidateCount++ === 0 || !(row[1] <= this.#candidate[1])) this.#candidate = row;
    if (this.#candidateCount < this.#pushesPerRow) return;
    this.#candidateCount = 0;
    const { cells, rowCount } = this.#store;
    if (this.#rowCount === MAX_ROWS) this.#halve();
    else if (rowCount !== this.#rowCount || cells.length === rowCount * this.#width) this.#moveToNewStore();
    this.#store.cells.set(this.#candidate, this.#rowCount++ * this.#width);
    this.#store.rowCount++;
  }

  clone(): TimeSeries {
    const copy = new TimeSeries(this.#width);
    copy.#store = this.#store;
    copy.#rowCount = this.#rowCount;
    copy.#pushesPerRow = this.#pushesPerRow;
    copy.#candidate = this.#candidate;
    copy.#candidateCount = this.#candidateCount;
    return copy;
  }

  /** Returns a function that gives a column of every row, or of those within a limit. */
  read(limit?: RowLimit): (column: number) => number[] {
    const { cells } = this.#store;
    const count = Math.min(this.#rowCount, limit?.max ?? Infinity);
    const rows =
      count < this.#rowCount && limit?.keeps === "whole"
        ? this.#listExtremeRows(count)
        : Array.from({ length: count }, (_, i) => this.#rowCount - count + i);
    return (column) => rows.map((row) => cells[row * this.#width + column]);
  }

  /** Cuts the run into equal stretches, and keeps the rows with each column's lowest and highest value in each. */
  #listExtremeRows(maxRows: number, stretchLength = Math.ceil((2 * this.#rowCount) / maxRows)): number[] {
    const { cells } = this.#store;
    const width = this.#width;
    const rows = new Set<number>();
    for (let from = 0; from < this.#rowCount; from += stretchLength)
      for (let column = 0; column < width; column++) {
        let lowest = from;
        let highest = from;
        for (let row = from; row < Math.min(from + stretchLength, this.#rowCount); row++) {
          const value = cells[row * width + column];
          if (value < cells[lowest * width + column]) lowest = row;
          if (value > cells[highest * width + column]) highest = row;
        }
        rows.add(lowest).add(highest);
      }
    return rows.size > maxRows
      ? this.#listExtremeRows(maxRows, 2 * stretchLength)
      : [...rows].sort((a, b) => a - b);
  }

  #moveToNewStore(): void {
    const capacity = Math.min(Math.max(2 * this.#rowCount, INITIAL_ROWS), MAX_ROWS);
    const cells = new Float64Array(capacity * this.#width);
    cells.set(this.#store.cells.subarray(0, this.#rowCount * this.#width));
    this.#store = { cells, rowCount: this.#rowCount };
  }

  #halve(): void {
    this.#moveToNewStore();
    const { cells } = this.#store;
    const width = this.#width;
    this.#rowCount /= 2;
    this.#store.rowCount = this.#rowCount;
    for (let row = 0; row < this.#rowCount; row++) {
      const first = 2 * row * width;
      const second = first + width;
      const kept = cells[second + 1] > cells[first + 1] ? second : first;
      cells.copyWithin(row * width, kept, kept + width);
    }
    this.#pushesPerRow *= 2;
  }
}
