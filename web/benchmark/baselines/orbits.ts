import { STAR_RADIUS, Star } from "../../sim/index.ts";
import { type Baseline, columnsOf, particlesOf } from "./baseline.ts";

const PULL_INSIDE = 1 / (STAR_RADIUS * STAR_RADIUS * STAR_RADIUS);

/** The pull for each metre from a star of unit mass. */
function pullAt(x: number, y: number): number {
  const squared = x * x + y * y;
  return squared > STAR_RADIUS * STAR_RADIUS ? 1 / (squared * Math.sqrt(squared)) : PULL_INSIDE;
}

export const orbits: Baseline = {
  objects(host) {
    const planets = particlesOf(host);
    host.replace(Star, ({ mass, dt }, from, to) => {
      for (let i = from; i < to; i++) {
        const p = planets[i];
        const before = mass * pullAt(p.x, p.y);
        p.vx -= (before * p.x * dt) / 2;
        p.vy -= (before * p.y * dt) / 2;
        p.x += p.vx * dt;
        p.y += p.vy * dt;
        const after = mass * pullAt(p.x, p.y);
        p.vx -= (after * p.x * dt) / 2;
        p.vy -= (after * p.y * dt) / 2;
      }
    });
    return (i) => [planets[i].x, planets[i].y];
  },

  // Verlet's second pull is the next step's first, so it is kept: one root and one division a step.
  tuned(host, Column) {
    const { xs, ys, vxs, vys } = columnsOf(host, Column);
    const pulls = xs.map((x, i) => pullAt(x, ys[i]));
    host.replace(Star, (star, from, to) => {
      const dt = Math.fround(star.dt);
      const kick = Math.fround((star.mass * dt) / 2);
      for (let i = from | 0, end = to | 0; i < end; i++) {
        const before = kick * pulls[i];
        const vx = vxs[i] - before * xs[i];
        const vy = vys[i] - before * ys[i];
        const x = xs[i] + vx * dt;
        const y = ys[i] + vy * dt;
        const pull = pullAt(x, y);
        xs[i] = x;
        ys[i] = y;
        pulls[i] = pull;
        vxs[i] = vx - kick * pull * x;
        vys[i] = vy - kick * pull * y;
      }
    });
    return (i) => [xs[i], ys[i]];
  },
};
