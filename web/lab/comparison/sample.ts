import type { Range, Simulation } from "../../sim/index.ts";

const STRETCHES = 16;
const STRETCH = 256;

/** The bodies that lanes are compared on: all of a small world, or even stretches of a large one. */
export function chooseSampleRanges(count: number): Range[] {
  if (count <= STRETCHES * STRETCH) return [[0, count]];
  return Array.from({ length: STRETCHES }, (_, i): Range => {
    const from = Math.floor((i * count) / STRETCHES);
    return [from, from + STRETCH];
  });
}

/** The part of a step that reaches a checkpoint: its length, the game time that it covers, and how much of the whole it is. */
export interface PartialStep {
  readonly dt: number;
  readonly ahead: number;
  readonly fraction: number;
  /** The lane goes on to take that step. At the end of a run it may not. */
  readonly owed?: boolean;
}

/** Some of a world's bodies at one moment. */
export class Sample {
  readonly x: Float32Array;
  readonly y: Float32Array;
  /** The mean per body, where the scene has an energy. */
  energy = NaN;
  /** Where the scene has a figure for all its bodies together. */
  aggregate = NaN;

  /** Reads the world as it will be after part of a step, without disturbing it. */
  constructor(world: Simulation, { dt, ahead, fraction }: PartialStep) {
    const ranges = chooseSampleRanges(world.count);
    const count = Math.min(world.count, STRETCHES * STRETCH);
    this.x = new Float32Array(count);
    this.y = new Float32Array(count);
    if (dt > 0) world.peek(dt, ahead, fraction, ranges, () => this.#read(world, ranges));
    else this.#read(world, ranges);
  }

  /** The RMS distance between the same bodies here and in another sample. */
  distanceTo(other: Sample): number {
    const { x, y } = this;
    let sum = 0;
    for (let i = 0; i < x.length; i++) {
      const dx = x[i] - other.x[i];
      const dy = y[i] - other.y[i];
      sum += dx * dx + dy * dy;
    }
    return Math.sqrt(sum / x.length);
  }

  /** Whether every body is within a distance of the origin, on both axes. NaN is not. */
  staysWithin(reach: number): boolean {
    const { x, y } = this;
    for (let i = 0; i < x.length; i++)
      if (!(Math.abs(x[i]) <= reach && Math.abs(y[i]) <= reach)) return false;
    return true;
  }

  #read({ arrays, dynamics }: Simulation, ranges: readonly Range[]): void {
    let at = 0;
    for (const [from, to] of ranges) {
      this.x.set(arrays.x.subarray(from, to), at);
      this.y.set(arrays.y.subarray(from, to), at);
      at += to - from;
    }
    this.energy = dynamics.energy?.(ranges) ?? NaN;
    this.aggregate = dynamics.measureAggregate?.() ?? NaN;
  }
}
