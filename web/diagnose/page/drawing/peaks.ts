// Measures how high a jump goes on each display. An error in that may be too small to count as a divergence.
import { findIndexAt, getDifferences, getRange } from "../../../util/statistics.ts";
import { findTurns } from "../../core/divergence.ts";
import type { Motion } from "./compare.ts";
import { getAxis, getOnset, type Series } from "./series.ts";

/** A quicker rise has too few frames at 30 Hz to show its top, and a slower one is no jump. In seconds. */
const RISE_SECONDS = { min: 0.15, max: 2 };
/** The steps on both sides of an arc's top are under this fraction of the largest. At a wall they are not. */
const MAX_STEP_AT_TOP = 0.35;
/** Under gravity the mean step of a rise is half of the largest. Behind a camera that eases after it, it is far less. */
const MIN_MEAN_STEP = 0.38;
/** A launch speeds the object up by this factor at once. */
const LAUNCH_FACTOR = 3;
/** Heights must differ by this many times the resolution, since each end of a rise may be rounded. */
const MIN_DIFFERENCE = 3;

export interface Jump {
  readonly at: number;
  readonly peaksAt: number;
  /** At 60 Hz, and then for each of the motion's differences. */
  readonly heights: readonly number[];
}

/** The rise from a launch at `at` to the top of its arc, with its sign. */
function measureRise(
  series: Series,
  axis: number,
  at: number,
): { height: number; peaksAt: number } | undefined {
  const { times, from, property } = series;
  const all = getAxis(series, axis);
  const start = findIndexAt(times, at - from);
  const values = all.slice(start, findIndexAt(times, at - from + RISE_SECONDS.max) + 1);
  const peak = findTurns(values, property.resolution)[1]?.peak;
  if (!peak) return undefined;
  const steps = getDifferences(values.slice(0, peak + 1));
  const height = values[peak] - values[0];
  const fastest = Math.max(...steps.map(Math.abs));
  const peaksAt = from + times[start + peak];
  const wasMoving = start > 0 && at - from - times[start] < RISE_SECONDS.min;
  const stepBefore = wasMoving ? (all[start] - all[start - 1]) * Math.sign(height) : 0;
  const isLaunch =
    stepBefore < fastest / LAUNCH_FACTOR && steps.slice(0, 3).some((step) => Math.abs(step) === fastest);
  const stepsAtTop = getDifferences(values.slice(peak - 1, peak + 2));
  const isArc =
    stepsAtTop.every((step) => Math.abs(step) < MAX_STEP_AT_TOP * fastest) &&
    Math.abs(height) / steps.length > MIN_MEAN_STEP * fastest &&
    peaksAt - at >= RISE_SECONDS.min;
  return isLaunch && isArc ? { height, peaksAt } : undefined;
}

/** The first jump that starts before `until` and is seen on every display, if its heights visibly differ. */
export function findJump({ reference, differences }: Motion, until: number): Jump | undefined {
  const { name, from, to, resolution } = reference.property;
  if (name !== "position" || from > 0 || differences.length === 0) return undefined;
  const all = [reference, ...differences.map(({ series }) => series)];
  const pressTimes = reference.isSpawned ? [] : differences[0].trace.presses.map(({ at }) => at);
  for (const at of new Set([reference.from, ...pressTimes, getOnset(reference)].sort((a, b) => a - b))) {
    if (at >= until) break;
    for (let axis = 0; axis < to; axis++) {
      // A jump that starts by itself starts in a frame of its own on each display.
      const getStart = (series: Series): number =>
        at === getOnset(reference) ? getOnset(series) - 1e-6 : at - reference.from + series.from;
      const rises = all.flatMap((series) => measureRise(series, axis, getStart(series)) ?? []);
      if (rises.length < all.length || rises.some(({ height }) => height * rises[0].height < 0)) continue;
      const heights = rises.map(({ height }) => Math.abs(height));
      if (getRange(heights) > MIN_DIFFERENCE * resolution) return { at, peaksAt: rises[0].peaksAt, heights };
    }
  }
  return undefined;
}
