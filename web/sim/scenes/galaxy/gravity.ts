// The host's side of the two gravity solvers in assembly/gravity: direct summation, and Barnes–Hut for many stars.
import {
  AccumulatePairForces,
  type Arrays,
  BuildTreeLeaves,
  BuildTreeLevel,
  COLUMN,
  ComputeHilbertKeys,
  createSubarray,
  floats,
  ints,
  PAIR_GROUPS,
  type Queue,
  RADIX,
  RECORD_WORDS,
  SortByHilbertKey,
  STARS_PER_GROUP,
  STARS_PER_PASS,
  SumInverseDistances,
  SumPairForces,
  TraverseTree,
  type Work,
} from "../../runtime/index.ts";
import type { Positions } from "../../world/index.ts";

/** Up to this many stars, every pair is summed. Changing it would change the results of saved experiments. */
export const MAX_ALL_PAIRS_BODIES = 16_384;
/** RK4 has the most stages of any integrator. */
const MAX_STAGES = 4;
/** The square of Barnes–Hut's opening angle θ. The force error is proportional to it, and the work to its inverse. */
const OPENING_ANGLE_SQUARED = 0.018;
/** In metres. Softening lets nearby nodes stay closed, but counting more than this raises the force error above 1%. */
const MAX_OPENING_SOFTENING = 0.25;
/** In metres. The cube of this distance overflows a 32-bit float, so a star there exerts exactly no force. */
const PADDING_POSITION = 1e15;
/** Medians are estimated from this many stars. */
const MEDIAN_SAMPLE_SIZE = 63;
const WORDS_PER_CACHE_LINE = 16;

/** Returns the distance between columns of forces, in words. A spare cache line holds the kernel's partial sums. */
export function computeColumnStride(count: number): number {
  return WORDS_PER_CACHE_LINE * (Math.ceil(count / WORDS_PER_CACHE_LINE) + 1);
}

function roundUpToPowerOfTwo(value: number): number {
  return 2 ** (32 - Math.clz32(value - 1));
}

export function usesBarnesHut(count: number): boolean {
  return count > MAX_ALL_PAIRS_BODIES;
}

/** The arrays of the solver that is not used are empty. */
export function declareGravityArrays(count: number) {
  const stride = computeColumnStride(count);
  const hasTree = usesBarnesHut(count);
  const starsInTree = hasTree ? count : 0;
  const leafCount = hasTree ? roundUpToPowerOfTwo(count) : 0;
  const slots = floats(STARS_PER_GROUP * Math.ceil(starsInTree / STARS_PER_GROUP));
  return {
    stageX: floats(stride),
    stageY: floats(stride),
    accelerations: floats(2 * MAX_STAGES * stride),
    inverseDistanceSums: COLUMN,
    groupForces: floats(hasTree ? 0 : 2 * PAIR_GROUPS * stride),
    keys: floats(starsInTree),
    order: ints(starsInTree),
    scratchOrder: ints(starsInTree),
    histograms: ints(3 * RADIX),
    nodes: floats(2 * leafCount * RECORD_WORDS),
    sortedX: slots,
    sortedY: slots,
    sumsX: slots,
    sumsY: slots,
  };
}

type GravityArrays = Positions & Arrays<ReturnType<typeof declareGravityArrays>>;

/** `softening` is in metres. */
export interface GravitySolver {
  /** Computes one integrator stage's accelerations at `stageX` and `stageY`. `mass` is G × one star's mass, in m³/s². */
  computeAccelerations(stage: number, mass: number, softening: number): Work;
  /** Fills `inverseDistanceSums` with the sum of 1 / distance from each star to every star, including itself. */
  sumInverseDistances(softening: number): Work;
}

