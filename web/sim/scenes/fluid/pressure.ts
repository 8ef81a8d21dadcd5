// The host's side of the pressure solver in assembly/fluid.
import {
  type Arrays,
  CELLS_A_STRIP,
  CoarsenLinks,
  FindLeftOver,
  FollowDirection,
  floats,
  Ints,
  ints,
  type Kernel,
  ListWetStrips,
  type Queue,
  SmoothGuess,
  STRIPS_A_BATCH,
  StartFromLast,
  Strip,
  SumLinks,
  saved,
  TakeFromCoarser,
  TakeFromFiner,
  TryDirection,
  TurnDirection,
} from "../../runtime/index.ts";
import type { Tank } from "./tank.ts";

const MOST_ITERATIONS = 30;

/** The finest first. Each has a border of air, wide enough for a whole strip of the next to read. */
export function levelsOf({ columns, rows }: Tank) {
  const levels = [];
  let [cells, strips] = [0, 0];
  for (let size = 1; size < 2 * columns; size *= 2) {
    const [cellsAcross, cellsUp] = [Math.ceil(columns / size), Math.ceil(rows / size)];
    const stride = 2 * CELLS_A_STRIP * Math.ceil((cellsAcross + 1) / (2 * CELLS_A_STRIP));
    const firstStrip = strips;
    const origin = cells + stride + CELLS_A_STRIP;
    cells = origin + (cellsUp + 3) * stride;
    strips += (cellsUp * stride) / CELLS_A_STRIP;
    levels.push({ cellsAcross, cellsUp, stride, origin, end: cells, firstStrip, endStrip: strips });
  }
  return levels;
}

export function pressureMemory(tank: Tank) {
  const levels = levelsOf(tank);
  const [finest, last] = [levels[0], levels[levels.length - 1]];
  const all = floats(last.end);
  return {
    pressure: saved(floats(finest.end)),
    direction: floats(finest.end),
    east: all,
    north: all,
    leak: all,
    diagonal: all,
    relaxation: all,
    wanted: all,
    guess: all,
    leftOver: all,
    better: all,
    strips: ints(last.endStrip * Strip.Words),
    found: ints(1),
    sums: floats(CELLS_A_STRIP * Math.ceil(finest.endStrip / STRIPS_A_BATCH)),
  };
}

/** Gives what solves the equation that `PosePressure` wrote, until the speeds' RMS error is within a tolerance. */
export function pressureSolver(
  tank: Tank,
  arrays: Arrays<ReturnType<typeof pressureMemory>>,
  queue: Queue,
): (tolerance: number) => void {
  const levels = levelsOf(tank).map((level, index, all) => {
    const [finer, coarser] = [all[index - 1] ?? level, all[index + 1] ?? level];
    return {
      ...arrays,
      ...level,
      strips: new Ints(arrays.strips.buffer, arrays.strips.address + 4 * level.firstStrip * Strip.Words, 0),
      finest: index === 0,
      finerOrigin: finer.origin,
      finerStride: finer.stride,
      coarserOrigin: coarser.origin,
      coarserStride: coarser.stride,
      stripCount: 0,
      amount: 0,
    };
  });
  type Level = (typeof levels)[number];
  const [finest] = levels;
  const links = [arrays.east, arrays.north, arrays.leak];
  const guesses = [arrays.direction, arrays.guess, arrays.leftOver, arrays.better];

  const batches = ({ stripCount }: Level): number => Math.ceil(stripCount / STRIPS_A_BATCH);
  const run = (kernel: Kernel<Level>, level: Level): void => queue.add(kernel, level, 0, batches(level));

  function finestSum(): number {
    let sum = 0;
    for (let at = batches(finest) * CELLS_A_STRIP - 1; at >= 0; at--) sum += arrays.sums[at];
    return sum;
  }

  function prepare(): void {
    // Strips that are not listed are still read by their neighbours.
    for (const array of links) array.fill(0, finest.end);
    for (const array of guesses) array.fill(0);
    for (const level of levels) {
      queue.add(ListWetStrips, level, 0, level.cellsUp);
      level.stripCount = arrays.found[0];
      if (!level.finest) run(CoarsenLinks, level);
      run(SumLinks, level);
    }
  }

  function cycle(depth: number): void {
    if (depth + 1 < levels.length) {
      run(FindLeftOver, levels[depth]);
      run(TakeFromFiner, levels[depth + 1]);
      cycle(depth + 1);
      run(TakeFromCoarser, levels[depth]);
    }
    run(SmoothGuess, levels[depth]);
  }

  return (tolerance) => {
    prepare();
    run(StartFromLast, finest);
    const enough = tolerance * tolerance * finest.stripCount * CELLS_A_STRIP;
    for (let iteration = 0, before = Infinity; iteration < MOST_ITERATIONS; iteration++) {
      cycle(0);
      const error = finestSum();
      finest.amount = error / before;
      run(TurnDirection, finest);
      run(TryDirection, finest);
      finest.amount = error / finestSum();
      if (!(finest.amount > 0 && finest.amount < 1e6)) return;
      run(FollowDirection, finest);
      if (error < enough) return;
      before = error;
    }
  };
}
