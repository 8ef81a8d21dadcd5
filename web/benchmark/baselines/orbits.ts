import { STAR_RADIUS, StarVerlet } from "../../sim/index.ts";
import { type Baseline, copyToColumns, copyToParticles } from "./baseline.ts";

// #region shared
const GRAVITY_FACTOR_INSIDE_STAR = 1 / (STAR_RADIUS * STAR_RADIUS * STAR_RADIUS);

/** Returns 1 / r³, held constant inside the star. The acceleration is -mass × this factor × position. */
function computeGravityFactor(x: number, y: number): number {
  const distanceSquared = x * x + y * y;
  return distanceSquared > STAR_RADIUS * STAR_RADIUS
    ? 1 / (distanceSquared * Math.sqrt(distanceSquared))
    : GRAVITY_FACTOR_INSIDE_STAR;
}
// #endregion

/** Velocity Verlet: half a kick, a drift, and another half kick. */
export const orbits: Baseline = {
  objects(host) {
    const planets = copyToParticles(host);
    host.replaceKernel(StarVerlet, ({ mass, dt }, from, to) => {
      for (let i = from; i < to; i++) {
        const planet = planets[i];
        const oldFactor = mass * computeGravityFactor(planet.x, planet.y);
        planet.vx -= (oldFactor * planet.x * dt) / 2;
        planet.vy -= (oldFactor * planet.y * dt) / 2;
        planet.x += planet.vx * dt;
        planet.y += planet.vy * dt;
        const newFactor = mass * computeGravityFactor(planet.x, planet.y);
        planet.vx -= (newFactor * planet.x * dt) / 2;
        planet.vy -= (newFactor * planet.y * dt) / 2;
      }
    });
    return (i) => [planets[i].x, planets[i].y];
  },

  arrays(host) {
    const { xs, ys, vxs, vys } = copyToColumns(host, Float32Array);
    host.replaceKernel(StarVerlet, ({ mass, dt }, from, to) => {
      for (let i = from; i < to; i++) {
        const oldFactor = mass * computeGravityFactor(xs[i], ys[i]);
        vxs[i] -= (oldFactor * xs[i] * dt) / 2;
        vys[i] -= (oldFactor * ys[i] * dt) / 2;
        xs[i] += vxs[i] * dt;
        ys[i] += vys[i] * dt;
        const newFactor = mass * computeGravityFactor(xs[i], ys[i]);
        vxs[i] -= (newFactor * xs[i] * dt) / 2;
        vys[i] -= (newFactor * ys[i] * dt) / 2;
      }
    });
    return (i) => [xs[i], ys[i]];
  },

  // The gravity at the end of one step is the gravity at the start of the next. Caching it leaves one square
  // root and one division per step.
  tuned(host, Column) {
    // #region tuned
    const { xs, ys, vxs, vys } = copyToColumns(host, Column);
    const gravityFactors = xs.map((x, i) => computeGravityFactor(x, ys[i]));
    host.replaceKernel(StarVerlet, (star, from, to) => {
      const dt = Math.fround(star.dt);
      const halfKick = Math.fround((star.mass * dt) / 2);
      for (let i = from | 0, end = to | 0; i < end; i++) {
        const firstKick = halfKick * gravityFactors[i];
        const vx = vxs[i] - firstKick * xs[i];
        const vy = vys[i] - firstKick * ys[i];
        const x = xs[i] + vx * dt;
        const y = ys[i] + vy * dt;
        const newFactor = computeGravityFactor(x, y);
        xs[i] = x;
        ys[i] = y;
        gravityFactors[i] = newFactor;
        vxs[i] = vx - halfKick * newFactor * x;
        vys[i] = vy - halfKick * newFactor * y;
      }
    });
    // #endregion
    return (i) => [xs[i], ys[i]];
  },
};
