/** Of a step longer than this, a scene with substeps plays only this much, so that one stall cannot cost minutes. */
const LONGEST_PLAYED = 10;

/** Cuts a step into the fewest equal substeps that are none too long. */
export function splitIntoSubsteps(dt: number, longest: number): { count: number; dt: number } {
  const played = Math.min(dt, LONGEST_PLAYED);
  // A frame that is a hair over a whole number of substeps takes no extra one.
  const count = Math.max(1, Math.ceil(played / longest - 0.01));
  return { count, dt: played / count };
}
