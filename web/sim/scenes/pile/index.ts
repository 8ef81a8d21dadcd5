// The pile scene: discs that collide and settle in an open box, among walls that the user can draw.
import { hashRandom, makeSalt } from "../../../util/random.ts";
import { countBodiesForThreads, SolveContacts } from "../../runtime/index.ts";
import type { Appearance, Explanation, Physics } from "../../world/index.ts";
import { meanEnergy } from "../shared/energy.ts";
import { previewWalls, Walls } from "../shared/walls.ts";
import {
  type ContactParams,
  countSubstepsPerFrame,
  createContactSolver,
  declarePileArrays,
  MAX_FRAMES_PER_STEP,
  MIN_AUTO_SUBSTEPS,
  type PileLayout,
  REFERENCE_RATE,
} from "./solver.ts";
import {
  computeSlabBounds,
  computeViewBounds,
  createStartWalls,
  createWallConfig,
  DISC_RADIUS,
  generateStartPositions,
  STARTS,
} from "./starts.ts";

type Params = ContactParams & { start: string; variety: number };

/** The range of the random offset from each lattice position, in metres. Without it, discs would balance in columns. */
const START_JITTER = 0.04;

export const physics: Physics<Params, PileLayout> = {
  bodies: { default: 10_000, max: 200_000 },
  pageDefaults: { bodies: 2000, params: { start: "galton board", restitution: 0.4 } },
  coupled: true,
  tools: ["wall", "erase", "throw", "stir", "attract", "repel"],
  minBodiesForThreads: countBodiesForThreads(SolveContacts.grain),
  params: {
    start: {
      label: "Start",
      hint: "The discs start as a block on the floor, in an hourglass, or above a board of pegs.",
      value: STARTS[0],
      choices: STARTS,
      restarts: true,
    },
    gravity: {
      label: "Gravity (m/s²)",
      hint: "The downward acceleration. Earth's is about 10 m/s².",
      value: 10,
      range: [0, 30, 0.1],
    },
    friction: {
      label: "Friction",
      hint: "How strongly touching surfaces resist sliding: 0 is like ice, and 1 is like rubber.",
      value: 0,
      range: [0, 1, 0.01],
    },
    restitution: {
      label: "Restitution",
      hint: "The fraction of its impact speed that a disc keeps in a bounce: 0 means no bounce.",
      value: 0,
      range: [0, 1, 0.01],
    },
    variety: {
      label: "Size variation",
      hint: "At 0 all discs are the same size. At 1 their radii range from half to full size.",
      value: 0,
      range: [0, 1, 0.05],
      restarts: true,
    },
    substeps: {
      label: "Substeps (0 = auto)",
      hint: "How many times collisions are solved per 1/60 s. With too few, discs sink into one another.",
      value: 0,
      range: [0, 32, 1],
    },
  },
  benchmark: { counts: [100, 5000], warmUpSteps: 90, rewinds: true },
  memory: declarePileArrays,
  bounds: (count) => computeViewBounds(count, "slab"),
  size: (count) => computeSlabBounds(count).top,
  energyTolerance: (count) => computeSlabBounds(count).top,

  create({ count, seed, settings, arrays }, bodies) {
    const walls = new Walls(arrays, createWallConfig(count));
    const advanceDiscs = createContactSolver(count, arrays, walls, bodies.queue);

    return {
      *start() {
        const { start, variety } = settings.params;
        const salt = makeSalt(seed);
        const positions = generateStartPositions(count, start);
        walls.add(createStartWalls(count, start));
        yield* bodies.forEachBody((i) => {
          const [x, y] = positions.next().value;
          const jitterX = START_JITTER * (hashRandom(i, salt, 0) - 0.5);
          const jitterY = START_JITTER * (hashRandom(i, salt, 1) - 0.5);
          bodies.place(i, x + jitterX, y + jitterY, 0, 0);
          arrays.averageVx[i] = 0;
          arrays.averageVy[i] = 0;
          arrays.radius[i] = DISC_RADIUS * (1 - 0.5 * variety * hashRandom(i, salt, 2));
        });
      },

      // Collisions pass energy between discs, so the mean is always taken over all of them.
      energy: () => meanEnergy(arrays, [[0, count]], (i) => settings.params.gravity * arrays.y[i]),

      *step(slice) {
        yield* walls.update(settings.input, slice);
        yield* advanceDiscs(slice.dt, settings.params);
      },
    };
  },
};

export const appearance: Appearance<Params, PileLayout> = {
  radius: DISC_RADIUS,
  glow: 1,
  fastSpeed: 12,
  solid: true,
  packed: true,
  tintShift: () => 0,
  closeUp: (count, { start }) => computeViewBounds(count, start),
  guides(count, { start }) {
    const width = computeSlabBounds(count).right;
    const height = computeViewBounds(count, start).top;
    return [{ points: [0, height, 0, 0, width, 0, width, height] }];
  },
  walls: ({ count, arrays, settings }, inputFrom, inputTo) =>
    previewWalls(arrays, createWallConfig(count), settings.input, { inputFrom, inputTo }),
};

export const explanation: Explanation<Params> = {
  about: "Discs collide and settle among any walls that you draw.",
  hint: () =>
    "Where a disc comes to rest depends on every earlier step, so only a fixed timestep gives the same pile at every frame rate.",
  derived: (count, { params }) => ({ "Substeps per 1/60 s": String(countSubstepsPerFrame(count, params)) }),
  explainDivergence: () => ({
    cause:
      "Different timesteps give slightly different positions, and every collision amplifies the difference.",
  }),
  explainInstability({ params }, maxStepDt) {
    if (maxStepDt > MAX_FRAMES_PER_STEP / REFERENCE_RATE) {
      return {
        cause:
          "A step this long is split into coarse substeps, so discs sink into one another and are then pushed apart too fast.",
      };
    }
    if (params.substeps > 0 && params.substeps < MIN_AUTO_SUBSTEPS) {
      return {
        cause:
          "With so few substeps, discs sink into one another and are then pushed apart too fast. Set Substeps to 0 to choose the number automatically.",
      };
    }
    return {
      cause:
        "When a disc bounces off several others at once, the bounces add energy. Lower the restitution to let the pile settle.",
    };
  },
};
