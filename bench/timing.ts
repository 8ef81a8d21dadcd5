import { median } from "../web/util/statistics.ts";

/** The length of a step in every benchmark, in seconds. */
export const DT = 1 / 60;
/** Enough rounds for a steady median on a shared machine. It is odd, so the median is one of the rounds. */
export const DEFAULT_ROUNDS = 15;

export async function measureMs(work: () => unknown): Promise<number> {
  const startMs = performance.now();
  await work();
  return performance.now() - startMs;
}

/** The median time of one call. Unlike `measureMs`, it includes no `await`, so it suits very short work. */
export function measureMedianMs(calls: number, work: () => void): number {
  return median(
    Array.from({ length: calls }, () => {
      const startMs = performance.now();
      work();
      return performance.now() - startMs;
    }),
  );
}

export interface InterleavedResult {
  /** The median over the rounds. */
  value: number;
  /** The median over the rounds of this measurement divided by the first measurement of the same round. */
  ratio: number;
}

/**
 * Takes each measurement once per round, after one warm-up round. The machine's speed drifts, and interleaving
 * makes the drift affect every measurement alike.
 */
export async function interleave(
  rounds: number,
  measurements: (() => number | Promise<number>)[],
): Promise<InterleavedResult[]> {
  for (const measure of measurements) await measure();
  const samples: number[][] = measurements.map(() => []);
  for (let round = 0; round < rounds; round++) {
    for (const [index, measure] of measurements.entries()) samples[index].push(await measure());
  }
  return samples.map((values) => ({
    value: median(values),
    ratio: median(values.map((value, round) => value / samples[0][round])),
  }));
}
