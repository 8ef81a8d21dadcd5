/**
 * What a full series does. `latest` drops its oldest row. `all` halves its resolution, and keeps from each
 * pair of rows the one whose second column is larger, so that no peak is lost.
 */
export type Retention = "latest" | "all";

/** Rows of numbers for a chart, in a fixed amount of memory. The first column is time. */
export class TimeSeries {
  readonly #columnCount: number;
  readonly #maxRows: number;
  readonly #retention: Retention;
  readonly #cells: Float64Array;
  #rowCount = 0;
  #pushCount = 0;
  /** How many pushes one row stands for. It doubles whenever the resolution is halved. */
  #pushesPerRow = 1;

  constructor(columnCount: number, maxRows: number, retention: Retention) {
    this.#columnCount = columnCount;
    this.#maxRows = maxRows;
    this.#retention = retention;
    this.#cells = new Float64Array(columnCount * maxRows);
  }

  push(row: readonly number[]): void {
    const startsNewRow = this.#pushCount++ % this.#pushesPerRow === 0;
    if (startsNewRow) {
      if (this.#rowCount === this.#maxRows) this.#makeRoom();
      this.#cells.set(row, this.#rowCount++ * this.#columnCount);
      return;
    }
    const lastRowStart = (this.#rowCount - 1) * this.#columnCount;
    // Negated, so that a NaN on either side replaces the row too.
    if (!(row[1] <= this.#cells[lastRowStart + 1])) this.#cells.set(row, lastRowStart);
  }

  clone(): TimeSeries {
    const copy = new TimeSeries(this.#columnCount, this.#maxRows, this.#retention);
    copy.#cells.set(this.#cells);
    copy.#rowCount = this.#rowCount;
    copy.#pushCount = this.#pushCount;
    copy.#pushesPerRow = this.#pushesPerRow;
    return copy;
  }

  getColumn(index: number): number[] {
    return Array.from({ length: this.#rowCount }, (_, row) => this.#cells[row * this.#columnCount + index]);
  }

  #makeRoom(): void {
    const cells = this.#cells;
    const width = this.#columnCount;
    if (this.#retention === "latest") {
      cells.copyWithin(0, width);
      this.#rowCount--;
      return;
    }
    this.#rowCount /= 2;
    for (let row = 0; row < this.#rowCount; row++) {
      const first = 2 * row * width;
      const second = first + width;
      const kept = cells[second + 1] > cells[first + 1] ? second : first;
      cells.copyWithin(row * width, kept, kept + width);
    }
    this.#pushesPerRow *= 2;
  }
}
