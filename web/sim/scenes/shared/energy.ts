import type { Range } from "../../runtime/index.ts";

/** Returns the mean kinetic plus potential energy, per unit mass, of the bodies in `ranges`. */
export function meanEnergy(
  { vx, vy }: { vx: Float32Array; vy: Float32Array },
  ranges: readonly Range[],
  getPotential: (i: number) => number,
): number {
  let sum = 0;
  let count = 0;
  for (const [from, to] of ranges) {
    for (let i = from; i < to; i++) sum += (vx[i] ** 2 + vy[i] ** 2) / 2 + getPotential(i);
    count += to - from;
  }
  return sum / count;
}
