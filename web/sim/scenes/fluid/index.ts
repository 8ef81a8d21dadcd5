// The fluid scene: FLIP water in a tank. Its deliberate bug makes the water more viscous at higher frame rates.
import { hashRandom, makeSalt } from "../../../util/random.ts";
import { countBodiesForThreads, GridToParticles } from "../../runtime/index.ts";
import type { Appearance, Explanation, Physics, WorldState } from "../../world/index.ts";
import { meanEnergy } from "../shared/energy.ts";
import { previewWalls, Walls } from "../shared/walls.ts";
import {
  createFluidSolver,
  declareFluidArrays,
  type FluidLayout,
  type FluidParams,
  getTankMargin,
} from "./solver.ts";
import { generateStartPositions, STARTS, type StartName } from "./starts.ts";
import { createTank, TANK_BOUNDS } from "./tank.ts";

/** The range of the random offset from each lattice position, as a fraction of the particle spacing. */
const START_JITTER = 0.4;
/** The space that the camera shows around the tank, in metres. */
const VIEW_MARGIN = 0.3;
/** The dam's initial energy, in J/kg. A smaller gain, as from the wave maker, is not an instability. */
const DAM_ENERGY = 50;

/** Returns the mean kinetic and potential energy of all particles, in J/kg. */
function measureEnergy({ count, settings, arrays }: WorldState<FluidParams, FluidLayout>): number {
  return meanEnergy(arrays, [[0, count]], (i) => settings.params.gravity * arrays.y[i]);
}

export const physics: Physics<FluidParams, FluidLayout> = {
  bodies: { default: 20_000, max: 1_000_000 },
  // On a coarse grid the blend matters most: at 30 fps the wave breaks on the lid, and at 144 fps it does not reach it.
  pageDefaults: { bodies: 2000, params: { blend: 0.3, gravity: 4 } },
  coupled: true,
  tools: ["throw", "wall", "erase", "stir", "attract", "repel"],
  // With fewer particles, moving the grid between cores costs as much time as the threads save.
  minBodiesForThreads: 4 * countBodiesForThreads(GridToParticles.grain),
  params: {
    start: {
      label: "Start",
      hint: "The water starts as a collapsing column, as waves on a beach, or pouring from a basin.",
      value: "dam",
      choices: Object.keys(STARTS),
      restarts: true,
    },
    gravity: {
      label: "Gravity (m/s²)",
      hint: "The downward acceleration. Earth's is about 10 m/s².",
      value: 10,
      range: [0, 30, 0.1],
    },
    blend: {
      label: "PIC blend per step",
      hint: "How far each step blends a particle's velocity towards the flow around it: 0 is splashy, and 1 is thick.",
      value: 0.25,
      range: [0, 1, 0.01],
    },
    corrected: {
      label: "Correct the code",
      hint: "Applies the blend per 1/60 s instead of per step, so the water is equally thick at every frame rate.",
      value: false,
    },
  },
  benchmark: { counts: [100, 20_000], warmUpSteps: 60, rewinds: true },
  memory: declareFluidArrays,
  bounds: () => ({
    left: TANK_BOUNDS.left - VIEW_MARGIN,
    right: TANK_BOUNDS.right + VIEW_MARGIN,
    bottom: TANK_BOUNDS.bottom - VIEW_MARGIN,
    top: TANK_BOUNDS.top + VIEW_MARGIN,
  }),
  size: () => TANK_BOUNDS.right / 2,
  energyTolerance: () => DAM_ENERGY,

  create(state, bodies) {
    const { count, seed, settings, arrays } = state;
    const tank = createTank(count);
    const walls = new Walls(arrays, tank.walls);
    const advanceWater = createFluidSolver(tank, arrays, walls, bodies.queue);

    return {
      *start() {
        const start = settings.params.start as StartName;
        const salt = makeSalt(seed);
        const positions = generateStartPositions(start, count, tank);
        const jitterRange = START_JITTER * tank.particleSpacing;
        const maxY = TANK_BOUNDS.top - getTankMargin(tank);
        walls.add(STARTS[start].createWalls(tank.walls.radius));
        yield* bodies.forEachBody((i) => {
          const [x, y] = positions.next().value;
          const jitterX = jitterRange * (hashRandom(i, salt, 0) - 0.5);
          const jitterY = jitterRange * (hashRandom(i, salt, 1) - 0.5);
          bodies.place(i, x + jitterX, Math.min(y + jitterY, maxY), 0, 0);
          arrays.foam[i] = 0;
        });
      },
      step: (slice) => advanceWater(slice, settings),
      energy: () => measureEnergy(state),
      measureAggregate: () => measureEnergy(state),
    };
  },
};

export const appearance: Appearance<FluidParams, FluidLayout> = {
  radius: 0.02,
  glow: 0.25,
  fastSpeed: 10,
  packed: true,
  tintShift: () => 0,
  guides() {
    const { left, right, bottom, top } = TANK_BOUNDS;
    return [{ points: [left, top, left, bottom, right, bottom, right, top, left, top] }];
  },
  walls: ({ count, arrays, settings }, inputFrom, inputTo) =>
    previewWalls(arrays, createTank(count).walls, settings.input, { inputFrom, inputTo }),
  water: ({ count, arrays }) => ({
    tank: TANK_BOUNDS,
    spacing: createTank(count).particleSpacing,
    foam: arrays.foam,
  }),
};

const hasNoBug = ({ corrected, blend }: FluidParams): boolean => corrected || blend === 0;

export const explanation: Explanation<FluidParams, FluidLayout> = {
  about: "Water is simulated as particles on a grid (the FLIP method).",
  hint({ params }) {
    if (params.blend === 0) return "The blend is 0, so the water is thin and splashy at every frame rate.";
    if (params.corrected)
      return "Its velocities are smoothed per second, so it is equally thick at every frame rate.";
    return "Its velocities are smoothed once per step, so a higher frame rate makes it thicker.";
  },
  describeScore: (state) => `${measureEnergy(state).toFixed(1)} J/kg`,
  aggregate: { name: "energy", unit: "J/kg", decimals: 1, scale: DAM_ENERGY, decides: hasNoBug },
  explainAgreement: ({ params }) =>
    hasNoBug(params)
      ? "The water is equally thick in every lane. Single drops still part, since splashes amplify any difference."
      : undefined,
  explainDivergence({ params }) {
    if (hasNoBug(params)) {
      return {
        cause:
          "The blend no longer depends on dt, but the lanes still take substeps of different lengths, and splashes amplify that difference.",
      };
    }
    return {
      cause:
        "Each step blends the particles' velocities towards the flow around them by a fixed fraction (the PIC blend), so the water is thicker at a higher frame rate.",
      fix: { label: "Fix it with a blend per second", changes: { params: { corrected: true } } },
    };
  },
};
