import { cosTurns, noise, saltOf, sinTurns } from "../maths/index.ts";
import {
  Attract,
  type Block,
  COLUMN,
  type Floats,
  floats,
  Nearness,
  PAIR_GROUPS,
  Staged,
  SumPulls,
  threadedFrom,
} from "../runtime/index.ts";
import { type Explanation, type Integrator, type Look, type Physics, VELOCITIES } from "../world/index.ts";
import { meanEnergy } from "./parts/energy.ts";
import { forceOn, METHODS } from "./parts/motion.ts";

type Params = { mass: number; softening: number };

/** How often each integrator asks for the accelerations. */
const STAGES: Record<Integrator, number> = { euler: 1, "semi-implicit": 1, verlet: 2, rk4: 4, exact: 0 };
const DISC_RADIUS = 1.5;
/** So far that the cube of the distance overflows, and the pull is exactly zero. */
const NOWHERE = 1e15;

/** Whole cache lines, with room after the bodies for the kernel's sums. */
function strideFor(count: number): number {
  return 16 * Math.ceil(count / 16) + 16;
}

type Memory = Record<
  "vx" | "vy" | "stageX" | "stageY" | "accelerations" | "pulls" | "nearness",
  Block<Floats>
>;

export const physics: Physics<Params, Memory> = {
  bodies: { usual: 4096, most: 16_384 },
  integrators: ["semi-implicit", "euler", "verlet", "rk4"],
  coupled: true,
  threadedFrom: threadedFrom(Nearness.grain),
  params: {
    mass: { label: "Total GM (m³/s²)", value: 16, range: [1, 60, 0.1] },
    softening: { label: "Softening (m)", value: 0.2, range: [0.01, 1, 0.01] },
  },
  benchmark: { counts: [100, 2048] },
  memory(count) {
    const columns = (many: number): Block<Floats> => floats(many * strideFor(count));
    const [stageX, stageY, accelerations, pulls] = [1, 1, 2 * STAGES.rk4, 2 * PAIR_GROUPS].map(columns);
    return { ...VELOCITIES, stageX, stageY, accelerations, pulls, nearness: COLUMN };
  },
  bounds: () => ({ left: -5.5, right: 5.5, bottom: -4, top: 4 }),
  size: () => 4,

  create({ count, seed, settings, arrays }, bodies) {
    const { queue } = bodies;
    const stride = strideFor(count);
    const gravity = {
      ...arrays,
      ...forceOn(arrays),
      count,
      stride,
      wanted: 0,
      stage: 0,
      mass: 0,
      softeningSquared: 0,
    };

    function takeParams(): void {
      gravity.mass = settings.params.mass / count;
      gravity.softeningSquared = settings.params.softening * settings.params.softening;
    }

    return {
      start() {
        arrays.stageX.fill(NOWHERE);
        const { mass } = settings.params;
        bodies.each((i) => {
          // Two spinning discs, dense in the middle, on a grazing course.
          const side = 2 * i < count ? 1 : -1;
          const out = noise(i, saltOf(seed), 0);
          const radius = DISC_RADIUS * out * (0.6 + 0.4 * out);
          const angle = noise(i, saltOf(seed), 1);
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
        takeParams();
        gravity.method = METHODS[settings.integrator];
        gravity.dt = dt;
        for (let stage = 0; stage < STAGES[settings.integrator]; stage++) {
          gravity.wanted = gravity.stage = stage;
          queue.add(Staged, gravity);
          queue.add(Attract, gravity, 0, PAIR_GROUPS);
          queue.add(SumPulls, gravity);
        }
        gravity.wanted = -1;
        queue.add(Staged, gravity);
      },

      energy() {
        takeParams();
        queue.add(Nearness, gravity);
        // Each pair is in two bodies' sums, and each body is in its own.
        const own = 1 / settings.params.softening;
        return meanEnergy(arrays, [[0, count]], (i) => -(gravity.mass / 2) * (arrays.nearness[i] - own));
      },
    };
  },
};

export const look: Look = { radius: 0.012, glow: 0.55, briskSpeed: 5, tintShift: () => 0.9 };

export const explanation: Explanation = {
  about: "Two galaxies collide, every star pulling on every other.",
  hint: () => "The tiniest difference grows, so only a fixed step replays.",
  whyApart: () => ({ cause: "Close encounters magnify every difference in the steps, however small." }),
};
