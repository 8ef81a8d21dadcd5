// A worker of the pool, bundled into a string so that it needs no file of its own.
import { viewsOf } from "./arena.ts";
import { Control, help } from "./crew.ts";
import { bindKernels } from "./kernels.ts";
import { parentPort } from "./ports.ts";

export interface Assignment {
  memory: WebAssembly.Memory;
  /** Absent for the JavaScript backend. */
  module: WebAssembly.Module | undefined;
  thread: number;
  threads: number;
  /** The value of `Control.Stop` that it works under. */
  shift: number;
}

/** The next job of a step comes within microseconds, far sooner than a sleeping thread would wake. */
const SPINS_BEFORE_SLEEP = 60_000;

const port = parentPort();
port.listen(async (message) => {
  const { memory, module, thread, threads, shift } = message as Assignment;
  const views = viewsOf(memory.buffer);
  const { ints } = views;
  const kernels = bindKernels(views, module && (await WebAssembly.instantiate(module, { env: { memory } })));
  port.post("ready");
  try {
    for (
      let job = Atomics.load(ints, Control.Job);
      Atomics.load(ints, Control.Stop) === shift;
      job = Atomics.load(ints, Control.Job)
    ) {
      help(ints, kernels, thread, threads);
      for (let spins = 0; spins < SPINS_BEFORE_SLEEP && Atomics.load(ints, Control.Job) === job; ) spins++;
      Atomics.wait(ints, Control.Job, job);
    }
  } catch {
    Atomics.store(ints, Control.Failed, 1);
  }
});
