/** Nothing moves visibly in a shorter step than this, in seconds, and dividing by it twice would overflow f32. */
export const MIN_SIMULATED_SECONDS = 1e-15;
/** A step may exceed a whole number of substeps by this fraction of one, so that rounding does not add a substep. */
const SUBSTEP_TOLERANCE = 0.01;

/**
 * A warm start scales the previous substep's solution by the ratio of the two substeps' lengths, up to this
 * limit. After a very short substep, the full ratio would amplify rounding error.
 */
export const MAX_WARM_START_SCALE = 2;

/** Splits a step of `dt` seconds into the fewest equal substeps that last at most `maxSubstepDt` seconds. */
export function splitIntoSubsteps(dt: number, maxSubstepDt: number): { count: number; dt: number } {
  const count = Math.max(1, Math.ceil(dt / maxSubstepDt - SUBSTEP_TOLERANCE));
  return { count, dt: dt / count };
}
