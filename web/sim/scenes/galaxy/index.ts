// The galaxy scene: an N-body simulation of two colliding galaxies. It is chaotic, so only a fixed step replays it.
import { hashRandom, makeSalt } from "../../../util/random.ts";
import { cosTurns, sinTurns } from "../../maths/index.ts";
import { countBodiesForThreads, Staged, SumInverseDistances, type Work } from "../../runtime/index.ts";
import {
  type Appearance,
  type Bodies,
  type Explanation,
  type Integrator,
  type Physics,
  VELOCITIES,
} from "../../world/index.ts";
import { meanEnergy } from "../shared/energy.ts";
import { createForceArgs, METHODS } from "../shared/motion.ts";
import { splitIntoSubsteps } from "../shared/substeps.ts";
import { computeColumnStride, createGravitySolver, declareGravityArrays, usesBarnesHut } from "./gravity.ts";

type Params = { mass: number; softening: number; corrected: boolean };

/** How many times each integrator evaluates the accelerations in one step. */
const STAGE_COUNTS: Record<Integrator, number> = {
  euler: 1,
  "semi-implicit": 1,
  verlet: 2,
  rk4: 4,
  exact: 0,
};
/** This tells `Staged` that every stage's accelerations are known, so it can move the stars. */
const ALL_STAGES_DONE = -1;
/** The longest substep of the corrected code, in seconds. */
const MAX_SUBSTEP_DT = 1 / 144;

/** In metres. */
const GALAXY_RADIUS = 1.5;
/** Each galaxy starts this many metres to one side of the origin. */
const GALAXY_OFFSET = 2.4;
/** In metres. It is added to the radius in the orbital speed, which keeps that speed low near a galaxy's centre. */
const CORE_RADIUS = 0.25;
/** Each galaxy's sideways speed as a multiple of √(total GM), and its inward speed as a fraction of that. They give a grazing collision. */
const SIDEWAYS_SPEED_FACTOR = 0.19;
const INWARD_SPEED_FRACTION = 0.3;

function declareGalaxyArrays(count: number) {
  return { ...VELOCITIES, ...declareGravityArrays(count) };
}

/** Places the stars in two spinning discs, which are densest at their centres. */
function* placeStars(bodies: Bodies, seed: number, totalMass: number): Work {
  const salt = makeSalt(seed);
  const sidewaysSpeed = SIDEWAYS_SPEED_FACTOR * Math.sqrt(totalMass);
  yield* bodies.forEachBody((i) => {
    const side = 2 * i < bodies.count ? 1 : -1;
    // This is the fraction of the galaxy's mass that lies inside the star's orbit.
    const enclosedFraction = hashRandom(i, salt, 0);
    const radius = GALAXY_RADIUS * enclosedFraction * (0.6 + 0.4 * enclosedFraction);
    const orbitalSpeed = Math.sqrt(((totalMass / 2) * enclosedFraction) / (radius + CORE_RADIUS));
    const angle = hashRandom(i, salt, 1);
    const cos = cosTurns(angle);
    const sin = sinTurns(angle);
    const vx = -INWARD_SPEED_FRACTION * sidewaysSpeed * side - orbitalSpeed * sin;
    const vy = sidewaysSpeed * side + orbitalSpeed * cos;
    bodies.place(i, GALAXY_OFFSET * side + radius * cos, radius * sin, vx, vy);
  });
}

export const physics: Physics<Params, ReturnType<typeof declareGalaxyArrays>> = {
  bodies: { default: 4096, max: 500_000 },
  integrators: ["semi-implicit", "euler", "verlet", "rk4"],
  coupled: true,
  minBodiesForThreads: countBodiesForThreads(SumInverseDistances.grain),
  params: {
    mass: {
      label: "Total GM (m³/s²)",
      hint: "The strength of gravity: the gravitational constant G times the mass M of all the stars.",
      value: 16,
      range: [1, 60, 0.1],
    },
    softening: {
      label: "Softening (m)",
      hint: "Gravity is weakened within about this distance, so that near misses do not fling stars away.",
      value: 0.2,
      range: [0.01, 1, 0.01],
    },
    corrected: {
      label: "Correct the code",
      hint: "Splits each step into substeps of at most 1/144 s, so a low frame rate stays accurate.",
      value: false,
    },
  },
  benchmark: { counts: [100, 2048] },
  memory: declareGalaxyArrays,
  bounds: () => ({ left: -5.5, right: 5.5, bottom: -4, top: 4 }),
  size: () => 4,

  create({ count, seed, settings, arrays }, bodies) {
    const { queue } = bodies;
    const gravity = createGravitySolver(count, arrays, queue);
    const args = { ...arrays, ...createForceArgs(arrays), stride: computeColumnStride(count), wanted: 0 };

    return {
      start: () => placeStars(bodies, seed, settings.params.mass),

      *step({ dt }) {
        const { mass, softening, corrected } = settings.params;
        const substeps = corrected ? splitIntoSubsteps(dt, MAX_SUBSTEP_DT) : { count: 1, dt };
        args.method = METHODS[settings.integrator];
        args.dt = substeps.dt;
        for (let substep = 0; substep < substeps.count; substep++) {
          for (let stage = 0; stage < STAGE_COUNTS[settings.integrator]; stage++) {
            args.wanted = stage;
            queue.add(Staged, args);
            yield* gravity.computeAccelerations(stage, mass / count, softening);
          }
          args.wanted = ALL_STAGES_DONE;
          queue.add(Staged, args);
        }
      },

      prepareEnergy: () => gravity.sumInverseDistances(settings.params.softening),

      energy() {
        const { mass, softening } = settings.params;
        // Each sum includes the star itself, which is removed. Each pair is in two sums, so the mass is halved.
        const selfTerm = 1 / softening;
        return meanEnergy(
          arrays,
          [[0, count]],
          (i) => -(mass / count / 2) * (arrays.inverseDistanceSums[i] - selfTerm),
        );
      },
    };
  },
};

export const appearance: Appearance = {
  radius: 0.012,
  glow: 0.55,
  fastSpeed: 5,
  tintShift: () => 0.9,
  closeUp: () => ({ left: -4, right: 4, bottom: -2.6, top: 2.6 }),
};

export const explanation: Explanation<Params> = {
  about: "Two galaxies collide, and every star attracts every other.",
  hint: ({ params }) =>
    params.corrected
      ? "Substeps last at most 1/144 s, so near misses between stars are accurate at every frame rate."
      : "A long step gets near misses wrong, so the energy drifts. Only a fixed timestep gives the same result at every frame rate.",
  derived: (count) => ({ "Gravity solver": usesBarnesHut(count) ? "Barnes–Hut" : "all pairs" }),
  explainDivergence: ({ params }) => ({
    cause: params.corrected
      ? "Substeps keep every frame rate accurate, but their lengths still differ, and near misses between stars amplify that difference."
      : "Different timesteps give slightly different positions, and every near miss between stars amplifies the difference.",
  }),
};
