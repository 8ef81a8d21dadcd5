import type { KernelFunction, WasmMemory, WasmModule } from "../kernel.ts";
import { getParentPort } from "./ports.ts";
import { Control, runChunks } from "./work-stealing.ts";

/** The only message that a worker receives. Everything after it goes through shared memory. */
export interface WorkerSetup {
  memory: WasmMemory;
  /** Undefined for the `js` backend. */
  module: WasmModule | undefined;
  threadIndex: number;
  threadCount: number;
  /** The worker stops when `Control.Generation` no longer has this value. */
  generation: number;
}

/** A step's next job arrives within microseconds, far sooner than a sleeping thread would wake, so a worker spins first. */
const SPINS_BEFORE_SLEEP = 60_000;

function runJobs(
  { memory, threadIndex, threadCount, generation }: WorkerSetup,
  kernels: KernelFunction[],
): void {
  const ints = new Int32Array(memory.buffer);
  try {
    // The job counter is read first, so that a job or a stop that arrives after it cannot be slept through.
    let job = Atomics.load(ints, Control.Job);
    while (Atomics.load(ints, Control.Generation) === generation) {
      runChunks(ints, kernels, threadIndex, threadCount);
      let spins = 0;
      while (spins < SPINS_BEFORE_SLEEP && Atomics.load(ints, Control.Job) === job) spins++;
      Atomics.wait(ints, Control.Job, job);
      job = Atomics.load(ints, Control.Job);
    }
  } catch {
    Atomics.store(ints, Control.Failed, 1);
  }
}

/** The main function of a worker in a `ThreadPool`. */
export function runWorker(
  loadKernels: (setup: WorkerSetup) => KernelFunction[] | Promise<KernelFunction[]>,
): void {
  const port = getParentPort();
  port.listen(async (message) => {
    const setup = message as WorkerSetup;
    const kernels = await loadKernels(setup);
    port.post("ready");
    runJobs(setup, kernels);
  });
}
