// All-pairs gravity. A step calls three kernels: `AccumulatePairForces` visits the pairs, `SumPairForces` applies the stars' mass, and
// `Staged` integrates. `Staged` is also called earlier in the step to collect positions, which a baseline can ignore.
import { AccumulatePairForces, Staged, SumPairForces } from "../../sim/index.ts";
import { type Baseline, type BaselineHost, copyToColumns, copyToParticles } from "./baseline.ts";

/** Has `step` move every star at once, since each star's force needs the old positions of the others. */
function replaceStep(
  host: BaselineHost,
  step: (dt: number, mass: number, softeningSquared: number) => void,
): void {
  const settings = { mass: 0, softeningSquared: 0 };
  host.replaceKernel(AccumulatePairForces, ({ softeningSquared }) => {
    settings.softeningSquared = softeningSquared;
  });
  host.replaceKernel(SumPairForces, ({ mass }) => {
    settings.mass = mass;
  });
  host.replaceKernel(Staged, ({ wanted, dt }, from) => {
    if (wanted < 0 && from === 0) step(dt, settings.mass, settings.softeningSquared);
  });
}

export const galaxy: Baseline = {
  objects(host) {
    const stars = copyToParticles(host);
    replaceStep(host, (dt, mass, softeningSquared) => {
      for (const star of stars) {
        for (const other of stars) {
          const dx = other.x - star.x;
          const dy = other.y - star.y;
          const distanceSquared = dx * dx + dy * dy + softeningSquared;
          const massOverDistanceCubed = mass / (distanceSquared * Math.sqrt(distanceSquared));
          star.vx += dx * massOverDistanceCubed * dt;
          star.vy += dy * massOverDistanceCubed * dt;
        }
      }
      for (const star of stars) {
        star.x += star.vx * dt;
        star.y += star.vy * dt;
      }
    });
    return (i) => [stars[i].x, stars[i].y];
  },

  arrays(host) {
    const { xs, ys, vxs, vys } = copyToColumns(host, Float32Array);
    replaceStep(host, (dt, mass, softeningSquared) => {
      for (let i = 0; i < xs.length; i++) {
        for (let j = 0; j < xs.length; j++) {
          const dx = xs[j] - xs[i];
          const dy = ys[j] - ys[i];
          const distanceSquared = dx * dx + dy * dy + softeningSquared;
          const massOverDistanceCubed = mass / (distanceSquared * Math.sqrt(distanceSquared));
          vxs[i] += dx * massOverDistanceCubed * dt;
          vys[i] += dy * massOverDistanceCubed * dt;
        }
      }
      for (let i = 0; i < xs.length; i++) {
        xs[i] += vxs[i] * dt;
        ys[i] += vys[i] * dt;
      }
    });
    return (i) => [xs[i], ys[i]];
  },

  tuned({ count, arrays, replaceKernel }, Column) {
    // #region tuned
    const xs = new Column(arrays.x);
    const ys = new Column(arrays.y);
    const vxs = new Column(arrays.vx);
    const vys = new Column(arrays.vy);
    const accelerationsX = new Column(count);
    const accelerationsY = new Column(count);
    const settings = { mass: 0 };
    // Like the kernel, this visits each pair once and applies equal and opposite accelerations, for unit mass.
    replaceKernel(AccumulatePairForces, ({ softeningSquared, firstStar }) => {
      if (firstStar > 0) return;
      const softeningTerm = Math.fround(softeningSquared);
      accelerationsX.fill(0);
      accelerationsY.fill(0);
      // Two stars, a and b, are taken at a time, so that they share each load and each division.
      for (let a = 0, b = 1; b < count; a += 2, b += 2) {
        const xA = xs[a];
        const yA = ys[a];
        const xB = xs[b];
        const yB = ys[b];
        const gapSquared = (xB - xA) ** 2 + (yB - yA) ** 2 + softeningTerm;
        const ownPull = 1 / (gapSquared * Math.sqrt(gapSquared));
        let sumXA = accelerationsX[a] + (xB - xA) * ownPull;
        let sumYA = accelerationsY[a] + (yB - yA) * ownPull;
        let sumXB = accelerationsX[b] - (xB - xA) * ownPull;
        let sumYB = accelerationsY[b] - (yB - yA) * ownPull;
        for (let j = b + 1; j < count; j++) {
          const dxA = xs[j] - xA;
          const dyA = ys[j] - yA;
          const dxB = xs[j] - xB;
          const dyB = ys[j] - yB;
          const squareA = dxA * dxA + dyA * dyA + softeningTerm;
          const squareB = dxB * dxB + dyB * dyB + softeningTerm;
          const cubeA = squareA * Math.sqrt(squareA);
          const cubeB = squareB * Math.sqrt(squareB);
          const inverseProduct = 1 / (cubeA * cubeB);
          const pullA = inverseProduct * cubeB;
          const pullB = inverseProduct * cubeA;
          sumXA += dxA * pullA;
          sumYA += dyA * pullA;
          sumXB += dxB * pullB;
          sumYB += dyB * pullB;
          accelerationsX[j] -= dxA * pullA + dxB * pullB;
          accelerationsY[j] -= dyA * pullA + dyB * pullB;
        }
        accelerationsX[a] = sumXA;
        accelerationsY[a] = sumYA;
        accelerationsX[b] = sumXB;
        accelerationsY[b] = sumYB;
      }
    });
    replaceKernel(SumPairForces, ({ mass }) => {
      settings.mass = mass;
    });
    replaceKernel(Staged, ({ wanted, dt }, from, to) => {
      if (wanted >= 0) return;
      for (let i = from; i < to; i++) {
        vxs[i] += accelerationsX[i] * settings.mass * dt;
        vys[i] += accelerationsY[i] * settings.mass * dt;
        xs[i] += vxs[i] * dt;
        ys[i] += vys[i] * dt;
      }
    });
    // #endregion
    return (i) => [xs[i], ys[i]];
  },
};
