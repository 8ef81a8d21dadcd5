// The host's side of the FLIP solver in assembly/fluid: its arrays, its tuning and the order of its passes.
import { expm1, log, sinTurns } from "../../maths/index.ts";
import {
  ApplyPressure,
  type Arrays,
  BuildPressureEquation,
  ClearArray,
  COLUMN,
  ConfineParticles,
  doubles,
  floats,
  GridToParticles,
  Kick,
  NormaliseGrid,
  ParticlesToGrid,
  type Queue,
  saved,
  type Work,
} from "../../runtime/index.ts";
import { type Positions, type StepSlice, VELOCITIES, type WorldSettings } from "../../world/index.ts";
import { createGrid, declareGridArrays, sortIntoCells } from "../shared/grid.ts";
import { MAX_WARM_START_SCALE, MIN_SIMULATED_SECONDS, splitIntoSubsteps } from "../shared/substeps.ts";
import { declareWallArrays, type Walls } from "../shared/walls.ts";
import { createPressureSolver, declarePressureArrays, layOutLevels } from "./pressure.ts";
import { rasteriseWalls } from "./solids.ts";
import { createTank, TANK_BOUNDS, type Tank } from "./tank.ts";

export type FluidParams = {
  start: string;
  gravity: number;
  /** The PIC ratio (1 − flipRatio) of one step. */
  blend: number;
  corrected: boolean;
};

/** In Hz. The corrected blend matches the uncorrected one at this step rate. */
const REFERENCE_RATE = 60;
/** Substeps run at this rate, in Hz, and faster once cells are smaller than `REFERENCE_CELL_SIZE` metres. */
const MIN_SUBSTEP_RATE = 120;
const REFERENCE_CELL_SIZE = 0.1;
/** Particles are sorted into square tiles of this many cells a side, so that threads can scatter them in parallel. */
const CELLS_PER_TILE_SIDE = 4;
/** In 1/s. This is how fast water that has drifted from its rest density returns to it. */
const DRIFT_CORRECTION_RATE = 4;
/** In 1/s for each m²/s² of a particle's squared speed relative to the grid. */
const FOAM_GROWTH_RATE = 3;
/** In 1/s. */
const FOAM_DECAY_RATE = 0.9;
/** In 1/s. Without it, a dam break runs far ahead of measurements, and the tank sloshes for minutes. */
const FLOOR_DRAG = 2;
/** In m/s². The pressure solver stops when the RMS error of the acceleration is below this. */
const PRESSURE_TOLERANCE = 1;
/**
 * The wave maker drags the water near the left side back and forth. Its position and reach are in metres,
 * its peak speed in m/s, its period in seconds and its drag in 1/s.
 */
const WAVE_MAKER = { x: 1.5, y: 1.5, reach: 3.5, peakSpeed: 3, period: 2.4, drag: 4 };

export function declareFluidArrays(count: number) {
  const tank = createTank(count);
  const cellCount = layOutLevels(tank)[0].endCell;
  return {
    ...VELOCITIES,
    foam: saved(COLUMN),
    previousSubstepDt: saved(doubles(1)),
    ...declareGridArrays(count, TANK_BOUNDS, CELLS_PER_TILE_SIDE * tank.cellSize),
    ...declareWallArrays(tank.walls),
    ...declarePressureArrays(tank),
    uFaces: floats(2 * cellCount),
    vFaces: floats(2 * cellCount),
    u: floats(cellCount),
    v: floats(cellCount),
    uOpenFraction: floats(cellCount),
    vOpenFraction: floats(cellCount),
    inverseRestDensity: floats(cellCount),
    levelSet: floats(cellCount),
  };
}

export type FluidLayout = ReturnType<typeof declareFluidArrays>;

/** Returns how far particles stay from the tank's sides, floor and lid, in metres. */
export function getTankMargin(tank: Tank): number {
  return tank.particleSpacing / 4;
}

