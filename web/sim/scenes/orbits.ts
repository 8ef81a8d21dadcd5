// Bodies orbit a star, which shows how each integrator gains or conserves energy.
import { goldenSequence, hashRandom, makeSalt } from "../../util/random.ts";
import { cosTurns, sinTurns } from "../maths/index.ts";
import { COLUMN, Kepler, STAR_RADIUS, Star, StarVerlet, StorePull } from "../runtime/index.ts";
import { type Appearance, type Bodies, type Explanation, type Physics, VELOCITIES } from "../world/index.ts";
import { meanEnergy } from "./shared/energy.ts";
import { createForceArgs, METHODS } from "./shared/motion.ts";

type Params = { mass: number; eccentricity: number };

const LAYOUT = { ...VELOCITIES, pull: COLUMN };

const RING_COUNT = 11;
/** In seconds. The Kepler kernel is accurate only over a small arc of an orbit, so longer steps are subdivided. */
const MAX_KEPLER_STEP = 0.04;

/** The ellipses are bunched into rings, and each is rotated a little more than the last, which makes a spiral. */
function placeOnOrbit(bodies: Bodies, i: number, salt: number, { mass, eccentricity }: Params): void {
  // This runs from 0 for the innermost orbit to 1 for the outermost. All angles are in turns.
  const outward = goldenSequence(i);
  const semiMajorAxis =
    1 + 3.8 * (outward + (0.75 * sinTurns(outward * RING_COUNT)) / (2 * Math.PI * RING_COUNT));
  const axisRatio = Math.sqrt(1 - eccentricity * eccentricity);

  // One iteration of Kepler's equation is enough to spread the bodies almost evenly in time.
  const meanAnomaly = hashRandom(i, salt, 0);
  const eccentricAnomaly = meanAnomaly + (eccentricity * sinTurns(meanAnomaly)) / (2 * Math.PI);
  const cos = cosTurns(eccentricAnomaly);
  const sin = sinTurns(eccentricAnomaly);
  const speed = Math.sqrt(mass / semiMajorAxis) / (1 - eccentricity * cos);
  const x = semiMajorAxis * (cos - eccentricity);
  const y = semiMajorAxis * axisRatio * sin;
  const vx = -speed * sin;
  const vy = speed * axisRatio * cos;

  const rotationCos = cosTurns(1.4 * outward);
  const rotationSin = sinTurns(1.4 * outward);
  bodies.place(
    i,
    x * rotationCos - y * rotationSin,
    x * rotationSin + y * rotationCos,
    vx * rotationCos - vy * rotationSin,
    vx * rotationSin + vy * rotationCos,
  );
}

export const physics: Physics<Params, typeof LAYOUT> = {
  bodies: { default: 1_000_000, max: 4_000_000 },
  pageDefaults: { integrator: "euler" },
  integrators: ["verlet", "euler", "semi-implicit", "rk4", "exact"],
  params: {
    mass: {
      label: "Star's GM (m³/s²)",
      hint: "The strength of the star's gravity: its mass times the gravitational constant",
      value: 20,
      range: [1, 60, 0.1],
    },
    eccentricity: {
      label: "Eccentricity",
      hint: "How stretched the orbits are. 0 makes circles",
      value: 0.16,
      range: [0, 0.6, 0.01],
      restarts: true,
    },
  },
  memory: () => LAYOUT,
  bounds: () => ({ left: -5.8, right: 5.8, bottom: -5.6, top: 5.6 }),
  size: () => 5,
  exact: () => ({ integrator: "exact" }),

  create({ seed, settings, arrays }, bodies) {
    const star = {
      ...createForceArgs(arrays),
      mass: 0,
      starRadiusSquared: STAR_RADIUS * STAR_RADIUS,
      pull: arrays.pull,
      halfDt: 0,
    };
    /** Whether `pull` is right for the bodies' positions and the star's mass. */
    let isPullCurrent = false;

    function getPotential(i: number): number {
      return -settings.params.mass / Math.max(Math.sqrt(arrays.x[i] ** 2 + arrays.y[i] ** 2), STAR_RADIUS);
    }

    return {
      *start() {
        const salt = makeSalt(seed);
        yield* bodies.forEachBody((i) => placeOnOrbit(bodies, i, salt, settings.params));
      },

      step({ dt }) {
        const isExact = settings.integrator === "exact";
        const substeps = isExact ? Math.ceil(dt / MAX_KEPLER_STEP) : 1;
        star.method = METHODS[settings.integrator];
        star.dt = dt / substeps;
        const canReusePull = isPullCurrent && star.mass === settings.params.mass;
        star.mass = settings.params.mass;
        isPullCurrent = settings.integrator === "verlet";
        if (isPullCurrent) {
          star.halfDt = dt / 2;
          if (!canReusePull) bodies.queue.add(StorePull, star);
          bodies.queue.add(StarVerlet, star);
          return;
        }
        for (let substep = 0; substep < substeps; substep++)
          bodies.queue.add<Star>(isExact ? Kepler : Star, star);
      },

      moved() {
        isPullCurrent = false;
      },

      energy: (ranges) => meanEnergy(arrays, ranges, getPotential),
    };
  },
};

const STAR_SIDES = 24;
const STAR_OUTLINE = Array.from({ length: STAR_SIDES + 1 }, (_, i) => [
  STAR_RADIUS * cosTurns(i / STAR_SIDES),
  STAR_RADIUS * sinTurns(i / STAR_SIDES),
]);

export const appearance: Appearance = {
  radius: 0.004,
  glow: 1.7,
  fastSpeed: 5,
  guides: () => [{ points: STAR_OUTLINE.flat(), fill: "#ffe9b8" }],
};

export const explanation: Explanation = {
  about: "Bodies orbit a star.",
  hint: ({ integrator }) =>
    integrator === "euler"
      ? "The euler integrator adds energy on every step, so the bodies spiral outward."
      : `With the ${integrator} integrator and short steps, the orbits are stable. Switch to euler to see them spiral outward.`,
  explainDivergence: ({ integrator }) =>
    integrator === "euler"
      ? {
          cause:
            "The euler integrator adds energy on every step, and more on a longer one, so the bodies spiral outward faster at a lower frame rate.",
          fix: { label: "Fix it with the exact step", changes: { integrator: "exact" } },
        }
      : undefined,
};
