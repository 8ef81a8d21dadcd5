import { Cross } from "../../sim/index.ts";
import { type Baseline, copyToColumns, copyToParticles } from "./baseline.ts";

/**
 * Bullets fly at a wall whose face is at x = 0, and bounce if a step ends less than `depth` behind the face.
 * One step in 240 resets the bullets. That is left to the real kernels, which write the world's own columns.
 */
export const tunnel: Baseline = {
  objects(host) {
    const bullets = copyToParticles(host);
    host.replaceKernel(Cross, ({ dt, depth }, from, to) => {
      for (let i = from; i < to; i++) {
        const bullet = bullets[i];
        const wasInFrontOfWall = bullet.x <= 0;
        bullet.x += bullet.vx * dt;
        bullet.y += bullet.vy * dt;
        if (wasInFrontOfWall && bullet.x > 0 && bullet.x < depth) {
          bullet.x = -bullet.x;
          bullet.vx = -bullet.vx;
        }
      }
    });
    return (i) => [bullets[i].x, bullets[i].y];
  },

  arrays(host) {
    const { xs, ys, vxs, vys } = copyToColumns(host, Float32Array);
    host.replaceKernel(Cross, ({ dt, depth }, from, to) => {
      for (let i = from; i < to; i++) {
        const wasInFrontOfWall = xs[i] <= 0;
        xs[i] += vxs[i] * dt;
        ys[i] += vys[i] * dt;
        if (wasInFrontOfWall && xs[i] > 0 && xs[i] < depth) {
          xs[i] = -xs[i];
          vxs[i] = -vxs[i];
        }
      }
    });
    return (i) => [xs[i], ys[i]];
  },

  tuned(host, Column) {
    // #region tuned
    const { xs, ys, vxs, vys } = copyToColumns(host, Column);
    // biome-ignore format: each bullet has one line
    host.replaceKernel(Cross, (cross, from, to) => {
      const dt = Math.fround(cross.dt);
      const depth = Math.fround(cross.depth);
      let i = from | 0;
      let x = 0;
      let next = 0;
      // A bullet takes so little work that the loop's own counts, so it is unrolled. V8 would not inline a helper this often.
      for (const end = (to - 7) | 0; i < end; i = (i + 8) | 0) {
        const b = (i + 1) | 0, c = (i + 2) | 0, d = (i + 3) | 0, e = (i + 4) | 0, f = (i + 5) | 0, g = (i + 6) | 0, h = (i + 7) | 0;
        x = xs[i]; next = x + vxs[i] * dt; if (next > 0 && x <= 0 && next < depth) { next = -next; vxs[i] = -vxs[i]; } xs[i] = next; ys[i] += vys[i] * dt;
        x = xs[b]; next = x + vxs[b] * dt; if (next > 0 && x <= 0 && next < depth) { next = -next; vxs[b] = -vxs[b]; } xs[b] = next; ys[b] += vys[b] * dt;
        x = xs[c]; next = x + vxs[c] * dt; if (next > 0 && x <= 0 && next < depth) { next = -next; vxs[c] = -vxs[c]; } xs[c] = next; ys[c] += vys[c] * dt;
        x = xs[d]; next = x + vxs[d] * dt; if (next > 0 && x <= 0 && next < depth) { next = -next; vxs[d] = -vxs[d]; } xs[d] = next; ys[d] += vys[d] * dt;
        x = xs[e]; next = x + vxs[e] * dt; if (next > 0 && x <= 0 && next < depth) { next = -next; vxs[e] = -vxs[e]; } xs[e] = next; ys[e] += vys[e] * dt;
        x = xs[f]; next = x + vxs[f] * dt; if (next > 0 && x <= 0 && next < depth) { next = -next; vxs[f] = -vxs[f]; } xs[f] = next; ys[f] += vys[f] * dt;
        x = xs[g]; next = x + vxs[g] * dt; if (next > 0 && x <= 0 && next < depth) { next = -next; vxs[g] = -vxs[g]; } xs[g] = next; ys[g] += vys[g] * dt;
        x = xs[h]; next = x + vxs[h] * dt; if (next > 0 && x <= 0 && next < depth) { next = -next; vxs[h] = -vxs[h]; } xs[h] = next; ys[h] += vys[h] * dt;
      }
      for (; i < to; i++) {
        x = xs[i]; next = x + vxs[i] * dt; if (next > 0 && x <= 0 && next < depth) { next = -next; vxs[i] = -vxs[i]; } xs[i] = next; ys[i] += vys[i] * dt;
      }
    });
    // #endregion
    return (i) => [xs[i], ys[i]];
  },
};
