import { Arena } from "./arena.ts";
import { type LoadedBackend, loadBackend } from "./backends.ts";
import { Bodies } from "./bodies.ts";
import type { Backend, WorldOptions } from "./options.ts";
import { applyPointer } from "./pointer-force.ts";
import type { Pool } from "./pool.ts";
import { whyNoSharing } from "./ports.ts";
import { type Range, THREADED_FROM } from "./queue.ts";
import type { Behaviour, Scene, Settings, Span } from "./scene.ts";
import { SCENES } from "./scenes/index.ts";

/** Times this close are one time: sums of different steps reach the same moment with different rounding. */
export const SAME_TIME = 1e-7;

/** Often enough that a decaying value is caught on its way down, seldom enough to cost nothing. */
const STEPS_BETWEEN_FLUSHES = 64;

enum Kept {
  Time,
  InputTime,
  Steps,
  Beats,
  Scene,
  Count = 8,
}

/** Enough to put a world back as it was. */
export interface Snapshot {
  readonly kept: Float64Array;
  readonly columns: Float32Array;
}

/** A scene's bodies on a backend. `World` is its public face; the lab and the page use it directly. */
export class Simulation {
  readonly scene: Scene;
  readonly bodies: Bodies;
  readonly settings: Settings;
  readonly behaviour: Behaviour;
  /** Whether the last of a run of steps keeps the positions before it. Only drawing needs them. */
  keepsPrevious = false;
  /** Rises whenever the bodies change. */
  revision = 0;
  #backend: LoadedBackend;
  #wantedBackend: Backend;
  #pool: Pool | undefined;
  readonly #wantedThreads: number;
  #peeked: Snapshot | undefined;
  readonly #reach: number;
  readonly #kept = new Float64Array(Kept.Count);
  readonly #span: Span = { time: 0, dt: 0, whole: 0, left: 0, share: 0, inputFrom: 0, inputTo: 0 };

  /** With `only`, just those bodies exist: the rest of the memory is never touched. */
  static async create(options: Required<WorldOptions>, only?: readonly Range[]): Promise<Simulation> {
    const scene = SCENES[options.scene];
    const columns = new Array<number>(Bodies.columnCount(!scene.smoothed)).fill(options.bodies);
    const arena = new Arena(
      [...columns, ...scene.memory(options.bodies)],
      options.threads > 1 && !whyNoSharing(),
    );
    const simulation = new Simulation(options, arena, await loadBackend(options.backend, arena), only);
    await simulation.#startPool();
    return simulation;
  }

  private constructor(
    options: Required<WorldOptions>,
    arena: Arena,
    backend: LoadedBackend,
    only?: readonly Range[],
  ) {
    const { smoothing, integrator, params, seed } = options;
    this.scene = SCENES[options.scene];
    this.settings = { smoothing, integrator, params, input: [] };
    this.bodies = new Bodies(arena, options.bodies, !this.scene.smoothed);
    this.bodies.queue.kernels = backend.kernels;
    this.bodies.queue.only = only;
    this.#backend = backend;
    this.#wantedBackend = options.backend;
    this.#wantedThreads = options.threads;
    const view = this.scene.view(options.bodies);
    this.#reach = Math.max((view.top - view.bottom) / 4, (view.right - view.left) / 8);
    const kept = this.#kept.subarray(Kept.Scene);
    this.behaviour = this.scene.create({ bodies: this.bodies, seed, settings: this.settings, kept });
    this.restart();
  }

  get time(): number {
    return this.#kept[Kept.Time];
  }

  get steps(): number {
    return this.#kept[Kept.Steps];
  }

  /** How many of the scene's scripted events have happened. */
  get beats(): number {
    return this.#kept[Kept.Beats];
  }

  /** How far into the recorded input the world is. It follows `time` unless a lane says otherwise. */
  get inputTime(): number {
    return this.#kept[Kept.InputTime];
  }

  get backend(): Backend {
    return this.#backend.name;
  }

  /** Where the world runs in a lesser way than was asked for, and why. */
  get notices(): string[] {
    const missing = this.backend === "wasm" ? "WebAssembly SIMD" : "WebAssembly";
    const short = this.#wantedThreads > 1 ? (whyNoSharing() ?? this.#pool?.trouble) : undefined;
    return [
      this.backend !== this.#wantedBackend &&
        `This engine cannot run ${missing}, so the ${this.backend} backend is in use.`,
      short && `Running on ${this.threads} of ${this.#wantedThreads} threads, because ${short}.`,
    ].filter((notice) => typeof notice === "string");
  }

  get threads(): number {
    return this.#pool?.threads ?? 1;
  }

  /** The bodies stay where they are: every backend works on the same memory. */
  async setBackend(backend: Backend): Promise<void> {
    this.#backend = await loadBackend(backend, this.bodies.arena);
    this.#wantedBackend = backend;
    this.bodies.queue.kernels = this.#backend.kernels;
    await this.#startPool();
  }

  restart(): void {
    this.#kept.fill(0);
    this.behaviour.start();
    this.forgetPrevious();
  }

