// Measures how well a pile of equal discs has settled, in our `pile` scene or in another engine.
import type { BodyState } from "./body-state.ts";

/** In metres, as in the `pile` scene. */
export const DISC_RADIUS = 0.25;
const DISC_DIAMETER = 2 * DISC_RADIUS;

export interface PileQuality {
  /** The mean overlap of the pairs that touch, as a fraction of a diameter. */
  meanOverlap: number;
  /** The deepest overlap, as a fraction of a diameter. */
  maxOverlap: number;
  /** The root mean square speed in metres per second. It is 0 for a pile at rest. */
  rmsSpeed: number;
  /** The number of discs outside the box. */
  escaped: number;
}

/** The width in metres of the box that the `pile` scene builds for this many discs. */
export function getBoxWidth(count: number): number {
  return 0.55 * Math.round(Math.sqrt(4 * count)) + 1;
}

export function measurePileQuality({ x, y, vx, vy }: BodyState): PileQuality {
  const count = x.length;
  // Sweep and prune: in order of x, a disc can touch only those that follow it within one diameter.
  const order = Array.from({ length: count }, (_, i) => i).sort((i, j) => x[i] - x[j]);
  let totalOverlap = 0;
  let maxOverlap = 0;
  let contacts = 0;
  let totalSpeedSquared = 0;
  let escaped = 0;
  for (const [rank, i] of order.entries()) {
    totalSpeedSquared += vx[i] ** 2 + vy[i] ** 2;
    const isInBox = x[i] > 0 && x[i] < getBoxWidth(count) && y[i] > 0;
    if (!isInBox) escaped++;
    for (let next = rank + 1; next < count && x[order[next]] - x[i] < DISC_DIAMETER; next++) {
      const j = order[next];
      const overlap = 1 - Math.hypot(x[j] - x[i], y[j] - y[i]) / DISC_DIAMETER;
      if (overlap <= 0) continue;
      totalOverlap += overlap;
      contacts++;
      maxOverlap = Math.max(maxOverlap, overlap);
    }
  }
  const rmsSpeed = Math.sqrt(totalSpeedSquared / count);
  return { meanOverlap: totalOverlap / contacts, maxOverlap, rmsSpeed, escaped };
}
