import type { Backend } from "./backend-names.ts";
import { loadBackend } from "./backends.ts";
import type { Routine } from "./kernel.ts";
import type { Memory } from "./memory.ts";
import type { Runner } from "./queue.ts";
import type { Pool } from "./threads/pool.ts";
import { explainNoThreads } from "./threads/ports.ts";

/** The backend and the threads that work on one memory. */
export class Executor implements Runner {
  routines: readonly Routine[] = [];
  pool: Pool | undefined;
  backend: Backend = "js";
  readonly #memory: Memory;
  readonly #wantedThreads: number;
  readonly #gainsFromThreads: boolean;
  #wantedBackend: Backend = "js";

  /** A world too small to gain from threads starts none. */
  constructor(memory: Memory, threads: number, gainsFromThreads: boolean) {
    this.#memory = memory;
    this.#wantedThreads = threads;
    this.#gainsFromThreads = gainsFromThreads;
  }

  get threads(): number {
    return this.pool?.threads ?? 1;
  }

  /** Where it runs in a lesser way than was asked for, and why. */
  get notices(): string[] {
    const missing = this.backend === "wasm" ? "WebAssembly SIMD" : "WebAssembly";
    const short = this.#wantedThreads > 1 ? (explainNoThreads() ?? this.pool?.trouble) : undefined;
    return [
      this.backend !== this.#wantedBackend &&
        `This engine cannot run ${missing}, so the ${this.backend} backend is in use.`,
      short && `Running on ${this.threads} of ${this.#wantedThreads} threads, because ${short}.`,
    ].filter((notice) => typeof notice === "string");
  }

  /** The bodies stay where they are: every backend works on the same memory. */
  async use(backend: Backend, beforeThreads?: () => void): Promise<void> {
    const { name, module, routines } = await loadBackend(backend, this.#memory);
    this.#wantedBackend = backend;
    this.backend = name;
    this.routines = routines;
    this.dispose();
    beforeThreads?.();
    const { wasm } = this.#memory;
    if (this.#wantedThreads === 1 || !this.#gainsFromThreads || explainNoThreads() || !wasm) return;
    const { Pool } = await import("./threads/pool.ts");
    this.pool = await Pool.start(wasm, module, this.#wantedThreads);
  }

  dispose(): void {
    this.pool?.dispose();
    this.pool = undefined;
  }
}
