// Small pieces that several scenes are made from.
import type { Bodies } from "../bodies.ts";
import type { Range } from "../queue.ts";

/** The first body of a band, when the bodies are dealt into bands in order. */
export function bandStart(band: number, bands: number, count: number): number {
  return Math.ceil((band * count) / bands) | 0;
}

export function bandOf(i: number, bands: number, count: number): number {
  return Math.floor((i * bands) / count);
}

export function meanOver(ranges: readonly Range[], valueFor: (i: number) => number): number {
  let sum = 0;
  let count = 0;
  for (const [from, to] of ranges) {
    for (let i = from; i < to; i++) sum += valueFor(i);
    count += to - from;
  }
  return sum / count;
}

export function kineticEnergy({ floats, vx, vy }: Bodies, i: number): number {
  return (floats[vx + i] ** 2 + floats[vy + i] ** 2) / 2;
}

/** A copy of the initial conditions, for a scene that plays in rounds. It takes four columns. */
export class StartLine {
  readonly #bodies: Bodies;
  readonly #copies: readonly number[];

  constructor(bodies: Bodies) {
    this.#bodies = bodies;
    this.#copies = bodies.state.map(() => bodies.column());
  }

  mark(): void {
    for (const [index, column] of this.#bodies.state.entries())
      this.#bodies.copy(column, this.#copies[index]);
  }

  recall(): void {
    for (const [index, column] of this.#bodies.state.entries())
      this.#bodies.copy(this.#copies[index], column);
    // Otherwise interpolation would draw the trip back.
    this.#bodies.keepPositions();
  }
}
