import {
  type Backend,
  countSnapshotBytes,
  type Scene,
  Simulation,
  type Snapshot,
  type WorldSettings,
} from "../../sim/index.ts";
import { chooseSampleRanges } from "../comparison/index.ts";
import type { Experiment } from "../experiment/index.ts";

/** A reference's steps are no longer than this, because a target may move in a curve. */
const REFERENCE_RATE = 120;

export interface WorldsSnapshot {
  readonly states: readonly (Snapshot | undefined)[];
  readonly wholeSince: number;
}

/** A lane's world, and the same bodies stepped as rightly as can be to the same game time. */
export class LaneWorlds {
  readonly world: Simulation;
  /** The closed form for the sampled bodies, where the scene has one. Errors are measured from it. */
  readonly exact: Simulation | undefined;
  /** A reference for every body. It only colours the picture, so no verdict rests on it. */
  readonly reference: Simulation | undefined;
  /** The game time at which `whole` last stood where the world did. */
  referenceSince = 0;
  readonly #references: readonly Simulation[];

  static async create(scene: Scene, experiment: Experiment, coloursByError: boolean): Promise<LaneWorlds> {
    const alone = { ...experiment, threads: 1 };
    const exact =
      scene.physics.exact && (await Simulation.create(scene, alone, chooseSampleRanges(experiment.bodies)));
    const coversAll = exact?.bodies.activeCount === experiment.bodies;
    const whole = coloursByError ? (coversAll ? exact : await Simulation.create(scene, alone)) : undefined;
    // Last, so that no threads are left behind when another finds no memory.
    return new LaneWorlds(await Simulation.create(scene, experiment), exact, whole);
  }

  private constructor(world: Simulation, exact: Simulation | undefined, whole: Simulation | undefined) {
    this.world = world;
    this.exact = exact;
    this.reference = whole;
    this.#references = [...new Set([exact, whole])].filter((each) => each !== undefined);
  }

  get snapshotBytes(): number {
    return this.#all.reduce((sum, { bodies }) => sum + countSnapshotBytes(bodies), 0);
  }

  configure(scene: Scene, settings: WorldSettings): void {
    const { physics } = scene;
    for (const each of this.#all) each.switchScene(scene);
    const best = (["exact", "rk4"] as const).find((name) => physics.integrators?.includes(name));
    Object.assign(this.world.settings, settings);
    for (const reference of this.#references)
      Object.assign(reference.settings, settings, best && { integrator: best }, physics.exact?.(settings));
  }

  /** Sets whether steps keep the positions before them, which costs a copy and only drawing needs. */
  keepPrevious(wanted: boolean): void {
    if (wanted && !this.world.keepsPrevious) for (const each of this.#all) each.resetPrevious();
    this.world.keepsPrevious = wanted;
  }

  /** Takes `count` steps of `dt`, each of which covers `span` of game time. See `Simulation.step` for `drawnAt`. */
  step(dt: number, count: number, span: number, drawnAt?: number): void {
    const { world } = this;
    if (count === 0) return;
    world.step(dt, count, span, 1, drawnAt);
    // With no closed form, the best reference at hand is the same run in half-size steps.
    const pieces = Math.max(Math.ceil(span * REFERENCE_RATE - 1e-3), this.exact ? 1 : 2);
    for (const reference of this.#references) {
      reference.step(span / pieces, pieces * (count - 1));
      if (world.keepsPrevious) reference.bodies.savePreviousPositions();
      reference.step(span / pieces, pieces);
    }
  }

  restart(): void {
    for (const each of this.#all) each.restart();
    this.referenceSince = 0;
  }

  /** Puts every body where it is in one world. */
  adopt(source: Simulation): void {
    for (const each of this.#all) if (each !== source) each.copyStateFrom(source);
    this.referenceSince = source.clock.gameTime;
  }

  save(reuse?: WorldsSnapshot): WorldsSnapshot {
    const { world, exact, reference: whole, referenceSince: wholeSince } = this;
    const worlds = [world, exact, whole === exact ? undefined : whole];
    return { states: worlds.map((each, index) => each?.save(reuse?.states[index])), wholeSince };
  }

  /** The snapshot may be of other worlds. If it has no whole reference, that starts from the world. */
  restore({ states: [world, exact, whole], wholeSince }: WorldsSnapshot): void {
    if (world) this.world.restore(world);
    if (exact) this.exact?.restore(exact);
    this.referenceSince = wholeSince;
    if (!this.reference || this.reference === this.exact) return;
    if (whole) this.reference.restore(whole);
    else {
      this.reference.copyStateFrom(this.world);
      this.referenceSince = this.world.clock.gameTime;
    }
  }

  async useBackend(backend: Backend): Promise<void> {
    for (const { executor } of this.#all) await executor.use(backend);
  }

  dispose(): void {
    this.world.executor.dispose();
  }

  get #all(): Simulation[] {
    return [this.world, ...this.#references];
  }
}
