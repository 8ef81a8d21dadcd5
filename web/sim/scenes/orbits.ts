import { goldenSequence, hashRandom, makeSalt } from "../../util/random.ts";
import { cosTurns, sinTurns } from "../maths/index.ts";
import { Kepler, STAR_RADIUS, Star } from "../runtime/index.ts";
import { type Appearance, type Explanation, type Physics, VELOCITIES } from "../world/index.ts";
import { meanEnergy } from "./shared/energy.ts";
import { createForceArgs, METHODS } from "./shared/motion.ts";

type Params = { mass: number; eccentricity: number };

const RINGS = 11;
/** The Kepler kernel's series is for a small part of an orbit, so a longer step is taken in pieces. */
const LONGEST_EXACT_STEP = 0.04;

export const physics: Physics<Params, typeof VELOCITIES> = {
  bodies: { default: 1_000_000, max: 4_000_000 },
  integrators: ["verlet", "euler", "semi-implicit", "rk4", "exact"],
  params: {
    mass: { label: "Star's GM (m³/s²)", value: 20, range: [1, 60, 0.1] },
    eccentricity: { label: "Eccentricity", value: 0.16, range: [0, 0.6, 0.01], restarts: true },
  },
  memory: () => VELOCITIES,
  bounds: () => ({ left: -5.8, right: 5.8, bottom: -5.6, top: 5.6 }),
  size: () => 5,
  exact: () => ({ integrator: "exact" }),

  create({ seed, settings, arrays }, bodies) {
    const star = { ...createForceArgs(arrays), mass: 0 };
    return {
      start() {
        const { mass, eccentricity } = settings.params;
        const flattening = Math.sqrt(1 - eccentricity * eccentricity);
        const salt = makeSalt(seed);
        bodies.forEachBody((i) => {
          // Ellipses bunched into rings, each turned a little from the last, crowd into a spiral.
          const out = goldenSequence(i);
          const axis = 1 + 3.8 * (out + (0.75 * sinTurns(out * RINGS)) / (2 * Math.PI * RINGS));
          const turnCos = cosTurns(1.4 * out);
          const turnSin = sinTurns(1.4 * out);
          const mean = hashRandom(i, salt, 0);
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

      step({ dt }) {
        const exact = settings.integrator === "exact";
        const pieces = exact ? Math.ceil(dt / LONGEST_EXACT_STEP) : 1;
        star.method = METHODS[settings.integrator];
        star.dt = dt / pieces;
        star.mass = settings.params.mass;
        for (let piece = 0; piece < pieces; piece++) bodies.queue.add<Star>(exact ? Kepler : Star, star);
      },

      energy: (ranges) =>
        meanEnergy(
          arrays,
          ranges,
          (i) =>
            -settings.params.mass / Math.max(Math.sqrt(arrays.x[i] ** 2 + arrays.y[i] ** 2), STAR_RADIUS),
        ),
    };
  },
};

const outline = Array.from({ length: 25 }, (_, i) => [
  STAR_RADIUS * cosTurns(i / 24),
  STAR_RADIUS * sinTurns(i / 24),
]);

export const appearance: Appearance = {
  radius: 0.004,
  glow: 1.7,
  fastSpeed: 5,
  guides: () => [{ points: outline.flat(), fill: "#ffe9b8" }],
};

export const explanation: Explanation = {
  about: "Bodies orbit a star.",
  hint: ({ integrator }) =>
    integrator === "euler"
      ? "Euler adds energy at every step, so they spiral outward."
      : `With ${integrator} and short steps the orbits hold. With euler they would spiral outward.`,
};
