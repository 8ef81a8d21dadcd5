import { PASS_WORDS, Pass } from "../../assembly/slots.ts";
import { CONTROL_WORDS, MOST_PASSES } from "./arena.ts";
import { KERNEL_NAMES, type Kernel, type KernelName } from "./kernels.ts";

/** Few enough bodies that their columns stay in the second-level cache from one pass to the next. */
const BLOCK = 8192;

const KERNEL_NUMBERS = new Map(KERNEL_NAMES.map((name, number) => [name, number]));

/** Runs the first `count` passes over some bodies: all of them on one block, then on the next. */
export function runPasses(
  ints: Int32Array,
  kernels: readonly Kernel[],
  count: number,
  from: number,
  to: number,
): void {
  // A lone step has nothing to gain from blocks.
  const block = count <= 2 ? to - from : BLOCK;
  const last = CONTROL_WORDS + count * PASS_WORDS;
  for (let start = from; start < to; start += block) {
    const end = Math.min(start + block, to);
    for (let pass = CONTROL_WORDS; pass < last; pass += PASS_WORDS) {
      const first = Math.max(start, ints[pass + Pass.From]);
      const limit = Math.min(end, ints[pass + Pass.To]);
      if (first < limit) kernels[ints[pass + Pass.Kernel]](pass << 2, first, limit);
    }
  }
}

/** Shares queued passes among threads, `grain` bodies at a time. */
export interface Sharer {
  share(kernels: readonly Kernel[], count: number, to: number, grain: number): void;
}

/** The columns that every pass is told of. A scene with no velocities has 0 for those. */
export interface Columns {
  readonly x: number;
  readonly y: number;
  readonly vx: number;
  readonly vy: number;
}

export type Range = readonly [from: number, to: number];

/** Bodies a thread takes at a time when the work per body is light. */
const LIGHT_GRAIN = 2 * BLOCK;
export const THREADED_FROM = 4 * LIGHT_GRAIN;

/**
 * Collects passes and runs them together, so that several steps cost one trip through memory.
 * Passes queued together may run on any body in any order, so a pass that reads other bodies than
 * its own needs a `run()` before and after it.
 */
export class Queue {
  kernels: readonly Kernel[];
  sharer: Sharer | undefined;
  /** When set, only these bodies are worked on. */
  only: readonly Range[] | undefined;
  readonly #ints: Int32Array;
  readonly #columns: Columns;
  #count = 0;
  #to = 0;

  constructor(ints: Int32Array, columns: Columns, kernels: readonly Kernel[]) {
    this.#ints = ints;
    this.#columns = columns;
    this.kernels = kernels;
  }

  /** Queues a pass and returns its word index, for the caller to fill in the kernel's own slots. */
  add(kernel: KernelName, from: number, to: number): number {
    if (this.#count === MOST_PASSES) this.run();
    const ints = this.#ints;
    const pass = CONTROL_WORDS + this.#count++ * PASS_WORDS;
    ints[pass + Pass.Kernel] = KERNEL_NUMBERS.get(kernel) ?? -1;
    ints[pass + Pass.From] = from;
    ints[pass + Pass.To] = to;
    ints[pass + Pass.X] = this.#columns.x;
    ints[pass + Pass.Y] = this.#columns.y;
    ints[pass + Pass.VX] = this.#columns.vx;
    ints[pass + Pass.VY] = this.#columns.vy;
    this.#to = Math.max(this.#to, to);
    return pass;
  }

  /** Runs what is queued. Work of fewer than four grains is not worth waking a thread for. */
  run(grain = LIGHT_GRAIN): void {
    const count = this.#count;
    const to = this.#to;
    this.#count = 0;
    this.#to = 0;
    if (this.only) {
      for (const range of this.only) runPasses(this.#ints, this.kernels, count, range[0], range[1]);
    } else if (this.sharer && to >= 4 * grain) {
      this.sharer.share(this.kernels, count, to, grain);
    } else {
      runPasses(this.#ints, this.kernels, count, 0, to);
    }
  }

  /** Runs what is queued on this thread, whatever its size. */
  runAlone(): void {
    this.run(1 << 28);
  }
}