function createAllPairsSolver(count: number, arrays: GravityArrays, queue: Queue): GravitySolver {
  const args = {
    ...arrays,
    count,
    stride: computeColumnStride(count),
    firstStar: 0,
    stage: 0,
    mass: 0,
    softeningSquared: 0,
  };
  // Each step overwrites the stars' own entries, so only the padding keeps this value.
  arrays.stageX.fill(PADDING_POSITION);
  return {
    *computeAccelerations(stage, mass, softening) {
      args.stage = stage;
      args.mass = mass;
      args.softeningSquared = softening * softening;
      for (args.firstStar = 0; args.firstStar < count; args.firstStar += STARS_PER_PASS) {
        queue.add(AccumulatePairForces, args, 0, PAIR_GROUPS);
        yield queue;
      }
      queue.add(SumPairForces, args);
    },
    *sumInverseDistances(softening) {
      args.softeningSquared = softening * softening;
      queue.add(SumInverseDistances, args);
      yield queue;
    },
  };
}

function createBarnesHutSolver(count: number, arrays: GravityArrays, queue: Queue): GravitySolver {
  const stride = computeColumnStride(count);
  const leafCount = roundUpToPowerOfTwo(count);
  const slotCount = arrays.sortedX.length;
  const accelerationColumns = Array.from({ length: 2 * MAX_STAGES }, (_, column) =>
    createSubarray(arrays.accelerations, column * stride, count),
  );
  const samples = new Float32Array(MEDIAN_SAMPLE_SIZE);
  const args = {
    ...arrays,
    count,
    leafCount,
    openingAngleSquared: OPENING_ANGLE_SQUARED,
    centreX: 0,
    centreY: 0,
    coreRadius: 0,
    firstNode: 0,
    softeningSquared: 0,
    openingSofteningSquared: 0,
    mass: 0,
    computesPotential: false,
    outX: accelerationColumns[0],
    outY: accelerationColumns[1],
  };

  function estimateMedian(getValue: (star: number) => number): number {
    for (let i = 0; i < MEDIAN_SAMPLE_SIZE; i++)
      samples[i] = getValue(Math.floor((i * count) / MEDIAN_SAMPLE_SIZE));
    return samples.sort()[MEDIAN_SAMPLE_SIZE >> 1];
  }

  function* sortStars(): Work {
    const { stageX: x, stageY: y } = args;
    // The medians read the positions, so the queued passes must run first. Unlike means, they ignore escaping stars.
    yield queue;
    args.centreX = estimateMedian((i) => x[i]);
    args.centreY = estimateMedian((i) => y[i]);
    args.coreRadius =
      2 * estimateMedian((i) => Math.abs(x[i] - args.centreX) + Math.abs(y[i] - args.centreY));
    queue.add(ComputeHilbertKeys, args);
    queue.add(SortByHilbertKey, args);
  }

  function* buildAndTraverseTree(softening: number): Work {
    yield* sortStars();
    queue.add(BuildTreeLeaves, args, 0, slotCount);
    // Nodes with no stars are never written, so they stay 0. The root is not needed, because it is always opened.
    for (let leavesPerNode = 2; leavesPerNode < leafCount; leavesPerNode *= 2) {
      args.firstNode = leafCount / leavesPerNode;
      queue.add(BuildTreeLevel, args, 0, Math.ceil(count / leavesPerNode));
    }
    args.softeningSquared = softening * softening;
    args.openingSofteningSquared = Math.min(
      args.softeningSquared,
      MAX_OPENING_SOFTENING * MAX_OPENING_SOFTENING,
    );
    queue.add(TraverseTree, args, 0, slotCount / STARS_PER_GROUP);
    yield queue;
  }

  return {
    computeAccelerations(stage, mass, softening) {
      args.stageX = arrays.stageX;
      args.stageY = arrays.stageY;
      args.mass = mass;
      args.computesPotential = false;
      args.outX = accelerationColumns[2 * stage];
      args.outY = accelerationColumns[2 * stage + 1];
      return buildAndTraverseTree(softening);
    },
    sumInverseDistances(softening) {
      args.stageX = arrays.x;
      args.stageY = arrays.y;
      args.mass = 1;
      args.computesPotential = true;
      args.outX = arrays.inverseDistanceSums;
      args.outY = arrays.inverseDistanceSums;
      return buildAndTraverseTree(softening);
    },
  };
}

export function createGravitySolver(count: number, arrays: GravityArrays, queue: Queue): GravitySolver {
  return usesBarnesHut(count)
    ? createBarnesHutSolver(count, arrays, queue)
    : createAllPairsSolver(count, arrays, queue);
}
