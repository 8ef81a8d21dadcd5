import {
  type Backend,
  countBodiesForThreads,
  Executor,
  explainNoThreads,
  finish,
  type Layout,
  Memory,
  type Range,
  type Work,
  type WorkRunner,
} from "../runtime/index.ts";
import { addBodyArrays, Bodies } from "./bodies.ts";
import type { Dynamics, WorldState } from "./physics.ts";
import { type Framing, getPointLayout, PointPacker, type Points } from "./points.ts";
import type { Scene } from "./scene.ts";
import type { WorldSettings } from "./settings.ts";
import { copyState, loadSnapshot, type Snapshot, takeSnapshot } from "./snapshot.ts";
import { COUNTERS, Stepper } from "./stepper.ts";

export interface SimulationOptions extends Omit<WorldSettings, "input"> {
  readonly bodies: number;
  readonly seed: number;
  readonly backend: Backend;
  readonly threads: number;
}

/** The read-only part of a `Simulation`, for code that draws it or reports on it. */
export interface WorldView extends WorldState {
  readonly scene: Scene;
  /** Incremented whenever the bodies change. */
  readonly revision: number;
  /** Whether `previousX` and `previousY` hold the positions from before the last step. */
  readonly hasPrevious: boolean;
  readonly clock: Pick<Stepper, "time" | "gameTime" | "inputTime" | "steps" | "periods">;
  readonly bodies: Pick<Bodies, "ranges" | "activeCount" | "hash" | "hashGradually">;
  readonly executor: Readonly<Pick<Executor, "backend" | "threads" | "notices">>;
  /** Packs the bodies for drawing, interpolated `alpha` of the way through the last step. */
  points(framing: Framing, alpha: number): Points;
}

/** Work can be paused only between blocks of bodies, and each block goes through every queued step, so few are queued at once. */
const STEPS_BETWEEN_PAUSES = 4;

function buildLayout({ physics }: Scene, count: number): Layout {
  return addBodyArrays({ ...physics.memory(count), counters: COUNTERS, ...getPointLayout(count) });
}

/** One world: a scene's bodies, running on a backend. `createWorld` wraps it in the public `World` API. */
export class Simulation implements WorldView {
  scene!: Scene;
  readonly count: number;
  readonly seed: number;
  readonly settings: WorldSettings;
  readonly executor: Executor;
  arrays!: WorldState["arrays"];
  bodies!: Bodies;
  dynamics!: Dynamics;
  clock!: Stepper;
  /** Whether `step` saves the positions from before its last step. Only drawing needs them. */
  keepsPrevious = false;
  hasPrevious = false;
  revision = 0;
  readonly #memory: Memory;
  #peekSnapshot: Snapshot | undefined;
  #packer!: PointPacker;
  #lastDt = 0;

  /** With `activeRanges`, only those bodies are simulated, and the others' memory is never touched. */
  static async create(
    scene: Scene,
    options: SimulationOptions,
    runWork: WorkRunner = finish,
    activeRanges?: readonly Range[],
  ): Promise<Simulation> {
    const world = new Simulation(scene, options);
    world.bodies.queue.activeRanges = activeRanges;
    await world.executor.use(options.backend, () => runWork(world.restart()));
    return world;
  }

