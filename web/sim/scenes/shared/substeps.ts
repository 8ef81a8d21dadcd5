/** A scene with substeps simulates at most this much of one step, so that a single stall cannot cost minutes. */
const MAX_SIMULATED_SECONDS = 10;
/** A step may exceed a whole number of substeps by this fraction of one, so that rounding does not add a substep. */
const SUBSTEP_TOLERANCE = 0.01;

/**
 * A warm start scales the previous substep's solution by the ratio of the two substeps' lengths, up to this
 * limit. After a very short substep, the full ratio would amplify rounding error.
 */
export const MAX_WARM_START_SCALE = 2;

/** Splits a step of `dt` seconds into the fewest equal substeps that last at most `maxSubstepDt` seconds. */
export function splitIntoSubsteps(dt: number, maxSubstepDt: number): { count: number; dt: number } {
  const simulated = Math.min(dt, MAX_SIMULATED_SECONDS);
  const count = Math.max(1, Math.ceil(simulated / maxSubstepDt - SUBSTEP_TOLERANCE));
  return { count, dt: simulated / count };
}
