// How long the checker takes at its limit of 100,000 numbers, diagnosis and advice included.
import { checkFrameRate } from "../web/check.ts";

type Particle = Record<"x" | "y" | "vx" | "vy", number>;

const UPDATES: Record<string, (particles: Particle[], dt: number) => void> = {
  right(particles, dt) {
    for (const p of particles) p.x += p.vx * dt;
  },
  "no dt"(particles) {
    for (const p of particles) p.x += p.vx;
  },
  "friction each frame"(particles, dt) {
    for (const p of particles) {
      p.vx *= 0.95;
      p.x += p.vx * dt;
    }
  },
  "Euler steps"(particles, dt) {
    for (const p of particles) {
      p.vy -= 10 * dt;
      p.y += p.vy * dt;
    }
  },
  rounding(particles, dt) {
    for (const p of particles) p.x = Math.floor(p.x + 100 * dt);
  },
  "a chance times dt"(particles, dt) {
    for (const p of particles) if (Math.random() < 4 * dt) p.y++;
  },
  "a chance each frame"(particles) {
    for (const p of particles) if (Math.random() < 0.2) p.y++;
  },
  "a cooldown"(particles, dt) {
    for (const p of particles) if (p.vy > 0) p.vy -= 11 * dt;
  },
  "a repeating timer"(particles, dt) {
    for (const p of particles) {
      p.vy -= 11 * dt;
      if (p.vy <= 0) p.vy += 5.5;
    }
  },
  "a timer that stops"(particles, dt) {
    for (const p of particles) if (p.vx > 0) p.vx -= 5 * dt;
  },
  "a rare chance each frame"(particles) {
    for (const p of particles) if (Math.random() < 0.02) p.y++;
  },
  "a lerp"(particles) {
    for (const p of particles) p.y += (100 - p.y) * 0.1;
  },
  "a tight clamp"(particles, dt) {
    for (const p of particles) p.x += Math.min(dt, 0.02);
  },
};

const init = (): Particle[] =>
  Array.from({ length: 25_000 }, (_, i) => ({ x: i + 0.5, y: 0.5, vx: 1.5 + (i % 7), vy: 5.5 }));

for (const [name, update] of Object.entries(UPDATES)) {
  const start = performance.now();
  const { verdict, diagnosis } = checkFrameRate({ init, update });
  console.log(
    `${name}: ${verdict}, ${diagnosis.kind}, in ${((performance.now() - start) / 1000).toFixed(1)} s (target: under 5)`,
  );
}
