export interface Discs {
  x: ArrayLike<number>;
  y: ArrayLike<number>;
  vx: ArrayLike<number>;
  vy: ArrayLike<number>;
}

export const RADIUS = 0.25;

export function boxWidth(count: number): number {
  return 0.55 * Math.round(Math.sqrt(4 * count)) + 1;
}

/** How well a pile of equal discs has settled. Overlaps are shares of a diameter, over touching pairs. */
export function pileQuality({ x, y, vx, vy }: Discs): {
  meanOverlap: number;
  worstOverlap: number;
  rmsSpeed: number;
  escaped: number;
} {
  const byX = Array.from({ length: x.length }, (_, i) => i).sort((a, b) => x[a] - x[b]);
  let [overlaps, touching, worstOverlap, squares, escaped] = [0, 0, 0, 0, 0];
  for (const [place, i] of byX.entries()) {
    squares += vx[i] ** 2 + vy[i] ** 2;
    if (!(x[i] > 0 && x[i] < boxWidth(x.length) && y[i] > 0)) escaped++;
    for (let next = place + 1; next < byX.length && x[byX[next]] - x[i] < 2 * RADIUS; next++) {
      const overlap = 1 - Math.hypot(x[byX[next]] - x[i], y[byX[next]] - y[i]) / (2 * RADIUS);
      if (overlap <= 0) continue;
      overlaps += overlap;
      touching++;
      worstOverlap = Math.max(worstOverlap, overlap);
    }
  }
  return { meanOverlap: overlaps / touching, worstOverlap, rmsSpeed: Math.sqrt(squares / x.length), escaped };
}
