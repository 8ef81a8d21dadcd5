import { hashRandom, makeSalt } from "../../../util/random.ts";
import { expm1, log, sinTurns } from "../../maths/index.ts";
import {
  ApplyPressure,
  COLUMN,
  Confine,
  countBodiesForThreads,
  doubles,
  floats,
  Kick,
  PosePressure,
  SpreadOnGrid,
  saved,
  TakeFromGrid,
  WeighCells,
} from "../../runtime/index.ts";
import {
  type Appearance,
  type Explanation,
  type Physics,
  VELOCITIES,
  type WorldState,
} from "../../world/index.ts";
import { meanEnergy } from "../shared/energy.ts";
import { gridMemory, gridOver, sortIntoCells } from "../shared/grid.ts";
import { splitIntoSubsteps } from "../shared/substeps.ts";
import { Walls, wallMemory, wallsToDraw } from "../shared/walls.ts";
import { levelsOf, pressureMemory, pressureSolver } from "./pressure.ts";
import { findOpenings, placesIn, STARTS, type StartName, TANK, tankFor } from "./tank.ts";

type Params = { start: string; gravity: number; blend: number; corrected: boolean };

/** The step rate that the blend was chosen at. */
const TUNED_AT = 60;
/** Particles are sorted into tiles of this many cells a side, and a row of tiles is a band. */
const CELLS_A_TILE = 4;
/** Per second: how fast a wrong density is put right, how fast foam forms for each m²/s² of slip, and how fast it fades. */
const RELIEF = 4;
const FROTHING = 3;
const FOAM_FADING = 0.9;
/** Per second. Without it the front runs far ahead of real water's, and the tank sloshes for minutes. */
const FLOOR_DRAG = 2;
/** In m/s²: the error that the pressure may leave. */
const TOLERANCE = 1;
/** The wave maker drags the water near the left wall to and fro. */
const PADDLE = { x: 1.5, y: 1.5, reach: 3.5, speed: 3, period: 2.4, grip: 4 };

function memory(count: number) {
  const tank = tankFor(count);
  const { end } = levelsOf(tank)[0];
  return {
    ...VELOCITIES,
    foam: saved(COLUMN),
    lastSubstep: saved(doubles(1)),
    ...gridMemory(count, TANK, CELLS_A_TILE * tank.cell),
    ...wallMemory(tank.walls),
    ...pressureMemory(tank),
    sideFaces: floats(2 * end),
    bottomFaces: floats(2 * end),
    sideSpeed: floats(end),
    bottomSpeed: floats(end),
    sideOpen: floats(end),
    bottomOpen: floats(end),
    inverseRoom: floats(end),
    wetness: floats(end),
  };
}
type Memory = ReturnType<typeof memory>;

/** Ripples cross a cell in a time that goes as its root. */
const longestSubstep = (count: number): number => Math.min(1, Math.sqrt(tankFor(count).cell / 0.1)) / 120;

const energyOf = ({ count, settings, arrays }: Omit<WorldState<Params, Memory>, "seed">): number =>
  meanEnergy(arrays, [[0, count]], (i) => settings.params.gravity * arrays.y[i]);

