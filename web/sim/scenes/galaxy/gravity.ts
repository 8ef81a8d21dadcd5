// The two ways to sum the stars' pulls: every pair, or a tree.
import {
  type Arrays,
  Attract,
  COLUMN,
  createSubarray,
  DIGITS,
  floats,
  ints,
  JoinHalves,
  Nearness,
  PAIR_GROUPS,
  PlaceOnCurve,
  PlantLeaves,
  type Queue,
  RECORD_WORDS,
  SortAlongCurve,
  STARS_A_GROUP,
  SumPulls,
  WalkTree,
} from "../../runtime/index.ts";
import type { Positions } from "../../world/index.ts";

/** Up to here every pair is summed. Stored experiments replay to those bits. */
export const MAX_ALL_PAIRS_BODIES = 16_384;
const MOST_STAGES = 4;
/** The force's error goes as this, and the work as its inverse. */
const OPENING = 0.018;
/** Softening smooths the pull of near patches, but counting more of it than this lets the error past 1%. */
const MOST_SMOOTHING = 0.25;
/** So far that the cube of the distance overflows, and the pull is exactly zero. */
const NOWHERE = 1e15;
const SAMPLED = 63;

/** Whole cache lines, with room after the bodies for the kernel's sums. */
export function strideFor(count: number): number {
  return 16 * Math.ceil(count / 16) + 16;
}

const leavesFor = (count: number): number => 2 ** (32 - Math.clz32(count - 1));

/** The arrays of the way that is not taken are empty. */
export function gravityMemory(count: number) {
  const stride = strideFor(count);
  const inTree = count > MAX_ALL_PAIRS_BODIES ? count : 0;
  const leaves = inTree && leavesFor(count);
  const grouped = floats(STARS_A_GROUP * Math.ceil(inTree / STARS_A_GROUP));
  return {
    stageX: floats(stride),
    stageY: floats(stride),
    accelerations: floats(2 * MOST_STAGES * stride),
    nearness: COLUMN,
    pulls: floats(inTree ? 0 : 2 * PAIR_GROUPS * stride),
    places: floats(inTree),
    order: ints(inTree),
    unsorted: ints(inTree),
    tallies: ints(3 * DIGITS),
    nodes: floats(2 * leaves * RECORD_WORDS),
    sortedX: grouped,
    sortedY: grouped,
    sumsX: grouped,
    sumsY: grouped,
  };
}

type Sky = Positions & Arrays<ReturnType<typeof gravityMemory>>;

export interface Gravity {
  /** Works out a stage's accelerations, at the positions that it has noted. `mass` is one star's. */
  accelerate(stage: number, mass: number, softening: number): void;
  /** Fills `nearness` with each star's sum of 1/distance to every star, itself included. */
  findNearness(softening: number): void;
}

function allPairs(count: number, arrays: Sky, queue: Queue): Gravity {
  const pairs = { ...arrays, count, stride: strideFor(count), stage: 0, mass: 0, softeningSquared: 0 };
  arrays.stageX.fill(NOWHERE);
  return {
    accelerate(stage, mass, softening) {
      pairs.stage = stage;
      pairs.mass = mass;
      pairs.softeningSquared = softening * softening;
      queue.add(Attract, pairs, 0, PAIR_GROUPS);
      queue.add(SumPulls, pairs);
    },
    findNearness(softening) {
      pairs.softeningSquared = softening * softening;
      queue.add(Nearness, pairs);
    },
  };
}

function tree(count: number, arrays: Sky, queue: Queue): Gravity {
  const [stride, leaves] = [strideFor(count), leavesFor(count)];
  const axes = Array.from({ length: 2 * MOST_STAGES }, (_, i) =>
    createSubarray(arrays.accelerations, i * stride, count),
  );
  const sample = new Float32Array(SAMPLED);
  const frame = { middleX: 0, middleY: 0, extent: 0 };
  const walk = {
    softeningSquared: 0,
    opening: OPENING,
    smoothingSquared: 0,
    mass: 0,
    potential: false,
    outX: axes[0],
    outY: axes[1],
  };
  const stars = { ...arrays, ...frame, ...walk, count, leaves, firstNode: 0 };

  function median(of: (star: number) => number): number {
    for (let k = 0; k < SAMPLED; k++) sample[k] = of(Math.floor((k * count) / SAMPLED));
    return sample.sort()[SAMPLED >> 1];
  }

  function sum(softening: number): void {
    const { stageX, stageY } = stars;
    queue.run();
    stars.middleX = median((i) => stageX[i]);
    stars.middleY = median((i) => stageY[i]);
    stars.extent =
      2 * median((i) => Math.abs(stageX[i] - stars.middleX) + Math.abs(stageY[i] - stars.middleY));
    stars.softeningSquared = softening * softening;
    stars.smoothingSquared = Math.min(stars.softeningSquared, MOST_SMOOTHING * MOST_SMOOTHING);
    queue.add(PlaceOnCurve, stars);
    queue.add(SortAlongCurve, stars);
    queue.add(PlantLeaves, stars, 0, arrays.sortedX.length);
    // Nodes with no stars are never written, and stay 0.
    for (let size = 2; size < leaves; size *= 2) {
      stars.firstNode = leaves / size;
      queue.add(JoinHalves, stars, 0, Math.ceil(count / size));
    }
    queue.add(WalkTree, stars, 0, arrays.sortedX.length / STARS_A_GROUP);
  }

  return {
    accelerate(stage, mass, softening) {
      const { stageX, stageY } = arrays;
      Object.assign(stars, {
        stageX,
        stageY,
        mass,
        potential: false,
        outX: axes[2 * stage],
        outY: axes[2 * stage + 1],
      });
      sum(softening);
    },
    findNearness(softening) {
      const { x, y, nearness } = arrays;
      Object.assign(stars, {
        stageX: x,
        stageY: y,
        mass: 1,
        potential: true,
        outX: nearness,
        outY: nearness,
      });
      sum(softening);
    },
  };
}

export function gravityFor(count: number, arrays: Sky, queue: Queue): Gravity {
  return (count > MAX_ALL_PAIRS_BODIES ? tree : allPairs)(count, arrays, queue);
}
