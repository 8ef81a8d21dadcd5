import type { Backend } from "./backend-names.ts";
import { loadBackend } from "./backends.ts";
import type { KernelFunction } from "./kernel.ts";
import type { Memory } from "./memory.ts";
import type { PassRunner } from "./queue.ts";
import type { ThreadPool } from "./threads/pool.ts";
import { explainNoThreads } from "./threads/ports.ts";

/** Owns the backend and the worker threads that run one world's kernels. */
export class Executor implements PassRunner {
  kernels: readonly KernelFunction[] = [];
  pool: ThreadPool | undefined;
  backend: Backend = "js";
  readonly #memory: Memory;
  readonly #requestedThreads: number;
  readonly #benefitsFromThreads: boolean;
  #requestedBackend: Backend = "js";

  /** A world that is too small to benefit from threads starts none. */
  constructor(memory: Memory, threads: number, benefitsFromThreads: boolean) {
    this.#memory = memory;
    this.#requestedThreads = threads;
    this.#benefitsFromThreads = benefitsFromThreads;
  }

  get threads(): number {
    return this.pool?.threads ?? 1;
  }

  /** One sentence for each fallback, to a slower backend or to fewer threads, with its cause. */
  get notices(): string[] {
    const notices: string[] = [];
    if (this.backend !== this.#requestedBackend) {
      const feature = this.backend === "wasm" ? "WebAssembly SIMD" : "WebAssembly";
      notices.push(`${feature} is not available here, so the slower ${this.backend} backend is in use.`);
    }
    const cause = this.#requestedThreads > 1 ? (explainNoThreads() ?? this.pool?.failure) : undefined;
    if (cause)
      notices.push(`Running on ${this.threads} of ${this.#requestedThreads} threads, because ${cause}.`);
    return notices;
  }

  /**
   * Switches backend and restarts the workers. The state is kept, since every backend works on the same memory.
   * `beforeThreads` is called once the kernels can run, and before any worker starts.
   */
  async use(backend: Backend, beforeThreads?: () => void | Promise<void>): Promise<void> {
    const { name, module, kernels } = await loadBackend(backend, this.#memory);
    this.#requestedBackend = backend;
    this.backend = name;
    this.kernels = kernels;
    this.dispose();
    await beforeThreads?.();
    const { wasm } = this.#memory;
    if (this.#requestedThreads === 1 || !this.#benefitsFromThreads || explainNoThreads() || !wasm) return;
    const { ThreadPool } = await import("./threads/pool.ts");
    this.pool = await ThreadPool.start(wasm, module, this.#requestedThreads);
  }

  /** Stops the workers. The world can still step on the main thread. */
  dispose(): void {
    this.pool?.dispose();
    this.pool = undefined;
  }
}
