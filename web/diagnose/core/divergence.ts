// Two runs never see an event at quite the same moment, because it waits for the next frame. So a value diverges only if
// the reference run has no such value at any time near it.
import { findIndexAt } from "../../util/statistics.ts";

/** The indices of the samples that cover the time from `slack` before a moment to `slack` after it. */
export function findWindow(
  times: readonly number[],
  time: number,
  slack: number,
): { first: number; last: number } {
  return { first: findIndexAt(times, time - slack), last: findIndexAt(times, time + slack) };
}

/** How far a value lies outside the range that some values cover. It is negative inside it. */
export function getDistanceOutside(value: number, values: readonly number[]): number {
  return Math.max(Math.min(...values) - value, value - Math.max(...values));
}

/** The indices at which a value has turned back by more than a margin, each with the index of the peak that it left. */
export function findTurns(values: readonly number[], margin: number): { index: number; peak: number }[] {
  const turns: { index: number; peak: number }[] = [];
  let peak = 0;
  let direction = 0;
  for (const [index, value] of values.entries()) {
    const change = value - values[peak];
    if (Number.isNaN(values[peak]) || change * direction > 0) peak = index;
    else if (Math.abs(change) > margin) {
      turns.push({ index, peak });
      peak = index;
      direction = Math.sign(change);
    }
  }
  return turns;
}

/** A random series reverses at half of its steps or more. Smooth motion, even a quick shake, does so far less often. */
const MIN_NOISE_REVERSALS = 0.35;

/** Whether the direction of some changes is drawn afresh each time, as in a shake or a random walk. */
export function isRandomInDirection(changes: readonly number[]): boolean {
  const reversals = changes.filter((change, i) => change * changes[i - 1] < 0).length;
  return reversals > MIN_NOISE_REVERSALS * changes.length;
}