export const physics: Physics<Params, Memory> = {
  bodies: { default: 20_000, max: 1_000_000 },
  coupled: true,
  tools: ["throw", "wall", "erase", "stir", "attract", "repel"],
  // Below this, passing the grid between cores costs what they save.
  minBodiesForThreads: 4 * countBodiesForThreads(TakeFromGrid.grain),
  params: {
    start: { label: "Start", value: "dam", choices: Object.keys(STARTS), restarts: true },
    gravity: { label: "Gravity (m/s²)", value: 10, range: [0, 30, 0.1] },
    blend: { label: "PIC blend a step", value: 0.25, range: [0, 1, 0.01] },
    corrected: { label: "Correct the code", value: false },
  },
  benchmark: { counts: [100, 20_000], warmUpSteps: 60, rewinds: true },
  memory,
  bounds: () => ({ left: -0.3, right: TANK.right + 0.3, bottom: -0.3, top: TANK.top + 0.3 }),
  size: () => TANK.right / 2,
  energyTolerance: () => 50,

  create({ count, seed, settings, arrays }, bodies) {
    const { queue } = bodies;
    const tank = tankFor(count);
    const longest = longestSubstep(count);
    const { origin, stride } = levelsOf(tank)[0];
    const walls = new Walls(arrays, tank.walls);
    const tiles = gridOver(arrays, TANK, CELLS_A_TILE * tank.cell);
    const solve = pressureSolver(tank, arrays, queue);
    const edge = tank.spacing / 4;
    const water = {
      ...arrays,
      ...walls.field,
      ...{ origin, stride, tankColumns: tank.columns, tankRows: tank.rows, cellsPerUnit: 1 / tank.cell },
      ...{ edge, farX: TANK.right - edge, farY: TANK.top - edge, relief: RELIEF * tank.cell },
      ...{ tilesAcross: 0, firstBand: 0, walled: false },
      ...{ dt: 0, fall: 0, carried: 0, blend: 0, frothing: 0, foamKept: 0, floorKept: 0 },
    };
    const paddle = {
      ...arrays,
      ...{ pointerX: PADDLE.x, pointerY: PADDLE.y, inverseReachSquared: 1 / (PADDLE.reach * PADDLE.reach) },
      ...{ pointerVx: 0, pointerVy: 0, pull: 0, swirl: 0, grip: 0 },
    };
    const energy = (): number => energyOf({ count, settings, arrays });

    function takeSubstep(time: number, dt: number): void {
      if (settings.params.start === "waves") {
        paddle.pointerVx = PADDLE.speed * sinTurns(time / PADDLE.period);
        paddle.grip = -expm1(-PADDLE.grip * dt);
        queue.add(Kick, paddle);
      }
      sortIntoCells(queue, tiles);
      arrays.sideFaces.fill(0);
      arrays.bottomFaces.fill(0);
      water.tilesAcross = tiles.columns;
      for (water.firstBand = 0; water.firstBand < 2; water.firstBand++)
        queue.add(SpreadOnGrid, water, 0, tiles.rows >> 1);
      water.carried = Math.min(dt / arrays.lastSubstep[0], 2);
      arrays.lastSubstep[0] = dt;
      queue.add(WeighCells, water, 0, tank.rows + 1);
      queue.add(PosePressure, water, 0, tank.rows);
      solve(TOLERANCE * dt);
      queue.add(ApplyPressure, water, 0, tank.rows + 1);
      queue.add(TakeFromGrid, water);
      queue.add(Confine, water);
    }

    return {
      start() {
        const start = settings.params.start as StartName;
        const places = placesIn(start, count, tank);
        const jitter = (i: number, axis: number): number =>
          0.4 * tank.spacing * (hashRandom(i, makeSalt(seed), axis) - 0.5);
        walls.build(STARTS[start].walls(tank.walls.radius));
        bodies.forEachBody((i) => {
          const [x, y] = places.next().value;
          bodies.place(i, x + jitter(i, 0), Math.min(y + jitter(i, 1), water.farY), 0, 0);
          arrays.foam[i] = 0;
        });
      },

      step(span) {
        const { gravity, blend, corrected } = settings.params;
        const { count: substeps, dt } = splitIntoSubsteps(span.dt, longest);
        if (walls.follow(settings.input, span)) findOpenings(arrays, tank, water);
        // The bug: a blend once a step is a lerp. The cure counts steps of the length that it was tuned at.
        const blends = corrected ? TUNED_AT * dt : span.fraction / substeps;
        water.blend = -expm1(blends * log(1 - blend));
        water.dt = dt;
        water.fall = gravity * dt;
        water.frothing = FROTHING * dt;
        water.foamKept = 1 + expm1(-FOAM_FADING * dt);
        water.floorKept = 1 + expm1(-FLOOR_DRAG * dt);
        water.walled = walls.any;
        queue.add(Confine, water);
        for (let substep = 0; substep < substeps; substep++) takeSubstep(span.time + substep * dt, dt);
      },

      energy,
      measureAggregate: energy,
    };
  },
};

export const appearance: Appearance<Params, Memory> = {
  radius: 0.02,
  glow: 0.25,
  fastSpeed: 10,
  packed: true,
  tintShift: () => 0,
  guides: () => [{ points: [0, TANK.top, 0, 0, TANK.right, 0, TANK.right, TANK.top, 0, TANK.top] }],
  walls: ({ count, arrays, settings }, inputFrom, inputTo) =>
    wallsToDraw(arrays, tankFor(count).walls, settings.input, { inputFrom, inputTo }),
  water: ({ count, arrays }) => ({ tank: TANK, spacing: tankFor(count).spacing, foam: arrays.foam }),
};

export const explanation: Explanation<Params, Memory> = {
  about: "Water, as particles on a grid (FLIP).",
  hint: ({ params }) =>
    params.blend === 0
      ? "With no blend, nothing calms it but the grid and the floor."
      : params.corrected
        ? "The blend that calms it is a rate, so it is as thick on any display."
        : "It is calmed by a blend once a step, so more steps make it thicker.",
  describeScore: (state) => `${energyOf(state).toFixed(1)} J/kg`,
  aggregate: { name: "energy", unit: "J/kg", decimals: 1 },
  explainDivergence: ({ params }) =>
    params.corrected || params.blend === 0
      ? {
          cause:
            "The water is as thick on any display, but splashes magnify any difference in the steps. Compare the energy, not each particle.",
        }
      : {
          cause: "The PIC blend is a lerp once a step, so the water is thicker at a higher frame rate.",
          fix: { label: "Fix it with a blend per second", changes: { params: { corrected: true } } },
        },
};
