// Times the checker on its largest allowed state, 100,000 numbers, including the diagnosis and the advice.
// Usage: npm run bench:checker
import { checkFrameRate } from "../web/check.ts";

type Particle = Record<"x" | "y" | "vx" | "vy", number>;

/** Each particle has four numbers, so this many reach the checker's limit. */
const PARTICLE_COUNT = 25_000;
/** A check should fit in a test runner's usual default timeout. */
const TARGET_SECONDS = 5;

/** Common patterns in game code. Some depend on the frame rate and some do not. */
const UPDATES: Record<string, (particles: Particle[], dt: number) => void> = {
  "velocity times dt (correct)"(particles, dt) {
    for (const particle of particles) particle.x += particle.vx * dt;
  },
  "velocity without dt"(particles) {
    for (const particle of particles) particle.x += particle.vx;
  },
  "friction per frame"(particles, dt) {
    for (const particle of particles) {
      particle.vx *= 0.95;
      particle.x += particle.vx * dt;
    }
  },
  "semi-implicit Euler"(particles, dt) {
    for (const particle of particles) {
      particle.vy -= 10 * dt;
      particle.y += particle.vy * dt;
    }
  },
  "rounding to whole pixels"(particles, dt) {
    for (const particle of particles) particle.x = Math.floor(particle.x + 100 * dt);
  },
  "probability times dt"(particles, dt) {
    for (const particle of particles) if (Math.random() < 4 * dt) particle.y++;
  },
  "probability per frame"(particles) {
    for (const particle of particles) if (Math.random() < 0.2) particle.y++;
  },
  cooldown(particles, dt) {
    for (const particle of particles) if (particle.vy > 0) particle.vy -= 11 * dt;
  },
  "repeating timer"(particles, dt) {
    for (const particle of particles) {
      particle.vy -= 11 * dt;
      if (particle.vy <= 0) particle.vy += 5.5;
    }
  },
  "timer that stops at zero"(particles, dt) {
    for (const particle of particles) if (particle.vx > 0) particle.vx -= 5 * dt;
  },
  "small probability per frame"(particles) {
    for (const particle of particles) if (Math.random() < 0.02) particle.y++;
  },
  "lerp per frame"(particles) {
    for (const particle of particles) particle.y += (100 - particle.y) * 0.1;
  },
  "dt clamped to 20 ms"(particles, dt) {
    for (const particle of particles) particle.x += Math.min(dt, 0.02);
  },
};

function init(): Particle[] {
  return Array.from({ length: PARTICLE_COUNT }, (_, i) => ({
    x: i + 0.5,
    y: 0.5,
    vx: 1.5 + (i % 7),
    vy: 5.5,
  }));
}

console.log(`The target for each check is under ${TARGET_SECONDS} s.`);
for (const [name, update] of Object.entries(UPDATES)) {
  const startMs = performance.now();
  const { verdict, diagnosis } = checkFrameRate({ init, update });
  const seconds = (performance.now() - startMs) / 1000;
  console.log(`${name}: ${seconds.toFixed(1)} s (verdict: ${verdict}, diagnosis: ${diagnosis.kind})`);
}
