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
    host.replaceKernel(Cross, (cross, from, to) => {
      const dt = Math.fround(cross.dt);
      const depth = Math.fround(cross.depth);
      for (let i = from | 0, end = to | 0; i < end; i++) {
        const x = xs[i];
        let nextX = x + vxs[i] * dt;
        if (nextX > 0 && x <= 0 && nextX < depth) {
          nextX = -nextX;
          vxs[i] = -vxs[i];
        }
        xs[i] = nextX;
        ys[i] += vys[i] * dt;
      }
    });
    // #endregion
    return (i) => [xs[i], ys[i]];
  },
};
