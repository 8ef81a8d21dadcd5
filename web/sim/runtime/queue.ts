// A pass is one call of a kernel, with a range of bodies and arguments. Passes are queued in the world's memory,
// where every thread can read them.
import type { Backend } from "./backend-names.ts";
import type { Kernel, KernelFunction, MemoryViews } from "./kernel.ts";
import { MAX_ARGUMENT_WORDS } from "./kernels.generated.ts";
import type { ShouldPause } from "./work.ts";

/** The word offsets within a queued pass. */
enum Pass {
  Kernel,
  From,
  To,
  Arguments,
}

export const CACHE_LINE_WORDS = 16;
const PASS_WORDS = CACHE_LINE_WORDS * Math.ceil((Pass.Arguments + MAX_ARGUMENT_WORDS) / CACHE_LINE_WORDS);
/** The queue runs as soon as it holds this many passes. */
export const MAX_PASSES = 256;
/** In words. The memory before the queue holds the threads' control words. */
const QUEUE_START = 1024;
/** Each thread is a worker with its own start-up cost, and memory bandwidth runs out well before this. */
export const MAX_THREADS = 32;
/** The place after the queue's last, for a pass that does not wait its turn. */
const EXPRESS_PASS = MAX_PASSES;
export const QUEUE_END = QUEUE_START + (EXPRESS_PASS + 1) * PASS_WORDS;

/** In bodies: few enough that their columns stay in the second-level cache from one pass to the next. */
export const BLOCK_SIZE = 8192;
/** The bodies that a thread takes at a time from passes that are not barriers, which do little work per body. */
const DEFAULT_GRAIN_SIZE = 2 * BLOCK_SIZE;
/** In WebAssembly such a chunk takes microseconds, and reading the clock after each would be a tenth of the time. */
const LIGHT_CHUNKS_BETWEEN_PAUSES = 16;
/** A job of fewer chunks than this is over too soon to be worth waking a thread. */
const MIN_CHUNKS_FOR_THREADS = 4;

/** Returns the fewest bodies at which threads help, given the grain size of a scene's slowest kernel. */
export function countBodiesForThreads(grainSize = DEFAULT_GRAIN_SIZE): number {
  return MIN_CHUNKS_FOR_THREADS * grainSize;
}

export function getQueuedKernel(ints: Int32Array, pass: number): number {
  return ints[QUEUE_START + pass * PASS_WORDS + Pass.Kernel];
}

/** Passes that run together: one barrier, or several that are not. */
export interface Job {
  firstPass: number;
  passCount: number;
  /** How many bodies a thread takes at a time. It is also the most that are done between two chances to pause. */
  grain: number;
}

/** Runs a job on the bodies in [from, to), with cache blocking: every pass on one block, then on the next. */
export function runPasses(
  ints: Int32Array,
  kernels: readonly KernelFunction[],
  firstPass: number,
  passCount: number,
  from: number,
  to: number,
): void {
  // A single pass gains nothing from blocking.
  const blockSize = passCount === 1 ? to - from : BLOCK_SIZE;
  const passesStart = QUEUE_START + firstPass * PASS_WORDS;
  const passesEnd = passesStart + passCount * PASS_WORDS;
  for (let blockStart = from; blockStart < to; blockStart += blockSize) {
    const blockEnd = Math.min(blockStart + blockSize, to);
    for (let pass = passesStart; pass < passesEnd; pass += PASS_WORDS) {
      const start = Math.max(blockStart, ints[pass + Pass.From]);
      const end = Math.min(blockEnd, ints[pass + Pass.To]);
      if (start < end) kernels[ints[pass + Pass.Kernel]]((pass + Pass.Arguments) << 2, start, end);
    }
  }
}

/** The bodies from index `from` up to, but not including, `to`. */
export type Range = readonly [from: number, to: number];

/** The part of `Executor` that the queue needs. */
export interface PassRunner {
  readonly backend: Backend;
  readonly kernels: readonly KernelFunction[];
  readonly pool?: {
    readonly isWorthUsing: boolean;
    run(
      kernels: readonly KernelFunction[],
      job: Job,
      from: number,
      to: number,
      shouldPause?: ShouldPause,
    ): Range[] | undefined;
  };
}

/** Collects passes and runs them together, so that several steps read each body from main memory only once. */
export class Queue {
  /** When set, passes that are not barriers run only on these bodies. */
  activeRanges: readonly Range[] | undefined;
  readonly #memory: MemoryViews;
  readonly #runner: PassRunner;
  readonly #bodyCount: number;
  /** The kernel of each queued pass. */
  readonly #kernels: Kernel<never>[] = [];
  #passCount = 0;
  /** The job that is running or paused. The passes before it have been run. */
  readonly #job: Job = { firstPass: 0, passCount: 0, grain: 0 };
  /** What is left of a job that was paused. */
  #rangesLeft: readonly Range[] | undefined;

