import wasmWorkerScript from "virtual:script/web/sim/runtime/threads/wasm-worker.ts";
import type { KernelFunction, WasmMemory, WasmModule } from "../kernel.ts";
import { getQueuedKernel, type Job, MAX_PASSES, type Range } from "../queue.ts";
import type { ShouldPause } from "../work.ts";
import { ThreadGovernor } from "./governor.ts";
import { startThread } from "./ports.ts";
import type { Thread } from "./thread.ts";
import { assignChunks, Control, runChunks, withdrawChunks } from "./work-stealing.ts";
import type { WorkerSetup } from "./worker.ts";

/** A worker normally starts in well under a second. */
const START_TIMEOUT_MS = 5000;
/** Far longer than any chunk takes, so a worker that exceeds it is presumed dead. */
const CHUNK_TIMEOUT_MS = 10_000;
/** Reading the clock is slow compared with one spin, so the timeout is checked only this often. */
const SPINS_PER_TIMEOUT_CHECK = 65_536;

// biome-ignore lint/style/noRestrictedGlobals: it decides only which thread does the work, and never affects the state
const now = (): number => performance.now();

/** Jobs take a similar time if they have the same first kernel, number of passes, grain and order of magnitude. */
function classifyJob(ints: Int32Array, kernelCount: number, job: Job, length: number): number {
  // All of a source's loops share one kernel, and only the grain tells the one over pairs from the far lighter ones.
  const sizeClass = (32 * Math.clz32(length) + Math.clz32(job.grain)) * (MAX_PASSES + 1) + job.passCount;
  return sizeClass * kernelCount + getQueuedKernel(ints, job.firstPass);
}

/** The workers that share one world's memory. work-stealing.ts describes how they divide a job. */
export class ThreadPool {
  /** Why there are fewer threads than were requested, as a clause to follow "because". */
  failure: string | undefined;
  readonly #ints: Int32Array;
  readonly #requestedThreads: number;
  readonly #workers = new Set<Thread>();
  readonly #governor = new ThreadGovernor();
  #hasAborted = false;

  /** A worker that fails to start is left out, and `failure` says why. */
  static async start(
    memory: WasmMemory,
    module: WasmModule | undefined,
    threadCount: number,
  ): Promise<ThreadPool> {
    const pool = new ThreadPool(new Int32Array(memory.buffer), threadCount);
    const script = module
      ? wasmWorkerScript
      : (await import("virtual:script/web/sim/runtime/threads/js-worker.ts")).default;
    const generation = pool.#ints[Control.Generation];
    await Promise.all(
      Array.from({ length: threadCount - 1 }, (_, i) =>
        pool.#startWorker(script, { memory, module, threadIndex: i + 1, threadCount, generation }),
      ),
    );
    return pool;
  }

  private constructor(ints: Int32Array, threadCount: number) {
    this.#ints = ints;
    this.#requestedThreads = threadCount;
  }

  /** The number of running threads, including the main one. */
  get threads(): number {
    return this.#workers.size + 1;
  }

  /** False while the machine is so busy that threads only slow a job down. */
  get isWorthUsing(): boolean {
    if (this.#hasAborted) this.#abort();
    return this.#governor.shouldUseThreads(now());
  }

  /** Runs a job on the bodies in [from, to). If it was paused, it returns the ranges that are left, and no thread is at work. */
  run(
    kernels: readonly KernelFunction[],
    job: Job,
    from: number,
    to: number,
    shouldPause?: ShouldPause,
  ): Range[] | undefined {
    const ints = this.#ints;
    const startMs = now();
    const chunkCount = Math.ceil((to - from) / job.grain);
    ints[Control.FirstPass] = job.firstPass;
    ints[Control.PassCount] = job.passCount;
    ints[Control.RangeStart] = from;
    ints[Control.RangeEnd] = to;
    ints[Control.GrainSize] = job.grain;
    ints[Control.ChunkCount] = chunkCount;
    assignChunks(ints, this.#requestedThreads, chunkCount);
    this.#wakeWorkers();
    const ownChunks = runChunks(ints, kernels, 0, this.#requestedThreads, shouldPause);
    const singleThreadMs = ((now() - startMs) * chunkCount) / Math.max(ownChunks, 1);
    const rangesLeft = shouldPause && withdrawChunks(ints, this.#requestedThreads);

    this.#waitForChunks(chunkCount);
    if (rangesLeft) return rangesLeft;
    const endMs = now();
    const jobType = classifyJob(ints, kernels.length, job, to - from);
    this.#governor.recordJob(jobType, endMs - startMs, singleThreadMs, endMs);
    return undefined;
  }

  dispose(): void {
    Atomics.add(this.#ints, Control.Generation, 1);
    this.#wakeWorkers();
    for (const worker of this.#workers) worker.stop();
    this.#workers.clear();
  }

  #wakeWorkers(): void {
    Atomics.add(this.#ints, Control.Job, 1);
    Atomics.notify(this.#ints, Control.Job);
  }

  /** A page's main thread cannot call `Atomics.wait`, so it spins. The wait is seldom longer than one chunk. */
  #waitForChunks(chunkCount: number): void {
    const ints = this.#ints;
    let deadlineMs = 0;
    for (let spins = 1; Atomics.load(ints, Control.ChunksDone) < chunkCount; spins++) {
      if (spins % SPINS_PER_TIMEOUT_CHECK !== 0) continue;
      deadlineMs ||= now() + CHUNK_TIMEOUT_MS;
      if (now() > deadlineMs || Atomics.load(ints, Control.Failed) !== 0) this.#abort();
    }
  }

  #abort(): never {
    this.#hasAborted = true;
    this.dispose();
    throw new Error(
      "A worker thread died in the middle of a step, so this world's state is incomplete. Create a new world.",
    );
  }

  /** Resolves when the worker is ready or has failed. */
  #startWorker(script: string, setup: WorkerSetup): Promise<void> {
    return new Promise((resolve) => {
      let worker: Thread | undefined;
      const handleFailure = (cause: string): void => {
        clearTimeout(timer);
        resolve();
        // A worker that was stopped on purpose also reports its exit, but it has already left the set.
        if (worker && !this.#workers.delete(worker)) return;
        worker?.stop();
        this.failure = `a worker failed: ${cause}`;
      };
      const timer = setTimeout(
        () => handleFailure(`it did not start within ${START_TIMEOUT_MS / 1000} s`),
        START_TIMEOUT_MS,
      );
      try {
        worker = startThread(script);
        this.#workers.add(worker);
        worker.onFailure(handleFailure);
        worker.listen(() => {
          clearTimeout(timer);
          worker?.unref();
          resolve();
        });
        worker.post(setup);
      } catch (error) {
        handleFailure(String(error));
      }
    });
  }
}
