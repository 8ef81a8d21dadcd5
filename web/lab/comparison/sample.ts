import type { Range, Simulation, Work } from "../../sim/index.ts";

// A large world is sampled in a few evenly spaced runs of bodies, since kernels work on contiguous ranges.
const RANGE_COUNT = 16;
const BODIES_PER_RANGE = 256;
export const MAX_SAMPLED_BODIES = RANGE_COUNT * BODIES_PER_RANGE;

/** The bodies that lanes are compared on: all of a small world, or a sample of a large one. */
export function chooseSampleRanges(bodyCount: number): Range[] {
  if (bodyCount <= MAX_SAMPLED_BODIES) return [[0, bodyCount]];
  return Array.from({ length: RANGE_COUNT }, (_, i): Range => {
    const from = Math.floor((i * bodyCount) / RANGE_COUNT);
    return [from, from + BODIES_PER_RANGE];
  });
}

/** A checkpoint usually falls inside a step. This is the part of that step which comes before the checkpoint. */
export interface PartialStep {
  /** The dt to integrate by, in seconds. It is 0 if the checkpoint is on a step's boundary. */
  readonly dt: number;
  /** The game time that it covers. That differs from `dt` only under `per-frame` stepping. */
  readonly gameTime: number;
  /** Its share of the whole step, from 0 to 1. */
  readonly fraction: number;
  /** The lane will go on to take the whole step. At the end of a run it may not. */
  readonly isPending?: boolean;
}

/** In a world that wraps, two bodies on either side of the seam are close. */
function findShortestWay(offset: number, period: number): number {
  const distance = Math.abs(offset);
  return distance > period / 2 ? period - distance : distance;
}

/** The state of the sampled bodies at one moment. */
export class Sample {
  readonly x: Float32Array;
  readonly y: Float32Array;
  /** A column for each of the scene's `comparedFields`. */
  readonly fields: Float32Array[];
  /** The mean energy of a body, or NaN if the scene defines none. */
  energy = NaN;
  /** The scene's aggregate metric, or NaN if it defines none. */
  aggregate = NaN;
  readonly #periods: readonly number[];

  /** Reads the world as it would be after part of a step, and leaves the world unchanged. */
  static *take(world: Simulation, { dt, gameTime, fraction }: PartialStep): Work<Sample> {
    const sample = new Sample(world);
    const ranges = chooseSampleRanges(world.count);
    const read = sample.#read(world, ranges);
    yield* dt > 0 ? world.peek(dt, gameTime, fraction, ranges, read) : read;
    return sample;
  }

  private constructor(world: Simulation) {
    const count = Math.min(world.count, MAX_SAMPLED_BODIES);
    this.#periods = world.dynamics.measurePeriods?.() ?? [Infinity, Infinity];
    this.x = new Float32Array(count);
    this.y = new Float32Array(count);
    this.fields = (world.scene.physics.comparedFields ?? []).map(() => new Float32Array(count));
  }

  /** The RMS distance between each body here and the same body in another sample. */
  distanceTo(other: Sample): number {
    const { x, y } = this;
    const [width, height] = this.#periods;
    let sum = 0;
    for (let i = 0; i < x.length; i++) {
      const dx = findShortestWay(x[i] - other.x[i], width);
      const dy = findShortestWay(y[i] - other.y[i], height);
      sum += dx * dx + dy * dy;
    }
    return Math.sqrt(sum / x.length);
  }

  /** True if no coordinate is NaN or further from 0 than `limit`. */
  isWithin(limit: number): boolean {
    const { x, y } = this;
    for (let i = 0; i < x.length; i++)
      if (!(Math.abs(x[i]) <= limit && Math.abs(y[i]) <= limit)) return false;
    return true;
  }

  *#read({ arrays, clock, dynamics, scene }: Simulation, ranges: readonly Range[]): Work {
    if (dynamics.prepareEnergy) yield* dynamics.prepareEnergy(ranges, clock.time);
    let offset = 0;
    for (const [from, to] of ranges) {
      this.x.set(arrays.x.subarray(from, to), offset);
      this.y.set(arrays.y.subarray(from, to), offset);
      for (const [field, { column }] of (scene.physics.comparedFields ?? []).entries())
        this.fields[field].set((Reflect.get(arrays, column) as Float32Array).subarray(from, to), offset);
      offset += to - from;
    }
    this.energy = dynamics.energy?.(ranges) ?? NaN;
    this.aggregate = dynamics.measureAggregate?.() ?? NaN;
  }
}
