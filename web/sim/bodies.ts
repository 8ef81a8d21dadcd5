import { Copy, Digest, Flush } from "../../assembly/slots.ts";
import type { Arena } from "./arena.ts";
import { type Columns, Queue, type Range } from "./queue.ts";

/** A world's columns, and the queue that works on them. Each column is known by its first word. */
export class Bodies implements Columns {
  readonly count: number;
  readonly arena: Arena;
  readonly floats: Float32Array;
  readonly ints: Int32Array;
  readonly queue: Queue;
  readonly x: number;
  readonly y: number;
  readonly vx: number;
  readonly vy: number;
  /** Positions before the last step, for drawing between steps. */
  readonly previousX: number;
  readonly previousY: number;
  /** The columns that a step changes: what is hashed, saved and restored. */
  readonly state: number[];

  /** How many columns the constructor takes. */
  static columnCount(hasVelocity: boolean): number {
    return hasVelocity ? 6 : 4;
  }

  constructor(arena: Arena, count: number, hasVelocity: boolean) {
    this.count = count;
    this.arena = arena;
    this.floats = arena.floats;
    this.ints = arena.ints;
    this.x = this.column();
    this.y = this.column();
    this.vx = hasVelocity ? this.column() : 0;
    this.vy = hasVelocity ? this.column() : 0;
    this.previousX = this.column();
    this.previousY = this.column();
    this.state = hasVelocity ? [this.x, this.y, this.vx, this.vy] : [this.x, this.y];
    this.queue = new Queue(arena.ints, this, []);
  }

  column(): number {
    return this.arena.take(this.count);
  }

  /** A column that steps change. */
  stateColumn(): number {
    const column = this.column();
    this.state.push(column);
    return column;
  }

  view(column: number): Float32Array {
    return this.floats.subarray(column, column + this.count);
  }

  /** The bodies being worked on. */
  get ranges(): readonly Range[] {
    return this.queue.only ?? [[0, this.count]];
  }

  get activeCount(): number {
    return this.ranges.reduce((sum, [from, to]) => sum + to - from, 0);
  }

  /** Sets bodies up from the host, one at a time. Too slow for anything that happens every step. */
  each(visit: (i: number) => void): void {
    this.queue.run();
    for (const [from, to] of this.ranges) for (let i = from; i < to; i++) visit(i);
  }

  place(i: number, x: number, y: number, vx: number, vy: number): void {
    this.floats[this.x + i] = x;
    this.floats[this.y + i] = y;
    this.floats[this.vx + i] = vx;
    this.floats[this.vy + i] = vy;
  }

  copy(source: number, destination: number): void {
    const pass = this.queue.add("copy", 0, this.count);
    this.ints[pass + Copy.Source] = source;
    this.ints[pass + Copy.Destination] = destination;
  }

  keepPositions(): void {
    this.copy(this.x, this.previousX);
    this.copy(this.y, this.previousY);
  }

  flushTinyValues(): void {
    for (const column of this.state)
      this.ints[this.queue.add("flush", 0, this.count) + Flush.Column] = column;
  }

  /** 64 bits over the whole state, in hexadecimal. */
  hash(): string {
    const { ints, queue } = this;
    let low = this.count;
    let high = 0;
    for (const [index, column] of this.state.entries()) {
      const pass = queue.add("digest", 0, this.count);
      ints[pass + Digest.Column] = column;
      ints[pass + Digest.Salt] = (index + 1) << 24;
      ints[pass + Digest.Mixer] = 0x9e3779b9;
      ints[pass + Digest.Low] = low;
      ints[pass + Digest.High] = high;
      queue.runAlone();
      low = ints[pass + Digest.Low];
      high = ints[pass + Digest.High];
    }
    return [high, low].map((half) => (half >>> 0).toString(16).padStart(8, "0")).join("");
  }
}
