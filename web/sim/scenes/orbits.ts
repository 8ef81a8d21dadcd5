import { MotionArguments } from "../motion.ts";
import { evenly, noise, saltOf } from "../noise.ts";
import { cosTurns, sinTurns } from "../portable.ts";
import type { Scene } from "../scene.ts";
import { kineticEnergy, meanOver } from "./parts.ts";

type OrbitParams = { mass: number; eccentricity: number };

const STAR_RADIUS = 0.25;
const RINGS = 11;
/** The Kepler kernel's series is for a small part of an orbit, so a longer step is taken in pieces. */
const LONGEST_EXACT_STEP = 0.04;

const star = Array.from({ length: 25 }, (_, i) => [
  STAR_RADIUS * cosTurns(i / 24),
  STAR_RADIUS * sinTurns(i / 24),
]);

export const orbits: Scene<OrbitParams> = {
  about:
    "Bodies orbit a star. Euler adds energy at every step and spirals outward, while Verlet holds its orbit.",
  bodies: { usual: 1_000_000, most: 4_000_000 },
  integrators: ["verlet", "euler", "semi-implicit", "rk4", "exact"],
  params: {
    mass: { label: "Star's GM (m³/s²)", value: 20, range: [1, 60, 0.1] },
    eccentricity: { label: "Eccentricity", value: 0.16, range: [0, 0.6, 0.01], restarts: true },
  },
  radius: 0.004,
  glow: 1.7,
  briskSpeed: 5,
  memory: () => [],
  view: () => ({ left: -5.8, right: 5.8, bottom: -5.6, top: 5.6 }),
  size: () => 5,
  exact: () => ({ integrator: "exact" }),
  guides: () => [{ points: star.flat(), fill: "#ffe9b8" }],

  create({ bodies, seed, settings }) {
    const { count, floats, ints, queue } = bodies;
    const motion = new MotionArguments();
    return {
      start() {
        const { mass, eccentricity } = settings.params;
        const flattening = Math.sqrt(1 - eccentricity * eccentricity);
        const salt = saltOf(seed);
        bodies.each((i) => {
          // Ellipses bunched into rings, each turned a little from the last, crowd into a spiral.
          const out = evenly(i);
          const axis = 1 + 3.8 * (out + (0.75 * sinTurns(out * RINGS)) / (2 * Math.PI * RINGS));
          const turnCos = cosTurns(1.4 * out);
          const turnSin = sinTurns(1.4 * out);
          const mean = noise(i, salt, 0);
          const anomaly = mean + (eccentricity * sinTurns(mean)) / (2 * Math.PI);
          const cos = cosTurns(anomaly);
          const sin = sinTurns(anomaly);
          const speed = Math.sqrt(mass / axis) / (1 - eccentricity * cos);
          const x = axis * (cos - eccentricity);
          const y = axis * flattening * sin;
          const vx = -speed * sin;
          const vy = speed * flattening * cos;
          bodies.place(
            i,
            x * turnCos - y * turnSin,
            x * turnSin + y * turnCos,
            vx * turnCos - vy * turnSin,
            vx * turnSin + vy * turnCos,
          );
        });
      },

      advance(span) {
        const exact = settings.integrator === "exact";
        const pieces = exact ? Math.ceil(span.dt / LONGEST_EXACT_STEP) : 1;
        motion.integrator = settings.integrator;
        motion.dt = span.dt / pieces;
        motion.strength = settings.params.mass;
        for (let piece = 0; piece < pieces; piece++)
          motion.writeTo(floats, ints, queue.add(exact ? "kepler" : "orbit", 0, count));
      },

      energy: (ranges) =>
        meanOver(ranges, (i) => {
          const distance = Math.sqrt(floats[bodies.x + i] ** 2 + floats[bodies.y + i] ** 2);
          return kineticEnergy(bodies, i) - settings.params.mass / Math.max(distance, STAR_RADIUS);
        }),
    };
  },
};
