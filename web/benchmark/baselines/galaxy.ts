import { Attract, Staged, SumPulls } from "../../sim/index.ts";
import { type Baseline, particlesOf } from "./baseline.ts";

export const galaxy: Baseline = {
  objects(host) {
    const stars = particlesOf(host);
    const asked = { mass: 0, softening: 0 };
    host.replace(Attract, ({ softeningSquared }) => {
      asked.softening = softeningSquared;
    });
    host.replace(SumPulls, ({ mass }) => {
      asked.mass = mass;
    });
    host.replace(Staged, ({ wanted, dt }, from) => {
      if (wanted >= 0 || from > 0) return;
      for (const a of stars) {
        for (const b of stars) {
          const dx = b.x - a.x;
          const dy = b.y - a.y;
          const squared = dx * dx + dy * dy + asked.softening;
          const pull = asked.mass / (squared * Math.sqrt(squared));
          a.vx += dx * pull * dt;
          a.vy += dy * pull * dt;
        }
      }
      for (const star of stars) {
        star.x += star.vx * dt;
        star.y += star.vy * dt;
      }
    });
    return (i) => [stars[i].x, stars[i].y];
  },

  tuned({ count, arrays, replace }, Column) {
    const xs = new Column(arrays.x);
    const ys = new Column(arrays.y);
    const vxs = new Column(arrays.vx);
    const vys = new Column(arrays.vy);
    const pullsX = new Column(count);
    const pullsY = new Column(count);
    const asked = { mass: 0 };
    // Each pair once, as the kernel does.
    replace(Attract, ({ softeningSquared }) => {
      const softening = Math.fround(softeningSquared);
      pullsX.fill(0);
      pullsY.fill(0);
      for (let i = 0; i < count; i++) {
        const x = xs[i];
        const y = ys[i];
        let sumX = pullsX[i];
        let sumY = pullsY[i];
        for (let j = i + 1; j < count; j++) {
          const dx = xs[j] - x;
          const dy = ys[j] - y;
          const squared = dx * dx + dy * dy + softening;
          const pull = 1 / (squared * Math.sqrt(squared));
          sumX += dx * pull;
          sumY += dy * pull;
          pullsX[j] -= dx * pull;
          pullsY[j] -= dy * pull;
        }
        pullsX[i] = sumX;
        pullsY[i] = sumY;
      }
    });
    replace(SumPulls, ({ mass }) => {
      asked.mass = mass;
    });
    replace(Staged, ({ wanted, dt }, from, to) => {
      if (wanted >= 0) return;
      for (let i = from; i < to; i++) {
        vxs[i] += pullsX[i] * asked.mass * dt;
        vys[i] += pullsY[i] * asked.mass * dt;
        xs[i] += vxs[i] * dt;
        ys[i] += vys[i] * dt;
      }
    });
    return (i) => [xs[i], ys[i]];
  },
};
