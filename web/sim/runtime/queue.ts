import type { Backend } from "./backend-names.ts";
import type { Kernel, Routine, Words } from "./kernel.ts";
import { MOST_ARGUMENTS } from "./kernels.generated.ts";

/** A pass is a kernel, a range and its arguments. It lies in the world's memory, where any thread can read it. */
enum Pass {
  Kernel,
  From,
  To,
  Arguments,
}

/** Whole cache lines. */
const PASS_WORDS = 16 * Math.ceil((Pass.Arguments + MOST_ARGUMENTS) / 16);
const MOST_PASSES = 256;
/** The words before this are the threads'. */
const QUEUE_START = 1024;
export const QUEUE_END = QUEUE_START + MOST_PASSES * PASS_WORDS;

/** Few enough bodies that their columns stay in the second-level cache from one pass to the next. */
export const BLOCK = 8192;
/** Bodies a thread takes at a time when the work per body is light. */
const LIGHT_GRAIN = 2 * BLOCK;
/** Less work than this is not worth waking a thread for. */
const FEWEST_GRAINS = 4;

/** The fewest bodies that threads help with, given the kernel that takes the time. */
export function countBodiesForThreads(grain = LIGHT_GRAIN): number {
  return FEWEST_GRAINS * grain;
}

export const firstKernel = (ints: Int32Array): number => ints[QUEUE_START + Pass.Kernel];

/** Runs the first `count` passes over some bodies: all of them on one block, then on the next. */
export function runPasses(
  ints: Int32Array,
  routines: readonly Routine[],
  count: number,
  from: number,
  to: number,
): void {
  // A lone pass has nothing to gain from blocks.
  const block = count === 1 ? to - from : BLOCK;
  const last = QUEUE_START + count * PASS_WORDS;
  for (let start = from; start < to; start += block) {
    const end = Math.min(start + block, to);
    for (let pass = QUEUE_START; pass < last; pass += PASS_WORDS) {
      const first = Math.max(start, ints[pass + Pass.From]);
      const limit = Math.min(end, ints[pass + Pass.To]);
      if (first < limit) routines[ints[pass + Pass.Kernel]]((pass + Pass.Arguments) << 2, first, limit);
    }
  }
}

/** What runs the queue's passes. */
export interface Runner {
  readonly backend: Backend;
  readonly routines: readonly Routine[];
  readonly pool?: { run(routines: readonly Routine[], count: number, to: number, grain: number): void };
}

export type Range = readonly [from: number, to: number];

/** Collects passes and runs them together, so that several steps cost one trip through memory. */
export class Queue {
  /** When set, only these bodies are worked on. */
  activeRanges: readonly Range[] | undefined;
  readonly #memory: Words;
  readonly #runner: Runner;
  readonly #bodies: number;
  #count = 0;
  #to = 0;

  constructor(memory: Words, runner: Runner, bodies: number) {
    this.#memory = memory;
    this.#runner = runner;
    this.#bodies = bodies;
  }

  get empty(): boolean {
    return this.#count === 0;
  }

  /**
   * Queues a pass or, if its kernel waits, runs it now. The arguments are copied, so a caller keeps
   * one object and refills it: a new one for each step would be garbage.
   */
  add<Arguments>(kernel: Kernel<Arguments>, given: NoInfer<Arguments>, from = 0, to = this.#bodies): void {
    if (kernel.isBarrier || this.#count === MOST_PASSES) this.run();
    const { ints } = this.#memory;
    const pass = QUEUE_START + this.#count++ * PASS_WORDS;
    ints[pass + Pass.Kernel] = kernel.number;
    ints[pass + Pass.From] = from;
    ints[pass + Pass.To] = to;
    kernel.write(given, this.#memory, pass + Pass.Arguments);
    this.#to = Math.max(this.#to, to);
    if (kernel.isBarrier) this.#run(kernel.grain, undefined);
  }

  run(): void {
    this.#run(LIGHT_GRAIN, this.activeRanges);
  }

  #run(grain: number, only: readonly Range[] | undefined): void {
    const { routines, pool } = this.#runner;
    const { ints } = this.#memory;
    const count = this.#count;
    const to = this.#to;
    this.#count = 0;
    this.#to = 0;
    if (only) for (const range of only) runPasses(ints, routines, count, range[0], range[1]);
    else if (pool && to >= FEWEST_GRAINS * grain) pool.run(routines, count, to, grain);
    else runPasses(ints, routines, count, 0, to);
  }
}
