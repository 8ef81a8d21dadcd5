import { type Floats, Spring } from "../../sim/index.ts";
import { type Baseline, type BaselineHost, copyToColumns, copyToParticles } from "./baseline.ts";

type Anchors = Record<"anchorX" | "anchorY", Floats>;

function getAnchors({ arrays }: BaselineHost): Anchors {
  return arrays as BaselineHost["arrays"] & Anchors;
}

/** Damped springs, integrated with semi-implicit Euler. */
export const springs: Baseline = {
  objects(host) {
    const { anchorX, anchorY } = getAnchors(host);
    const weights = copyToParticles(host).map((weight, i) =>
      Object.assign(weight, { anchorX: anchorX[i], anchorY: anchorY[i] }),
    );
    host.replaceKernel(Spring, ({ stiffness, drag, dt }, from, to) => {
      for (let i = from; i < to; i++) {
        const weight = weights[i];
        weight.vx += (stiffness * (weight.anchorX - weight.x) - drag * weight.vx) * dt;
        weight.vy += (stiffness * (weight.anchorY - weight.y) - drag * weight.vy) * dt;
        weight.x += weight.vx * dt;
        weight.y += weight.vy * dt;
      }
    });
    return (i) => [weights[i].x, weights[i].y];
  },

  arrays(host) {
    const { xs, ys, vxs, vys } = copyToColumns(host, Float32Array);
    const anchorX = new Float32Array(getAnchors(host).anchorX);
    const anchorY = new Float32Array(getAnchors(host).anchorY);
    host.replaceKernel(Spring, ({ stiffness, drag, dt }, from, to) => {
      for (let i = from; i < to; i++) {
        vxs[i] += (stiffness * (anchorX[i] - xs[i]) - drag * vxs[i]) * dt;
        vys[i] += (stiffness * (anchorY[i] - ys[i]) - drag * vys[i]) * dt;
        xs[i] += vxs[i] * dt;
        ys[i] += vys[i] * dt;
      }
    });
    return (i) => [xs[i], ys[i]];
  },

  tuned(host, Column) {
    // #region tuned
    const { xs, ys, vxs, vys } = copyToColumns(host, Column);
    const anchorX = new Column(getAnchors(host).anchorX);
    const anchorY = new Column(getAnchors(host).anchorY);
    host.replaceKernel(Spring, (spring, from, to) => {
      const dt = Math.fround(spring.dt);
      const stiffnessDt = Math.fround(spring.stiffness * dt);
      const dragFactor = Math.fround(1 - spring.drag * dt);
      for (let i = from | 0, end = to | 0; i < end; i++) {
        const x = xs[i];
        const y = ys[i];
        const vx = dragFactor * vxs[i] + stiffnessDt * (anchorX[i] - x);
        const vy = dragFactor * vys[i] + stiffnessDt * (anchorY[i] - y);
        xs[i] = x + vx * dt;
        ys[i] = y + vy * dt;
        vxs[i] = vx;
        vys[i] = vy;
      }
    });
    // #endregion
    return (i) => [xs[i], ys[i]];
  },
};
