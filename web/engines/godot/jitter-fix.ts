// Godot's physics jitter fix. For every window of the last 1 to 12 frames, it tries to keep the total number of
// steps at that window's typical count or one more, so that timer jitter does not disturb the pattern of steps.
import { clamp } from "../rule.ts";

/** The length of the longest window, in frames. */
const WINDOW_COUNT = 12;
/** The typical counts are trusted only if at least this many windows agree on the steps per frame. */
const MIN_AGREEING_WINDOWS = 4;

/** In both arrays, index k describes the window of the last k + 1 frames. */
export interface StepHistory {
  /** The number of steps that ran in each window. */
  readonly actual: number[];
  /** The typical number of steps in each window. One more than this also counts as typical. */
  readonly typical: number[];
}

export function createStepHistory(): StepHistory {
  const actual = Array.from({ length: WINDOW_COUNT }, (_, k) => k);
  return { actual, typical: [...actual] };
}

/** Chooses a frame's step count, within `tolerance` steps of the fractional `dueSteps`, and records it. */
export function chooseStepCount(
  { actual, typical }: StepHistory,
  dueSteps: number,
  tolerance: number,
): number {
  // Each window allows two step counts for this frame. Those ranges are intersected, starting from the
  // shortest window, until one of them does not overlap.
  let min = typical[0];
  let max = typical[0] + 1;
  let agreeingWindows = 1;
  for (; agreeingWindows < WINDOW_COUNT; agreeingWindows++) {
    const needed = typical[agreeingWindows] - actual[agreeingWindows - 1];
    if (needed > max || needed + 1 < min) break;
    min = Math.max(min, needed);
    max = Math.min(max, needed + 1);
  }
  const ideal = clamp(Math.floor(dueSteps), min, max);
  const allowed = clamp(ideal, Math.floor(dueSteps - tolerance), Math.floor(dueSteps + tolerance));
  const steps = Math.max(allowed, 0);

  for (let k = WINDOW_COUNT - 1; k >= 0; k--) actual[k] = (k > 0 ? actual[k - 1] : 0) + steps;
  const brokePattern = agreeingWindows < WINDOW_COUNT || allowed !== ideal;
  if (brokePattern)
    for (let k = 0; k < WINDOW_COUNT; k++) typical[k] = clamp(typical[k], actual[k] - 1, actual[k]);
  return steps;
}

/** The range of average steps per frame that the typical counts imply. It is unbounded if too few agree. */
export function estimateStepsPerFrame({ typical }: StepHistory): { min: number; max: number } {
  let min = typical[0];
  let max = typical[0] + 1;
  let agreeingWindows = 1;
  for (; agreeingWindows < WINDOW_COUNT; agreeingWindows++) {
    const frames = agreeingWindows + 1;
    const windowMin = typical[agreeingWindows] / frames;
    const windowMax = (typical[agreeingWindows] + 1) / frames;
    if (windowMin > max || windowMax < min) break;
    min = Math.max(min, windowMin);
    max = Math.min(max, windowMax);
  }
  return agreeingWindows >= MIN_AGREEING_WINDOWS ? { min, max } : { min: -Infinity, max: Infinity };
}
