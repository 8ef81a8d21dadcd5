// A pass is one call of a kernel, with a range of bodies and arguments. Passes are queued in the world's memory,
// where every thread can read them.
import type { Backend } from "./backend-names.ts";
import type { Kernel, KernelFunction, MemoryViews } from "./kernel.ts";
import { MAX_ARGUMENT_WORDS } from "./kernels.generated.ts";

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
export const QUEUE_END = QUEUE_START + MAX_PASSES * PASS_WORDS;

/** In bodies: few enough that their columns stay in the second-level cache from one pass to the next. */
export const BLOCK_SIZE = 8192;
/** The bodies that a thread takes at a time from passes that are not barriers, which do little work per body. */
const DEFAULT_GRAIN_SIZE = 2 * BLOCK_SIZE;
/** A job of fewer chunks than this is over too soon to be worth waking a thread. */
const MIN_CHUNKS_FOR_THREADS = 4;

/** Returns the fewest bodies at which threads help, given the grain size of a scene's slowest kernel. */
export function countBodiesForThreads(grainSize = DEFAULT_GRAIN_SIZE): number {
  return MIN_CHUNKS_FOR_THREADS * grainSize;
}

export function getFirstQueuedKernel(ints: Int32Array): number {
  return ints[QUEUE_START + Pass.Kernel];
}

/** Runs the queued passes on the bodies in [from, to), with cache blocking: every pass on one block, then on the next. */
export function runPasses(
  ints: Int32Array,
  kernels: readonly KernelFunction[],
  passCount: number,
  from: number,
  to: number,
): void {
  // A single pass gains nothing from blocking.
  const blockSize = passCount === 1 ? to - from : BLOCK_SIZE;
  const passesEnd = QUEUE_START + passCount * PASS_WORDS;
  for (let blockStart = from; blockStart < to; blockStart += blockSize) {
    const blockEnd = Math.min(blockStart + blockSize, to);
    for (let pass = QUEUE_START; pass < passesEnd; pass += PASS_WORDS) {
      const start = Math.max(blockStart, ints[pass + Pass.From]);
      const end = Math.min(blockEnd, ints[pass + Pass.To]);
      if (start < end) kernels[ints[pass + Pass.Kernel]]((pass + Pass.Arguments) << 2, start, end);
    }
  }
}

/** The part of `Executor` that the queue needs. */
export interface PassRunner {
  readonly backend: Backend;
  readonly kernels: readonly KernelFunction[];
  readonly pool?: {
    run(kernels: readonly KernelFunction[], passCount: number, rangeEnd: number, grainSize: number): void;
  };
}

/** The bodies from index `from` up to, but not including, `to`. */
export type Range = readonly [from: number, to: number];

/** Collects passes and runs them together, so that several steps read each body from main memory only once. */
export class Queue {
  /** When set, passes that are not barriers run only on these bodies. */
  activeRanges: readonly Range[] | undefined;
  readonly #memory: MemoryViews;
  readonly #runner: PassRunner;
  readonly #bodyCount: number;
  #passCount = 0;
  /** The highest `to` of the queued passes. */
  #rangeEnd = 0;

  constructor(memory: MemoryViews, runner: PassRunner, bodyCount: number) {
    this.#memory = memory;
    this.#runner = runner;
    this.#bodyCount = bodyCount;
  }

  get empty(): boolean {
    return this.#passCount === 0;
  }

  /**
   * Queues a pass. A barrier runs at once, after everything queued before it.
   * The arguments are copied, so callers reuse one object and a step creates no garbage.
   */
  add<Arguments>(kernel: Kernel<Arguments>, args: NoInfer<Arguments>, from = 0, to = this.#bodyCount): void {
    if (kernel.isBarrier || this.#passCount === MAX_PASSES) this.run();
    const { ints } = this.#memory;
    const pass = QUEUE_START + this.#passCount++ * PASS_WORDS;
    ints[pass + Pass.Kernel] = kernel.number;
    ints[pass + Pass.From] = from;
    ints[pass + Pass.To] = to;
    kernel.writeArguments(args, this.#memory, pass + Pass.Arguments);
    this.#rangeEnd = Math.max(this.#rangeEnd, to);
    if (kernel.isBarrier) this.#run(kernel.grain, undefined);
  }

  /** Runs the queued passes. Call it before the host reads anything that they write. */
  run(): void {
    this.#run(DEFAULT_GRAIN_SIZE, this.activeRanges);
  }

  #run(grainSize: number, ranges: readonly Range[] | undefined): void {
    const { kernels, pool } = this.#runner;
    const { ints } = this.#memory;
    const passCount = this.#passCount;
    const rangeEnd = this.#rangeEnd;
    this.#passCount = 0;
    this.#rangeEnd = 0;
    if (ranges) for (const range of ranges) runPasses(ints, kernels, passCount, range[0], range[1]);
    else if (pool && rangeEnd >= MIN_CHUNKS_FOR_THREADS * grainSize)
      pool.run(kernels, passCount, rangeEnd, grainSize);
    else runPasses(ints, kernels, passCount, 0, rangeEnd);
  }
}
