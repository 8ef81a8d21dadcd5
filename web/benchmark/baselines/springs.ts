import { type Floats, Spring } from "../../sim/index.ts";
import { type Baseline, columnsOf, type Host, particlesOf } from "./baseline.ts";

const anchorsOf = ({ arrays }: Host) => arrays as Host["arrays"] & Record<"anchorX" | "anchorY", Floats>;

export const springs: Baseline = {
  objects(host) {
    const { anchorX, anchorY } = anchorsOf(host);
    const weights = particlesOf(host).map((p, i) =>
      Object.assign(p, { anchorX: anchorX[i], anchorY: anchorY[i] }),
    );
    host.replace(Spring, ({ stiffness, drag, dt }, from, to) => {
      for (let i = from; i < to; i++) {
        const p = weights[i];
        p.vx += (stiffness * (p.anchorX - p.x) - drag * p.vx) * dt;
        p.vy += (stiffness * (p.anchorY - p.y) - drag * p.vy) * dt;
        p.x += p.vx * dt;
        p.y += p.vy * dt;
      }
    });
    return (i) => [weights[i].x, weights[i].y];
  },

  tuned(host, Column) {
    const { xs, ys, vxs, vys } = columnsOf(host, Column);
    const anchorX = new Column(anchorsOf(host).anchorX);
    const anchorY = new Column(anchorsOf(host).anchorY);
    host.replace(Spring, (spring, from, to) => {
      const dt = Math.fround(spring.dt);
      const pull = Math.fround(spring.stiffness * dt);
      const keep = Math.fround(1 - spring.drag * dt);
      for (let i = from | 0, end = to | 0; i < end; i++) {
        const x = xs[i];
        const y = ys[i];
        const vx = keep * vxs[i] + pull * (anchorX[i] - x);
        const vy = keep * vys[i] + pull * (anchorY[i] - y);
        xs[i] = x + vx * dt;
        ys[i] = y + vy * dt;
        vxs[i] = vx;
        vys[i] = vy;
      }
    });
    return (i) => [xs[i], ys[i]];
  },
};
