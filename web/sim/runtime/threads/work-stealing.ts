// Divides a job among threads, using control words at the start of the world's memory.
//
// The bodies are split into chunks, and each thread is assigned a consecutive run of them. It works through its
// own and then steals from the others. The main thread works too, so it never waits for a worker that is slow to
// wake or has died. It waits only for chunks that a worker has already claimed.
import type { KernelFunction } from "../kernel.ts";
import { CACHE_LINE_WORDS, type Range, runPasses } from "../queue.ts";
import type { ShouldPause } from "../work.ts";

/** The word offsets of the control words. */
export enum Control {
  /** Incremented for each job. Workers sleep until it changes. */
  Job,
  /** Incremented to stop the current workers. */
  Generation,
  /** Set by a worker that has thrown. */
  Failed,
  FirstPass,
  PassCount,
  RangeStart,
  RangeEnd,
  GrainSize,
  ChunkCount,
  // Threads contend for the counters below, so each has its own cache line.
  ChunksDone = 16,
  /** The first of one counter for each thread. */
  ChunksUnclaimed = 32,
}

function getUnclaimedCounter(thread: number): number {
  return Control.ChunksUnclaimed + CACHE_LINE_WORDS * thread;
}

function getFirstChunk(thread: number, threadCount: number, chunkCount: number): number {
  return ((thread * chunkCount) / threadCount) | 0;
}

/** Gives each thread an equal share of the chunks. The rest of the job must already be in the control words. */
export function assignChunks(ints: Int32Array, threadCount: number, chunkCount: number): void {
  Atomics.store(ints, Control.ChunksDone, 0);
  for (let thread = 0; thread < threadCount; thread++) {
    const share =
      getFirstChunk(thread + 1, threadCount, chunkCount) - getFirstChunk(thread, threadCount, chunkCount);
    Atomics.store(ints, getUnclaimedCounter(thread), share);
  }
}

/** Returns the index of the first body in the first of a thread's unclaimed chunks. */
function findChunkStart(ints: Int32Array, owner: number, threadCount: number, unclaimed: number): number {
  const chunk = getFirstChunk(owner + 1, threadCount, ints[Control.ChunkCount]) - unclaimed;
  return Math.min(ints[Control.RangeStart] + chunk * ints[Control.GrainSize], ints[Control.RangeEnd]);
}

/** Claims and runs chunks until none is left or it should pause, and returns how many this thread ran. */
export function runChunks(
  ints: Int32Array,
  kernels: readonly KernelFunction[],
  threadIndex: number,
  threadCount: number,
  shouldPause?: ShouldPause,
): number {
  let chunksRun = 0;
  for (let turn = 0; turn < threadCount; turn++) {
    const owner = (threadIndex + turn) % threadCount;
    const counter = getUnclaimedCounter(owner);
    for (
      let unclaimed = Atomics.load(ints, counter);
      unclaimed > 0;
      unclaimed = Atomics.load(ints, counter)
    ) {
      if (Atomics.compareExchange(ints, counter, unclaimed, unclaimed - 1) !== unclaimed) continue;
      // The job cannot end while this chunk is claimed, so only now is it safe to read the job's description.
      const from = findChunkStart(ints, owner, threadCount, unclaimed);
      const to = Math.min(from + ints[Control.GrainSize], ints[Control.RangeEnd]);
      runPasses(ints, kernels, ints[Control.FirstPass], ints[Control.PassCount], from, to);
      Atomics.add(ints, Control.ChunksDone, 1);
      chunksRun++;
      if (shouldPause?.()) return chunksRun;
    }
  }
  return chunksRun;
}

/** Takes back the chunks that no thread has claimed, and counts them as done. Returns their ranges, if there are any. */
export function withdrawChunks(ints: Int32Array, threadCount: number): Range[] | undefined {
  let ranges: Range[] | undefined;
  for (let owner = 0; owner < threadCount; owner++) {
    const unclaimed = Atomics.exchange(ints, getUnclaimedCounter(owner), 0);
    if (unclaimed === 0) continue;
    Atomics.add(ints, Control.ChunksDone, unclaimed);
    ranges ??= [];
    ranges.push([
      findChunkStart(ints, owner, threadCount, unclaimed),
      findChunkStart(ints, owner, threadCount, 0),
    ]);
  }
  return ranges;
}
