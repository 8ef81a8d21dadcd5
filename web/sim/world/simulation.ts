import {
  type Backend,
  countBodiesForThreads,
  Executor,
  explainNoThreads,
  type Layout,
  Memory,
  type Range,
} from "../runtime/index.ts";
import { Bodies, withPositions } from "./bodies.ts";
import { type Framing, PointPacker, type Points, pointMemory } from "./points.ts";
import type { Dynamics, Scene, WorldSettings, WorldState } from "./scene.ts";
import { copyState, loadSnapshot, type Snapshot, takeSnapshot } from "./snapshot.ts";
import { COUNTERS, Stepper } from "./stepper.ts";

export interface SimulationOptions extends Omit<WorldSettings, "input"> {
  readonly bodies: number;
  readonly seed: number;
  readonly backend: Backend;
  readonly threads: number;
}

/** A world, for those who only draw it or report on it. */
export interface WorldView extends WorldState {
  readonly scene: Scene;
  /** Rises whenever the bodies change. */
  readonly revision: number;
  readonly hasPrevious: boolean;
  readonly clock: Pick<Stepper, "time" | "inputTime" | "steps" | "periods">;
  readonly bodies: Pick<Bodies, "ranges" | "activeCount" | "hash">;
  readonly executor: Readonly<Pick<Executor, "backend" | "threads" | "notices">>;
  /** The bodies as points, `alpha` of the way through the last step. */
  points(framing: Framing, alpha: number): Points;
}

function layoutOf({ physics }: Scene, count: number): Layout {
  return withPositions({ ...physics.memory(count), counters: COUNTERS, ...pointMemory(count) });
}

/** A scene's bodies on a backend. `World` is its public face. */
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
  /** Whether the last of a run of steps keeps the positions before it. Only drawing needs them. */
  keepsPrevious = false;
  /** The previous positions are truly those before the last step. */
  hasPrevious = false;
  revision = 0;
  readonly #memory: Memory;
  #peeked: Snapshot | undefined;
  #packer!: PointPacker;
  #lastDt = 0;

  /** With `only`, just those bodies exist: the rest of the memory is never touched. */
  static async create(
    scene: Scene,
    options: SimulationOptions,
    only?: readonly Range[],
  ): Promise<Simulation> {
    const world = new Simulation(scene, options);
    world.bodies.queue.activeRanges = only;
    await world.executor.use(options.backend, () => world.restart());
    return world;
  }

  private constructor(
    scene: Scene,
    { bodies: count, seed, threads, smoothing, integrator, params }: SimulationOptions,
  ) {
    const { physics } = scene;
    const memory = new Memory(
      layoutOf(scene, count),
      count,
      threads > 1 && !explainNoThreads(),
      physics.spareColumns,
    );
    this.#memory = memory;
    this.count = count;
    this.seed = seed;
    this.settings = { smoothing, integrator, params, input: [] };
    this.executor = new Executor(
      memory,
      threads,
      count >= (physics.minBodiesForThreads ?? countBodiesForThreads()),
    );
    this.setUp(scene);
  }

  /** Goes on as another version of its scene, with the bodies where they are. */
  switchScene(scene: Scene): void {
    if (scene !== this.scene) this.setUp(scene);
  }

  /** Makes afresh all that follows from the scene and from the params that shape its start. */
  setUp(scene: Scene): void {
    const layout = layoutOf(scene, this.count);
    const only = this.bodies?.queue.activeRanges;
    this.#memory.redeclare(layout);
    this.scene = scene;
    this.arrays = this.#memory.arrays as WorldState["arrays"];
    this.bodies = new Bodies(this.count, layout, this.#memory, this.executor);
    this.bodies.queue.activeRanges = only;
    this.dynamics = scene.physics.create(this, this.bodies);
    this.clock = new Stepper(scene.physics, this, this.bodies, this.dynamics);
    this.#packer = new PointPacker(this.arrays, this.bodies.queue);
    this.revision++;
  }

  restart(): void {
    for (const array of this.bodies.extras) array.fill(0);
    this.dynamics.start();
    this.resetPrevious();
  }

  /**
   * Takes `count` steps. Each covers `inputDt` of the recorded input, and is a `fraction` of an update.
   * If they are to be drawn next, at `drawnAt`, the points are packed as last time in the same trip through memory.
   */
  step(dt: number, count = 1, inputDt = dt, fraction = 1, drawnAt?: number): void {
    if (dt === 0) return;
    for (let left = count; left > 0; left--) {
      if (left === 1 && this.keepsPrevious) this.bodies.savePreviousPositions();
      this.clock.queueStep(dt, inputDt, fraction);
    }
    this.hasPrevious = this.keepsPrevious;
    this.#lastDt = dt;
    this.revision++;
    const { framing } = this.#packer;
    if (framing && drawnAt !== undefined) this.#packer.add(framing, drawnAt, dt, this.revision);
    this.bodies.queue.run();
  }

  points(framing: Framing, alpha: number): Points {
    if (!this.#packer.holds(framing, alpha, this.revision)) {
      this.#packer.add(framing, alpha, this.#lastDt, this.revision);
      this.bodies.queue.run();
    }
    return this.#packer;
  }

  save(reuse?: Snapshot): Snapshot {
    return { ...takeSnapshot(this.bodies, reuse), scene: this.scene };
  }

  restore(snapshot: Snapshot): void {
    this.switchScene(snapshot.scene);
    this.#load(snapshot);
    this.resetPrevious();
  }

  /** Takes over the state of another world of the same scene, count and seed. */
  copyStateFrom(other: Simulation): void {
    this.switchScene(other.scene);
    copyState(other.bodies, this.bodies);
    this.arrive();
  }

  /** Catches up with a state that was put into its arrays from outside. */
  arrive(): void {
    this.dynamics.restored?.(this.clock.periods);
    this.resetPrevious();
  }

  /** Lets `look` see some of the bodies after one more step, and leaves the world as it was. */
  peek(dt: number, inputDt: number, fraction: number, ranges: readonly Range[], look: () => void): void {
    const { queue } = this.bodies;
    const { activeRanges: only } = queue;
    const { keepsPrevious, hasPrevious, revision } = this;
    const lastDt = this.#lastDt;
    this.keepsPrevious = false;
    if (!this.scene.physics.coupled) queue.activeRanges = ranges;
    this.#peeked = this.save(this.#peeked);
    this.step(dt, 1, inputDt, fraction);
    look();
    this.#load(this.#peeked);
    queue.activeRanges = only;
    this.#lastDt = lastDt;
    Object.assign(this, { keepsPrevious, hasPrevious, revision });
  }

  /** Makes the previous positions the present ones, so that nothing is drawn between the two. */
  resetPrevious(): void {
    this.bodies.savePreviousPositions();
    this.bodies.queue.run();
    this.hasPrevious = false;
    this.revision++;
  }

  #load(snapshot: Snapshot): void {
    const before = this.clock.periods;
    loadSnapshot(this.bodies, snapshot);
    if (this.clock.periods !== before) this.dynamics.restored?.(this.clock.periods);
    this.bodies.queue.run();
  }
}