  private constructor(scene: Scene, options: SimulationOptions) {
    const { bodies: count, seed, threads, smoothing, integrator, params } = options;
    const { spareColumns, minBodiesForThreads = countBodiesForThreads() } = scene.physics;
    const isShared = threads > 1 && !explainNoThreads();
    this.#memory = new Memory(buildLayout(scene, count), count, isShared, spareColumns);
    this.count = count;
    this.seed = seed;
    this.settings = { smoothing, integrator, params, input: [] };
    this.executor = new Executor(this.#memory, threads, count >= minBodiesForThreads);
    this.bindScene(scene);
  }

  /** Switches to an edited version of the scene, and keeps the bodies where they are. */
  switchScene(scene: Scene): void {
    if (scene !== this.scene) this.bindScene(scene);
  }

  /** Rebuilds everything that is derived from the scene, or from the params that affect its initial conditions. */
  bindScene(scene: Scene): void {
    const layout = buildLayout(scene, this.count);
    const activeRanges = this.bodies?.queue.activeRanges;
    this.#memory.changeLayout(layout);
    this.scene = scene;
    this.arrays = this.#memory.arrays as WorldState["arrays"];
    this.bodies = new Bodies(this.count, layout, this.#memory, this.executor);
    this.bodies.queue.activeRanges = activeRanges;
    this.dynamics = scene.physics.create(this, this.bodies);
    this.clock = new Stepper(scene.physics, this, this.bodies, this.dynamics);
    this.#packer = new PointPacker(this.arrays, this.bodies.queue);
    this.revision++;
  }

  *restart(): Work {
    for (const array of this.bodies.savedGlobals) array.fill(0);
    yield* this.dynamics.start();
    yield* this.resetPrevious();
  }

  /**
   * Takes `count` steps of `dt` seconds. Each consumes `inputDt` of the recorded input, and counts as `fraction` of
   * an update. If the result is about to be drawn, pass the alpha that it will be drawn at: the points are then
   * packed with the last framing while the bodies are still in the cache.
   */
  step(dt: number, count = 1, inputDt = dt, fraction = 1, drawAlpha?: number): void {
    if (dt === 0) return;
    this.clock.setStep(dt, inputDt, fraction);
    for (let remaining = count; remaining > 0; remaining--) {
      if (remaining === 1 && this.keepsPrevious) this.bodies.savePreviousPositions();
      this.clock.queueStep();
    }
    this.#queueLastPasses(dt, drawAlpha);
    this.bodies.queue.run();
    this.revision++;
  }

  /** The same as `step`, as work that can be paused. */
  *stepGradually(dt: number, count = 1, inputDt = dt, fraction = 1, drawAlpha?: number): Work {
    if (dt === 0) return;
    this.clock.setStep(dt, inputDt, fraction);
    for (let remaining = count; remaining > 0; remaining--) {
      if (remaining < count && remaining % STEPS_BETWEEN_PAUSES === 0) yield this.bodies.queue;
      if (remaining === 1 && this.keepsPrevious) this.bodies.savePreviousPositions();
      yield* this.clock.queueStepGradually();
    }
    this.#queueLastPasses(dt, drawAlpha);
    yield this.bodies.queue;
    this.revision++;
  }

  points(framing: Framing, alpha: number): Points {
    this.#packer.update(framing, alpha, this.#lastDt, this.revision);
    return this.#packer;
  }

  *save(reuse?: Snapshot): Work<Snapshot> {
    return { ...(yield* takeSnapshot(this.bodies, reuse)), scene: this.scene };
  }

  *restore(snapshot: Snapshot): Work {
    this.switchScene(snapshot.scene);
    yield* loadSnapshot(this.bodies, snapshot);
    yield* this.rebuildDerivedState();
  }

  /** The other world must have the same scene, body count and seed. */
  *copyStateFrom(other: Simulation): Work {
    this.switchScene(other.scene);
    yield* copyState(other.bodies, this.bodies);
    yield* this.rebuildDerivedState();
  }

  /** Call this after writing a whole state straight into the saved arrays. */
  *rebuildDerivedState(): Work {
    this.dynamics.restored?.(this.clock.periods);
    yield* this.resetPrevious();
  }

  /** Takes a trial step, runs `read`, and then undoes the step. Only the bodies in `ranges` are sure to have moved. */
  *peek(dt: number, inputDt: number, fraction: number, ranges: readonly Range[], read: Work): Work {
    const { queue } = this.bodies;
    const { activeRanges } = queue;
    const { keepsPrevious, hasPrevious, revision } = this;
    const { periods } = this.clock;
    const lastDt = this.#lastDt;
    this.keepsPrevious = false;
    if (!this.scene.physics.coupled) queue.activeRanges = ranges;
    try {
      this.#peekSnapshot = yield* this.save(this.#peekSnapshot);
      yield* this.stepGradually(dt, 1, inputDt, fraction);
      yield* read;
      const hasEndedPeriod = this.clock.periods !== periods;
      yield* loadSnapshot(this.bodies, this.#peekSnapshot);
      if (hasEndedPeriod) this.dynamics.restored?.(periods);
      yield queue;
    } finally {
      this.dynamics.moved?.();
      queue.activeRanges = activeRanges;
      this.#lastDt = lastDt;
      Object.assign(this, { keepsPrevious, hasPrevious, revision });
    }
  }

  /** Sets the previous positions to the current ones, so that a jump in the state is not interpolated. */
  *resetPrevious(): Work {
    this.dynamics.moved?.();
    this.bodies.savePreviousPositions();
    yield this.bodies.queue;
    this.hasPrevious = false;
    this.revision++;
  }

  #queueLastPasses(dt: number, drawAlpha: number | undefined): void {
    this.hasPrevious = this.keepsPrevious;
    this.#lastDt = dt;
    if (drawAlpha !== undefined) this.#packer.queueWithStep(drawAlpha, dt, this.revision + 1);
  }
}
