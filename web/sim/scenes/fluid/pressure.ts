// The host's side of the pressure solver. assembly/fluid/solver.ts and multigrid.ts explain the method.
import {
  type Arrays,
  CELLS_PER_STRIP,
  ClearArray,
  CoarsenMatrix,
  ComputeDiagonal,
  ComputeInitialResidual,
  ComputeRemainingResidual,
  floats,
  Ints,
  ints,
  type Kernel,
  ListWaterStrips,
  MultiplySearchDirection,
  ProlongCorrection,
  type Queue,
  RestrictResidual,
  SmoothEstimate,
  STRIPS_PER_BATCH,
  Strip,
  saved,
  UpdatePressure,
  UpdateSearchDirection,
  type Work,
} from "../../runtime/index.ts";
import type { Tank } from "./tank.ts";

/** A few iterations are normally enough. The limit bounds the cost of an equation that does not converge. */
const MAX_ITERATIONS = 30;
/** A search distance is normally near 1. One above this, or one that is not positive, is only rounding error. */
const MAX_SEARCH_DISTANCE = 1e6;

/** Where one multigrid level lies in the arrays that all levels share. */
export interface LevelLayout {
  readonly columns: number;
  readonly rows: number;
  /** The index distance between rows. */
  readonly stride: number;
  /** The index of the bottom-left cell. */
  readonly origin: number;
  /** The index just past the level's cells and their border. */
  readonly endCell: number;
  /** The level's range in the strip list. */
  readonly firstStrip: number;
  readonly endStrip: number;
}

/** Returns the levels, finest first. Each has a border of air, wide enough for a whole coarser strip to read. */
export function layOutLevels(tank: Tank): LevelLayout[] {
  const strideMultiple = 2 * CELLS_PER_STRIP;
  const levels: LevelLayout[] = [];
  let endCell = 0;
  let endStrip = 0;
  for (let scale = 1; scale < 2 * tank.columns; scale *= 2) {
    const columns = Math.ceil(tank.columns / scale);
    const rows = Math.ceil(tank.rows / scale);
    const stride = strideMultiple * Math.ceil((columns + 1) / strideMultiple);
    const origin = endCell + stride + CELLS_PER_STRIP;
    const firstStrip = endStrip;
    endCell = origin + (rows + 3) * stride;
    endStrip += (rows * stride) / CELLS_PER_STRIP;
    levels.push({ columns, rows, stride, origin, endCell, firstStrip, endStrip });
  }
  return levels;
}

export function declarePressureArrays(tank: Tank) {
  const levels = layOutLevels(tank);
  const finest = levels[0];
  const coarsest = levels[levels.length - 1];
  const allLevels = floats(coarsest.endCell);
  return {
    // The next substep warm starts from the pressure, so it is part of the state.
    pressure: saved(floats(finest.endCell)),
    direction: floats(finest.endCell),
    couplingX: allLevels,
    couplingY: allLevels,
    airCoupling: allLevels,
    diagonal: allLevels,
    jacobiScale: allLevels,
    residual: allLevels,
    estimate: allLevels,
    scratch: allLevels,
    smoothed: allLevels,
    strips: ints(coarsest.endStrip * Strip.Words),
    listedStripCount: ints(1),
    partialSums: floats(CELLS_PER_STRIP * Math.ceil(finest.endStrip / STRIPS_PER_BATCH)),
  };
}

type PressureArrays = Arrays<ReturnType<typeof declarePressureArrays>>;

/** Creates the kernel arguments of each level, finest first. */
function createLevelArgs(tank: Tank, arrays: PressureArrays) {
  return layOutLevels(tank).map((level, index, levels) => {
    const finer = levels[index - 1] ?? level;
    const coarser = levels[index + 1] ?? level;
    return {
      ...arrays,
      ...level,
      strips: new Ints(arrays.strips.buffer, arrays.strips.address + 4 * level.firstStrip * Strip.Words, 0),
      isFinest: index === 0,
      finerOrigin: finer.origin,
      finerStride: finer.stride,
      coarserOrigin: coarser.origin,
      coarserStride: coarser.stride,
      stripCount: 0,
      previousDirectionWeight: 0,
      searchDistance: 0,
    };
  });
}

type LevelArgs = ReturnType<typeof createLevelArgs>[number];

function countBatches({ stripCount }: LevelArgs): number {
  return Math.ceil(stripCount / STRIPS_PER_BATCH);
}

/**
 * Returns a function that solves the equation that `BuildPressureEquation` wrote. It stops when the RMS error
 * of the velocities is within `tolerance`, in m/s.
 */
export function createPressureSolver(
  tank: Tank,
  arrays: PressureArrays,
  queue: Queue,
): (tolerance: number) => Work {
  const levels = createLevelArgs(tank, arrays);
  const finest = levels[0];
  const matrixArrays = [arrays.couplingX, arrays.couplingY, arrays.airCoupling];
  const workArrays = [arrays.direction, arrays.estimate, arrays.scratch, arrays.smoothed];

  function runOnLevel(kernel: Kernel<LevelArgs>, level: LevelArgs): void {
    queue.add(kernel, level, 0, countBatches(level));
  }

  /** Returns the dot product that the last kernel summed over the finest level. */
  function readDotProduct(): number {
    let sum = 0;
    for (let i = countBatches(finest) * CELLS_PER_STRIP - 1; i >= 0; i--) sum += arrays.partialSums[i];
    return sum;
  }

  function* buildLevels(): Work {
    // Strips of air are never written, but their neighbours read them, so old values must be cleared.
    for (const values of matrixArrays) queue.add(ClearArray, { values }, finest.endCell, values.length);
    for (const values of workArrays) queue.add(ClearArray, { values }, 0, values.length);
    for (const level of levels) {
      queue.add(ListWaterStrips, level, 0, level.rows);
      yield queue;
      level.stripCount = arrays.listedStripCount[0];
      if (!level.isFinest) runOnLevel(CoarsenMatrix, level);
      runOnLevel(ComputeDiagonal, level);
    }
  }

  function runVCycle(depth: number): void {
    if (depth + 1 < levels.length) {
      runOnLevel(ComputeRemainingResidual, levels[depth]);
      runOnLevel(RestrictResidual, levels[depth + 1]);
      runVCycle(depth + 1);
      runOnLevel(ProlongCorrection, levels[depth]);
    }
    runOnLevel(SmoothEstimate, levels[depth]);
  }

  return function* (tolerance) {
    yield* buildLevels();
    runOnLevel(ComputeInitialResidual, finest);
    const maxError = tolerance * tolerance * finest.stripCount * CELLS_PER_STRIP;
    // Dividing by infinity gives the previous direction no weight in the first iteration.
    let previousError = Infinity;
    for (let iteration = 0; iteration < MAX_ITERATIONS; iteration++) {
      runVCycle(0);
      yield queue;
      const error = readDotProduct();
      finest.previousDirectionWeight = error / previousError;
      runOnLevel(UpdateSearchDirection, finest);
      runOnLevel(MultiplySearchDirection, finest);
      yield queue;
      const searchDistance = error / readDotProduct();
      // This also stops on NaN, which an exact solution gives.
      if (!(searchDistance > 0 && searchDistance < MAX_SEARCH_DISTANCE)) return;
      finest.searchDistance = searchDistance;
      runOnLevel(UpdatePressure, finest);
      if (error < maxError) return;
      previousError = error;
    }
  };
}