/** Returns a function that advances the water by one step. */
export function createFluidSolver(
  tank: Tank,
  arrays: Positions & Arrays<FluidLayout>,
  walls: Walls,
  queue: Queue,
): (slice: StepSlice, settings: Readonly<WorldSettings<FluidParams>>) => Work {
  // The time that a surface wave takes to cross a cell is proportional to the square root of the cell's size.
  const maxSubstepDt = Math.min(1, Math.sqrt(tank.cellSize / REFERENCE_CELL_SIZE)) / MIN_SUBSTEP_RATE;
  const gridLayout = layOutLevels(tank)[0];
  const tiles = createGrid(arrays, TANK_BOUNDS, CELLS_PER_TILE_SIDE * tank.cellSize);
  const solvePressure = createPressureSolver(tank, arrays, queue);
  const margin = getTankMargin(tank);
  const args = {
    ...arrays,
    ...walls.samplerArgs,
    origin: gridLayout.origin,
    stride: gridLayout.stride,
    tankColumns: tank.columns,
    tankRows: tank.rows,
    inverseCellSize: 1 / tank.cellSize,
    minPosition: margin,
    maxX: TANK_BOUNDS.right - margin,
    maxY: TANK_BOUNDS.top - margin,
    driftCorrection: DRIFT_CORRECTION_RATE * tank.cellSize,
    tileColumns: 0,
    tileRowParity: 0,
    hasWalls: false,
    dt: 0,
    gravityDt: 0,
    warmStartScale: 0,
    picRatio: 0,
    foamGain: 0,
    foamRetention: 0,
    floorRetention: 0,
  };
  // The wave maker is the kernel of the pointer's tools, held at a fixed position.
  const waveMakerArgs = {
    ...arrays,
    pointerX: WAVE_MAKER.x,
    pointerY: WAVE_MAKER.y,
    inverseReachSquared: 1 / (WAVE_MAKER.reach * WAVE_MAKER.reach),
    pointerVx: 0,
    pointerVy: 0,
    pull: 0,
    swirl: 0,
    grip: 0,
  };

  function makeWaves(time: number, dt: number): void {
    waveMakerArgs.pointerVx = WAVE_MAKER.peakSpeed * sinTurns(time / WAVE_MAKER.period);
    waveMakerArgs.grip = -expm1(-WAVE_MAKER.drag * dt);
    queue.add(Kick, waveMakerArgs);
  }

  function transferToGrid(): void {
    sortIntoCells(queue, tiles);
    for (const values of [arrays.uFaces, arrays.vFaces]) queue.add(ClearArray, { values }, 0, values.length);
    args.tileColumns = tiles.columns;
    for (let parity = 0; parity < 2; parity++) {
      args.tileRowParity = parity;
      queue.add(ParticlesToGrid, args, 0, tiles.rows >> 1);
    }
    queue.add(NormaliseGrid, args, 0, tank.rows + 1);
  }

  function* project(dt: number): Work {
    args.warmStartScale = Math.min(dt / arrays.previousSubstepDt[0], MAX_WARM_START_SCALE);
    arrays.previousSubstepDt[0] = dt;
    queue.add(BuildPressureEquation, args, 0, tank.rows);
    yield* solvePressure(PRESSURE_TOLERANCE * dt);
    queue.add(ApplyPressure, args, 0, tank.rows + 1);
  }

  return function* (slice, { params, input }) {
    const { count: substeps, dt } = splitIntoSubsteps(slice.dt, maxSubstepDt);
    // The last step's passes read the walls, so they must run before those change.
    yield queue;
    yield* walls.update(input, slice, () => rasteriseWalls(arrays, tank, gridLayout));
    if (slice.dt < MIN_SIMULATED_SECONDS) return;
    // This is the scene's deliberate bug. Uncorrected, the blend is applied once per step, however long the step
    // is. Corrected, it is applied once per 1/60 s.
    const blendsPerSubstep = params.corrected ? REFERENCE_RATE * dt : slice.fraction / substeps;
    args.picRatio = -expm1(blendsPerSubstep * log(1 - params.blend));
    args.dt = dt;
    args.gravityDt = params.gravity * dt;
    args.foamGain = FOAM_GROWTH_RATE * dt;
    args.foamRetention = 1 + expm1(-FOAM_DECAY_RATE * dt);
    args.floorRetention = 1 + expm1(-FLOOR_DRAG * dt);
    args.hasWalls = !walls.isEmpty;

    // Since the last step, a wall may have been drawn over particles, or the user may have moved them.
    queue.add(ConfineParticles, args);
    for (let substep = 0; substep < substeps; substep++) {
      if (params.start === "waves") makeWaves(slice.time + substep * dt, dt);
      transferToGrid();
      yield* project(dt);
      queue.add(GridToParticles, args);
      queue.add(ConfineParticles, args);
    }
  };
}
