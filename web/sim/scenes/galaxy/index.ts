import { hashRandom, makeSalt } from "../../../util/random.ts";
import { cosTurns, sinTurns } from "../../maths/index.ts";
import { countBodiesForThreads, Nearness, Staged } from "../../runtime/index.ts";
import {
  type Appearance,
  type Explanation,
  type Integrator,
  type Physics,
  VELOCITIES,
} from "../../world/index.ts";
import { meanEnergy } from "../shared/energy.ts";
import { createForceArgs, METHODS } from "../shared/motion.ts";
import { splitIntoSubsteps } from "../shared/substeps.ts";
import { gravityFor, gravityMemory, MAX_ALL_PAIRS_BODIES, strideFor } from "./gravity.ts";

type Params = { mass: number; softening: number; corrected: boolean };

/** How often each integrator asks for the accelerations. */
const STAGES: Record<Integrator, number> = { euler: 1, "semi-implicit": 1, verlet: 2, rk4: 4, exact: 0 };
const DISC_RADIUS = 1.5;
const LONGEST_SUBSTEP = 1 / 144;

const memory = (count: number) => ({ ...VELOCITIES, ...gravityMemory(count) });

export const physics: Physics<Params, ReturnType<typeof memory>> = {
  bodies: { default: 4096, max: 500_000 },
  integrators: ["semi-implicit", "euler", "verlet", "rk4"],
  coupled: true,
  minBodiesForThreads: countBodiesForThreads(Nearness.grain),
  params: {
    mass: { label: "Total GM (m³/s²)", value: 16, range: [1, 60, 0.1] },
    softening: { label: "Softening (m)", value: 0.2, range: [0.01, 1, 0.01] },
    corrected: { label: "Correct the code", value: false },
  },
  benchmark: { counts: [100, 2048] },
  memory,
  bounds: () => ({ left: -5.5, right: 5.5, bottom: -4, top: 4 }),
  size: () => 4,

  create({ count, seed, settings, arrays }, bodies) {
    const { queue } = bodies;
    const gravity = gravityFor(count, arrays, queue);
    const staged = { ...arrays, ...createForceArgs(arrays), stride: strideFor(count), wanted: 0 };

    return {
      start() {
        const { mass } = settings.params;
        bodies.forEachBody((i) => {
          // Two spinning discs, dense in the middle, on a grazing course.
          const side = 2 * i < count ? 1 : -1;
          const out = hashRandom(i, makeSalt(seed), 0);
          const radius = DISC_RADIUS * out * (0.6 + 0.4 * out);
          const angle = hashRandom(i, makeSalt(seed), 1);
          const [cos, sin] = [cosTurns(angle), sinTurns(angle)];
          const spin = Math.sqrt(((mass / 2) * out) / (radius + 0.25));
          const drift = 0.19 * Math.sqrt(mass);
          bodies.place(
            i,
            2.4 * side + radius * cos,
            radius * sin,
            -0.3 * drift * side - spin * sin,
            drift * side + spin * cos,
          );
        });
      },

      step({ dt }) {
        const { mass, softening, corrected } = settings.params;
        const substeps = corrected ? splitIntoSubsteps(dt, LONGEST_SUBSTEP) : { count: 1, dt };
        staged.method = METHODS[settings.integrator];
        staged.dt = substeps.dt;
        for (let left = substeps.count; left > 0; left--) {
          for (let stage = 0; stage < STAGES[settings.integrator]; stage++) {
            staged.wanted = stage;
            queue.add(Staged, staged);
            gravity.accelerate(stage, mass / count, softening);
          }
          staged.wanted = -1;
          queue.add(Staged, staged);
        }
      },

      energy() {
        const { mass, softening } = settings.params;
        gravity.findNearness(softening);
        // Each pair is in two bodies' sums, and each body is in its own.
        const own = 1 / softening;
        return meanEnergy(arrays, [[0, count]], (i) => -(mass / count / 2) * (arrays.nearness[i] - own));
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
  about: "Two galaxies collide, every star pulling on every other.",
  hint: ({ params }) =>
    params.corrected
      ? "Every display takes substeps of 1/144 s at most, so close passes are as accurate on a slow one."
      : "A long frame misjudges close passes, which shows as energy drift. Only a fixed step replays.",
  derived: (count) => ({ Gravity: count > MAX_ALL_PAIRS_BODIES ? "by a tree" : "every pair" }),
  explainDivergence: ({ params }) => ({
    cause: params.corrected
      ? "Substeps keep each lane accurate, but they differ in length, and close encounters magnify that."
      : "Close encounters magnify every difference in the steps, however small.",
  }),
};
