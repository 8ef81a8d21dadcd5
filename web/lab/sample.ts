import type { Range } from "../sim/queue.ts";
import type { Simulation } from "../sim/simulation.ts";

const STRETCHES = 16;
const STRETCH = 256;

/** The bodies that lanes are compared on: all of a small world, or even stretches of a large one. */
export function sampledRanges(count: number): Range[] {
  if (count <= STRETCHES * STRETCH) return [[0, count]];
  return Array.from({ length: STRETCHES }, (_, i): Range => {
    const from = Math.floor((i * count) / STRETCHES);
    return [from, from + STRETCH];
  });
}

/** Some of a world's bodies at one moment. It is refilled, to spare the garbage collector. */
export class Sample {
  readonly #ranges: readonly Range[];
  readonly x: Float32Array;
  readonly y: Float32Array;
  /** The mean per body, where the scene has an energy. */
  energy = NaN;

  constructor(ranges: readonly Range[]) {
    const count = ranges.reduce((sum, [from, to]) => sum + to - from, 0);
    this.#ranges = ranges;
    this.x = new Float32Array(count);
    this.y = new Float32Array(count);
  }

  /** Reads the world as it will be `dt` on, without disturbing it. */
  take(world: Simulation, dt = 0, inputDt = dt, share = 1): this {
    if (dt > 0) world.peek(dt, inputDt, share, this.#ranges, () => this.#read(world));
    else this.#read(world);
    return this;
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

  #read({ bodies, behaviour }: Simulation): void {
    let at = 0;
    for (const [from, to] of this.#ranges) {
      this.x.set(bodies.floats.subarray(bodies.x + from, bodies.x + to), at);
      this.y.set(bodies.floats.subarray(bodies.y + from, bodies.y + to), at);
      at += to - from;
    }
    this.energy = behaviour.energy?.(this.#ranges) ?? NaN;
  }
}
