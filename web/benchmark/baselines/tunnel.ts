import { Cross } from "../../sim/index.ts";
import { type Baseline, columnsOf, particlesOf } from "./baseline.ts";

// Each round's return to the start is left to the real kernels, in the world's own columns. It is one step in 240.
export const tunnel: Baseline = {
  objects(host) {
    const bullets = particlesOf(host);
    host.replace(Cross, ({ dt, depth }, from, to) => {
      for (let i = from; i < to; i++) {
        const p = bullets[i];
        const wasBefore = p.x <= 0;
        p.x += p.vx * dt;
        p.y += p.vy * dt;
        if (wasBefore && p.x > 0 && p.x < depth) {
          p.x = -p.x;
          p.vx = -p.vx;
        }
      }
    });
    return (i) => [bullets[i].x, bullets[i].y];
  },

  tuned(host, Column) {
    const { xs, ys, vxs, vys } = columnsOf(host, Column);
    host.replace(Cross, (cross, from, to) => {
      const dt = Math.fround(cross.dt);
      const depth = Math.fround(cross.depth);
      for (let i = from | 0, end = to | 0; i < end; i++) {
        const x = xs[i];
        let next = x + vxs[i] * dt;
        if (next > 0 && x <= 0 && next < depth) {
          next = -next;
          vxs[i] = -vxs[i];
        }
        xs[i] = next;
        ys[i] += vys[i] * dt;
      }
    });
    return (i) => [xs[i], ys[i]];
  },
};