  constructor(memory: MemoryViews, runner: PassRunner, bodyCount: number) {
    this.#memory = memory;
    this.#runner = runner;
    this.#bodyCount = bodyCount;
  }

  get empty(): boolean {
    return this.#passCount === 0;
  }

  /** Queues a pass. The arguments are copied, so callers reuse one object and a step creates no garbage. */
  add<Arguments>(kernel: Kernel<Arguments>, args: NoInfer<Arguments>, from = 0, to = this.#bodyCount): void {
    if (this.#passCount === MAX_PASSES) this.run();
    this.#kernels[this.#passCount] = kernel;
    this.#writePass(this.#passCount++, kernel, args, from, to);
  }

  /** Runs a pass that is not a barrier at once, ahead of any that are queued. It lets a paused step be drawn. */
  runAtOnce<Arguments>(kernel: Kernel<Arguments>, args: NoInfer<Arguments>): void {
    this.#writePass(EXPRESS_PASS, kernel, args, 0, this.#bodyCount);
    const job = { firstPass: EXPRESS_PASS, passCount: 1, grain: DEFAULT_GRAIN_SIZE };
    this.#runRanges(job, this.activeRanges ?? [[0, this.#bodyCount]]);
  }

  /** Runs the queued passes, which the host must do before it reads anything that they write. Returns false if it was paused. */
  run(shouldPause?: ShouldPause): boolean {
    const job = this.#job;
    while (job.firstPass < this.#passCount) {
      this.#rangesLeft = this.#rangesLeft
        ? this.#runRanges(job, this.#rangesLeft, shouldPause)
        : this.#startJob(shouldPause);
      if (this.#rangesLeft) return false;
      job.firstPass += job.passCount;
      if (job.firstPass < this.#passCount && shouldPause?.()) return false;
    }
    this.clear();
    return true;
  }

  clear(): void {
    this.#passCount = 0;
    this.#job.firstPass = 0;
    this.#rangesLeft = undefined;
  }

  #writePass<Arguments>(
    index: number,
    kernel: Kernel<Arguments>,
    args: Arguments,
    from: number,
    to: number,
  ): void {
    const { ints } = this.#memory;
    const pass = QUEUE_START + index * PASS_WORDS;
    ints[pass + Pass.Kernel] = kernel.number;
    ints[pass + Pass.From] = from;
    ints[pass + Pass.To] = to;
    kernel.writeArguments(args, this.#memory, pass + Pass.Arguments);
  }

  /** This and the two methods below return the ranges that are left if they were paused. */
  #startJob(shouldPause?: ShouldPause): Range[] | undefined {
    const job = this.#job;
    const kernels = this.#kernels;
    const { isBarrier } = kernels[job.firstPass];
    let pass = job.firstPass;
    let to = 0;
    job.grain = isBarrier ? kernels[pass].grain : DEFAULT_GRAIN_SIZE;
    do {
      to = Math.max(to, this.#memory.ints[QUEUE_START + pass * PASS_WORDS + Pass.To]);
      job.grain = Math.min(job.grain, kernels[pass].grain);
      pass++;
    } while (!isBarrier && pass < this.#passCount && !kernels[pass].isBarrier);
    job.passCount = pass - job.firstPass;
    return this.activeRanges && !isBarrier
      ? this.#runRanges(job, this.activeRanges, shouldPause)
      : this.#runRange(job, 0, to, shouldPause);
  }

  #runRanges(job: Job, ranges: readonly Range[], shouldPause?: ShouldPause): Range[] | undefined {
    for (let i = 0; i < ranges.length; i++) {
      if (i > 0 && shouldPause?.()) return ranges.slice(i);
      const left = this.#runRange(job, ranges[i][0], ranges[i][1], shouldPause);
      if (left) return [...left, ...ranges.slice(i + 1)];
    }
    return undefined;
  }

  #runRange(job: Job, from: number, to: number, shouldPause?: ShouldPause): Range[] | undefined {
    const { kernels, pool, backend } = this.#runner;
    if (to - from >= MIN_CHUNKS_FOR_THREADS * job.grain && pool?.isWorthUsing)
      return pool.run(kernels, job, from, to, shouldPause);
    const isLight = job.grain === DEFAULT_GRAIN_SIZE && backend !== "js";
    const chunkSize = shouldPause ? job.grain * (isLight ? LIGHT_CHUNKS_BETWEEN_PAUSES : 1) : to - from;
    for (let start = from; start < to; start += chunkSize) {
      if (start > from && shouldPause?.()) return [[start, to]];
      runPasses(
        this.#memory.ints,
        kernels,
        job.firstPass,
        job.passCount,
        start,
        Math.min(start + chunkSize, to),
      );
    }
    return undefined;
  }
}
