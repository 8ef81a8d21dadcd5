import {
  type Backend,
  countSnapshotBytes,
  type Scene,
  Simulation,
  type Snapshot,
  type Work,
  type WorkRunner,
  type WorldSettings,
} from "../../sim/index.ts";
import { sum } from "../../util/statistics.ts";
import { chooseSampleRanges } from "../comparison/index.ts";
import type { Experiment } from "../experiment/index.ts";
import type { LaneTraces } from "./body-trace.ts";

/** Even an exact step assumes that its target moves in a straight line, so a reference steps at least this often. */
const MIN_REFERENCE_STEP_RATE = 120;
/** Keeps a step of exactly 1/120 s from being split in two by rounding. */
const SUBSTEP_EPSILON = 1e-3;

export interface WorldsSnapshot {
  readonly world: Snapshot;
  readonly exact: Snapshot | undefined;
  readonly reference: Snapshot | undefined;
  readonly referenceSince: number;
}

/** A lane's world, and copies of it that are stepped as accurately as possible to the same game time. */
export class LaneWorlds {
  readonly world: Simulation;
  /** The closed-form solution for the sampled bodies, if the scene has one. Errors are measured from it. */
  readonly exact: Simulation | undefined;
  /** An accurate copy of every body, kept only while bodies are coloured by error. No verdict depends on it. */
  readonly reference: Simulation | undefined;
  /** The game time at which `reference` was last copied from `world`. */
  referenceSince = 0;
  /** The paths of the body that the user follows, if there is one. They are not part of a snapshot. */
  traces: LaneTraces | undefined;
  /** `exact` and `reference`, which may be one and the same. */
  readonly #accurateWorlds: readonly Simulation[];

  static async create(
    scene: Scene,
    experiment: Experiment,
    needsReference: boolean,
    runWork?: WorkRunner,
  ): Promise<LaneWorlds> {
    const singleThreaded = { ...experiment, threads: 1 };
    const sampleRanges = chooseSampleRanges(experiment.bodies);
    const exact =
      scene.physics.exact && (await Simulation.create(scene, singleThreaded, runWork, sampleRanges));
    let reference: Simulation | undefined;
    if (needsReference) {
      const exactHasEveryBody = exact?.bodies.activeCount === experiment.bodies;
      reference = exactHasEveryBody ? exact : await Simulation.create(scene, singleThreaded, runWork);
    }
    // The threaded world is created last, so that no threads leak if there is no memory for the others.
    return new LaneWorlds(await Simulation.create(scene, experiment, runWork), exact, reference);
  }

  private constructor(world: Simulation, exact: Simulation | undefined, reference: Simulation | undefined) {
    this.world = world;
    this.exact = exact;
    this.reference = reference;
    this.#accurateWorlds = [...new Set([exact, reference])].filter((each) => each !== undefined);
  }

  get snapshotBytes(): number {
    return sum(this.#allWorlds.map(({ bodies }) => countSnapshotBytes(bodies)));
  }

  configure(scene: Scene, settings: WorldSettings): void {
    const { physics } = scene;
    for (const world of this.#allWorlds) world.switchScene(scene);
    Object.assign(this.world.settings, settings);
    const integrator = (["exact", "rk4"] as const).find((name) => physics.integrators?.includes(name));
    for (const world of this.#accurateWorlds)
      Object.assign(world.settings, settings, integrator && { integrator }, physics.exact?.(settings));
  }

  /** Sets whether each step saves the positions before it. That costs a copy, and only drawing needs it. */
  *setKeepsPrevious(keepsPrevious: boolean): Work {
    if (keepsPrevious && !this.world.keepsPrevious)
      for (const world of this.#allWorlds) yield* world.resetPrevious();
    this.world.keepsPrevious = keepsPrevious;
  }

  /** Takes `count` steps of `dt` seconds. With a `drawnAlpha`, the last step also packs the points for drawing. */
  *step(dt: number, count: number, gameTimePerStep: number, drawnAlpha?: number): Work {
    const { traces } = this;
    // A trace needs the state after each step.
    for (; traces && count > 1; count--) yield* this.step(dt, 1, gameTimePerStep);
    if (count === 0) return;
    traces?.steps.record(this.world, gameTimePerStep);
    yield* this.world.stepGradually(dt, count, gameTimePerStep, 1, drawnAlpha);
    traces?.steps.record(this.world, gameTimePerStep);
    // With no closed form, the reference is only more accurate if its steps are shorter than the lane's.
    const minSubsteps = this.exact ? 1 : 2;
    const substeps = Math.max(
      Math.ceil(gameTimePerStep * MIN_REFERENCE_STEP_RATE - SUBSTEP_EPSILON),
      minSubsteps,
    );
    const substepDt = gameTimePerStep / substeps;
    for (const world of this.#accurateWorlds) {
      yield* world.stepGradually(substepDt, substeps * (count - 1));
      if (this.world.keepsPrevious) world.bodies.savePreviousPositions();
      if (traces && world === this.exact) yield* traces.exact.recordSteps(world, substepDt, substeps);
      else yield* world.stepGradually(substepDt, substeps);
    }
  }

  *restart(): Work {
    for (const world of this.#allWorlds) yield* world.restart();
    this.referenceSince = 0;
  }

  *copyStateFrom(source: Simulation): Work {
    for (const world of this.#allWorlds) if (world !== source) yield* world.copyStateFrom(source);
    this.referenceSince = source.clock.gameTime;
  }

  /** @param recycled An unwanted snapshot, whose memory is reused. */
  *save(recycled?: WorldsSnapshot): Work<WorldsSnapshot> {
    const { world, exact } = this;
    const reference = this.#separateReference;
    return {
      world: yield* world.save(recycled?.world),
      exact: exact && (yield* exact.save(recycled?.exact)),
      reference: reference && (yield* reference.save(recycled?.reference)),
      referenceSince: this.referenceSince,
    };
  }

  /** If the snapshot was saved while there was no reference, the reference starts from the restored world. */
  *restore(snapshot: WorldsSnapshot): Work {
    yield* this.world.restore(snapshot.world);
    if (snapshot.exact && this.exact) yield* this.exact.restore(snapshot.exact);
    this.referenceSince = snapshot.referenceSince;
    const reference = this.#separateReference;
    if (!reference) return;
    if (snapshot.reference) yield* reference.restore(snapshot.reference);
    else {
      yield* reference.copyStateFrom(this.world);
      this.referenceSince = this.world.clock.gameTime;
    }
  }

  /** Forgets the passes of work that was abandoned. */
  clearQueues(): void {
    for (const { bodies } of this.#allWorlds) bodies.queue.clear();
  }

  async useBackend(backend: Backend): Promise<void> {
    for (const { executor } of this.#allWorlds) await executor.use(backend);
  }

  dispose(): void {
    this.world.executor.dispose();
  }

  get #separateReference(): Simulation | undefined {
    return this.reference === this.exact ? undefined : this.reference;
  }

  get #allWorlds(): Simulation[] {
    return [this.world, ...this.#accurateWorlds];
  }
}
