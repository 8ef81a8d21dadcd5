import type { Routine, WasmMemory, WasmModule } from "../kernel.ts";
import { Control, help } from "./pieces.ts";
import { getParentPort } from "./ports.ts";

export interface Assignment {
  memory: WasmMemory;
  /** Absent for the JavaScript backend. */
  module: WasmModule | undefined;
  thread: number;
  threads: number;
  /** The value of `Control.Stop` that it works under. */
  generation: number;
}

/** The next job of a step comes within microseconds, far sooner than a sleeping thread would wake. */
const SPINS_BEFORE_SLEEP = 60_000;

/** The life of a pool's worker. */
export function serve(load: (assignment: Assignment) => Routine[] | Promise<Routine[]>): void {
  const port = getParentPort();
  port.listen(async (message) => {
    const { memory, thread, threads, generation } = message as Assignment;
    const ints = new Int32Array(memory.buffer);
    const routines = await load(message as Assignment);
    port.post("ready");
    try {
      for (
        let job = Atomics.load(ints, Control.Job);
        Atomics.load(ints, Control.Stop) === generation;
        job = Atomics.load(ints, Control.Job)
      ) {
        help(ints, routines, thread, threads);
        for (let spins = 0; spins < SPINS_BEFORE_SLEEP && Atomics.load(ints, Control.Job) === job; ) spins++;
        Atomics.wait(ints, Control.Job, job);
      }
    } catch {
      Atomics.store(ints, Control.Failed, 1);
    }
  });
}
