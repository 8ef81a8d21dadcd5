import type { Range } from "../../runtime/index.ts";

/** The mean over some bodies of the kinetic energy and a potential, per unit mass. */
export function meanEnergy(
  { vx, vy }: { vx: Float32Array; vy: Float32Array },
  ranges: readonly Range[],
  potential: (i: number) => number,
): number {
  let sum = 0;
  let count = 0;
  for (const [from, to] of ranges) {
    for (let i = from; i < to; i++) sum += (vx[i] ** 2 + vy[i] ** 2) / 2 + potential(i);
    count += to - from;
  }
  return sum / count;
}
