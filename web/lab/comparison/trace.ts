export type Retention = "latest" | "all";

/** Rows of numbers for a chart, in bounded memory. The first column is time. */
export class TimeSeries {
  readonly #width: number;
  readonly #capacity: number;
  readonly #keeps: Retention;
  readonly #cells: Float64Array;
  #rows = 0;
  /** When all is kept: how many pushes one row stands for, and how many the last row has had. */
  #stride = 1;
  #filled = 0;

  /**
   * A full trace that keeps the `latest` drops its older rows. One that keeps `all` merges rows,
   * keeping of each pair the one whose second column is larger, so that no peak is lost.
   */
  constructor(width: number, capacity: number, keeps: Retention) {
    this.#width = width;
    this.#capacity = capacity;
    this.#keeps = keeps;
    this.#cells = new Float64Array(width * capacity);
  }

  push(row: readonly number[]): void {
    const width = this.#width;
    if (this.#filled++ % this.#stride === 0) {
      if (this.#rows === this.#capacity) this.#makeRoom();
      this.#cells.set(row, this.#rows++ * width);
    } else if (!(row[1] <= this.#cells[(this.#rows - 1) * width + 1])) {
      this.#cells.set(row, (this.#rows - 1) * width);
    }
  }

  clone(): TimeSeries {
    const copy = new TimeSeries(this.#width, this.#capacity, this.#keeps);
    copy.#cells.set(this.#cells);
    copy.#rows = this.#rows;
    copy.#stride = this.#stride;
    copy.#filled = this.#filled;
    return copy;
  }

  column(index: number): number[] {
    return Array.from({ length: this.#rows }, (_, row) => this.#cells[row * this.#width + index]);
  }

  #makeRoom(): void {
    const cells = this.#cells;
    const width = this.#width;
    if (this.#keeps === "latest") {
      cells.copyWithin(0, width);
      this.#rows--;
      return;
    }
    this.#rows /= 2;
    for (let row = 0; row < this.#rows; row++) {
      const first = 2 * row * width;
      const kept = cells[first + width + 1] > cells[first + 1] ? first + width : first;
      cells.copyWithin(row * width, kept, kept + width);
    }
    this.#stride *= 2;
  }
}
