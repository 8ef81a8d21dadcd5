import wasmWorker from "virtual:script/web/sim/runtime/threads/wasm-worker.ts";
import type { Routine, WasmMemory, WasmModule } from "../kernel.ts";
import { firstKernel, runPasses } from "../queue.ts";
import { Payoff } from "./payoff.ts";
import { Control, firstPiece, help, leftOf } from "./pieces.ts";
import { startThread } from "./ports.ts";
import type { Thread } from "./thread.ts";
import type { Assignment } from "./worker.ts";

const START_LIMIT_MS = 5000;
/** Far longer than any one piece takes. */
const PIECE_LIMIT_MS = 10_000;

// biome-ignore lint/style/noRestrictedGlobals: it decides only who does the work, and never reaches the state
const now = (): number => performance.now();

/** Workers over one world's memory. See pieces.ts for how they divide the work. */
export class Pool {
  /** Why there are fewer threads than were asked for, if there are. */
  trouble: string | undefined;
  readonly #ints: Int32Array;
  readonly #threads: number;
  readonly #workers = new Set<Thread>();
  readonly #payoff = new Payoff();
  #broken = false;

  /** A worker that does not start is left out, and `trouble` says so. */
  static async start(memory: WasmMemory, module: WasmModule | undefined, threads: number): Promise<Pool> {
    const pool = new Pool(new Int32Array(memory.buffer), threads);
    const script = module
      ? wasmWorker
      : (await import("virtual:script/web/sim/runtime/threads/js-worker.ts")).default;
    const generation = pool.#ints[Control.Stop];
    await Promise.all(
      Array.from({ length: threads - 1 }, (_, i) =>
        pool.#startWorker(script, { memory, module, thread: i + 1, threads, generation }),
      ),
    );
    return pool;
  }

  private constructor(ints: Int32Array, threads: number) {
    this.#ints = ints;
    this.#threads = threads;
  }

  /** The threads at work, the main one included. */
  get threads(): number {
    return this.#workers.size + 1;
  }

  run(routines: readonly Routine[], count: number, to: number, grain: number): void {
    if (this.#broken) this.#giveUp();
    const ints = this.#ints;
    const began = now();
    if (!this.#payoff.pays(began)) {
      runPasses(ints, routines, count, 0, to);
      return;
    }
    const threads = this.#threads;
    const pieces = Math.ceil(to / grain);
    ints[Control.Passes] = count;
    ints[Control.To] = to;
    ints[Control.Grain] = grain;
    ints[Control.Pieces] = pieces;
    Atomics.store(ints, Control.Done, 0);
    for (let thread = 0; thread < threads; thread++) {
      const dealt = firstPiece(thread + 1, threads, pieces) - firstPiece(thread, threads, pieces);
      Atomics.store(ints, leftOf(thread), dealt);
    }
    this.#wake();
    const own = help(ints, routines, 0, threads);
    const worked = now() - began;

    // A page's main thread may not sleep, so it spins. It seldom has more than a piece to wait for.
    for (let spins = 1, deadline = 0; Atomics.load(ints, Control.Done) < pieces; spins++) {
      if (spins % 65_536 !== 0) continue;
      deadline ||= now() + PIECE_LIMIT_MS;
      if (now() > deadline || Atomics.load(ints, Control.Failed) !== 0) this.#giveUp();
    }
    const ended = now();
    const kind = (Math.clz32(to) * 512 + count) * routines.length + firstKernel(ints);
    this.#payoff.add(kind, ended - began, (worked * pieces) / Math.max(own, 1), ended);
  }

  dispose(): void {
    Atomics.add(this.#ints, Control.Stop, 1);
    this.#wake();
    for (const worker of this.#workers) worker.stop();
    this.#workers.clear();
  }

  #wake(): void {
    Atomics.add(this.#ints, Control.Job, 1);
    Atomics.notify(this.#ints, Control.Job);
  }

  #giveUp(): never {
    this.#broken = true;
    this.dispose();
    throw new Error(
      "A worker thread died in the middle of a step, so this world's state is incomplete. Make a new one.",
    );
  }

  #startWorker(script: string, assignment: Assignment): Promise<void> {
    return new Promise((resolve) => {
      let worker: Thread | undefined;
      const lose = (cause: string): void => {
        clearTimeout(timer);
        resolve();
        if (worker && !this.#workers.delete(worker)) return;
        worker?.stop();
        this.trouble = `a worker failed: ${cause}`;
      };
      const timer = setTimeout(() => lose(`it did not start in ${START_LIMIT_MS / 1000} s`), START_LIMIT_MS);
      try {
        worker = startThread(script);
        this.#workers.add(worker);
        worker.onFailure(lose);
        worker.listen(() => {
          clearTimeout(timer);
          worker?.release();
          resolve();
        });
        worker.post(assignment);
      } catch (error) {
        lose(String(error));
      }
    });
  }
}