  /**
   * Takes `count` steps. Each covers `inputDt` of the recorded input and is the fraction `share` of
   * an update.
   */
  step(dt: number, count = 1, inputDt = dt, share = 1): void {
    if (dt === 0) return;
    const { bodies, behaviour } = this;
    const kept = this.#kept;
    const span = this.#span;
    const period = this.scene.period ?? Infinity;
    for (let left = count; left > 0; left--) {
      if (left === 1 && this.keepsPrevious) bodies.keepPositions();

      // A scripted event inside the step happens at its own time, not at the step's edge.
      for (let remaining = dt; remaining > 0; remaining -= span.dt) {
        const untilBeat = (kept[Kept.Beats] + 1) * period - kept[Kept.Time];
        span.time = kept[Kept.Time];
        span.dt = untilBeat < remaining - SAME_TIME ? untilBeat : remaining;
        span.whole = dt;
        span.left = remaining - span.dt;
        span.share = (share * span.dt) / dt;
        span.inputFrom = kept[Kept.InputTime];
        span.inputTo = span.inputFrom + (inputDt * span.dt) / dt;
        if (this.settings.input.length > 0 && !this.scene.smoothed) {
          applyPointer(bodies, this.settings.input, span, this.#reach);
        }
        behaviour.advance(span);
        kept[Kept.Time] += span.dt;
        kept[Kept.InputTime] = span.inputTo;
        if (untilBeat <= span.dt + SAME_TIME) behaviour.beat?.(++kept[Kept.Beats]);
      }
      if (++kept[Kept.Steps] % STEPS_BETWEEN_FLUSHES === 0) bodies.flushTinyValues();
    }
    bodies.queue.run();
    this.revision++;
  }

  /** Saves the bodies being worked on, into `reuse` if that is given. */
  save(reuse?: Snapshot): Snapshot {
    const { floats, state, activeCount } = this.bodies;
    const length = state.length * activeCount;
    const snapshot =
      reuse?.columns.length === length
        ? reuse
        : { kept: new Float64Array(Kept.Count), columns: new Float32Array(length) };
    snapshot.kept.set(this.#kept);
    this.#eachStretch((word, at, count) => snapshot.columns.set(floats.subarray(word, word + count), at));
    return snapshot;
  }

  restore(snapshot: Snapshot): void {
    this.#load(snapshot);
    this.forgetPrevious();
  }

  #load(snapshot: Snapshot): void {
    const beatsBefore = this.#kept[Kept.Beats];
    const { floats, queue } = this.bodies;
    this.#kept.set(snapshot.kept);
    this.#eachStretch((word, at, count) => floats.set(snapshot.columns.subarray(at, at + count), word));
    if (this.#kept[Kept.Beats] !== beatsBefore) this.behaviour.restored?.(this.#kept[Kept.Beats]);
    queue.run();
  }

  /** Takes over the state of another world of the same scene, count and seed. */
  adopt(other: Simulation): void {
    const source = other.bodies.floats;
    this.#kept.set(other.#kept);
    this.#eachStretch((word, _at, count) =>
      this.bodies.floats.set(source.subarray(word, word + count), word),
    );
    this.behaviour.restored?.(this.#kept[Kept.Beats]);
    this.forgetPrevious();
  }

  /** Lets `look` see some of the bodies after one more step, and leaves the world as it was. */
  peek(dt: number, inputDt: number, share: number, ranges: readonly Range[], look: () => void): void {
    const { queue } = this.bodies;
    const { only } = queue;
    const { keepsPrevious } = this;
    this.keepsPrevious = false;
    if (!this.scene.coupled) queue.only = ranges;
    this.#peeked = this.save(this.#peeked);
    this.step(dt, 1, inputDt, share);
    look();
    this.#load(this.#peeked);
    queue.only = only;
    this.keepsPrevious = keepsPrevious;
  }

  dispose(): void {
    this.#stopPool();
  }

  #stopPool(): void {
    this.#pool?.dispose();
    this.#pool = this.bodies.queue.sharer = undefined;
  }

  /** A world too small to gain from threads starts none. */
  async #startPool(): Promise<void> {
    this.#stopPool();
    const { arena, count, queue } = this.bodies;
    if (
      this.#wantedThreads === 1 ||
      whyNoSharing() ||
      !arena.memory ||
      count < (this.scene.threadedFrom ?? THREADED_FROM)
    )
      return;
    const { Pool } = await import("./pool.ts");
    this.#pool = queue.sharer = await Pool.start(arena.memory, this.#backend.module, this.#wantedThreads);
  }

  /** Makes the previous positions the present ones, so that nothing is drawn between the two. */
  forgetPrevious(): void {
    this.bodies.keepPositions();
    this.bodies.queue.run();
    this.revision++;
  }

  #eachStretch(visit: (word: number, at: number, count: number) => void): void {
    let at = 0;
    for (const column of this.bodies.state) {
      for (const [from, to] of this.bodies.ranges) {
        visit(column + from, at, to - from);
        at += to - from;
      }
    }
  }
}
