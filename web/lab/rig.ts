import type { Scene } from "../sim/scene.ts";
import { SCENES } from "../sim/scenes/index.ts";
import { Simulation } from "../sim/simulation.ts";
import { Comparison } from "./comparison.ts";
import { CapturedDisplay, type Display, ScreenDisplay, type ScreenLog, SimulatedDisplay } from "./display.ts";
import { parseDisplay, SCREEN } from "./display-spec.ts";
import { type Experiment, strategyOf, worldOptionsOf } from "./experiment.ts";
import { Lane, type Worlds } from "./lane.ts";
import { sampledRanges } from "./sample.ts";

export interface RigOptions {
  /** Game seconds between checkpoints. */
  interval: number;
  /** What the charts' traces keep. */
  keeps: "latest" | "all";
  /** The real screen, where there is one. */
  screen?: ScreenLog;
}

async function newWorlds(experiment: Experiment, options: RigOptions): Promise<Worlds[]> {
  // Colouring by error needs a shadow for every body; otherwise the sampled ones will do.
  const whole = experiment.view.colour === "error" && options.screen !== undefined;
  const only = whole ? undefined : sampledRanges(experiment.bodies);
  const made: Simulation[] = [];
  const worlds: Worlds[] = [];
  try {
    for (const spec of experiment.displays) {
      const worldOptions = worldOptionsOf(experiment, spec);
      const world = await Simulation.create(worldOptions);
      made.push(world);
      const shadow =
        whole || world.scene.exact
          ? await Simulation.create({ ...worldOptions, threads: 1 }, only)
          : undefined;
      worlds.push({ world, shadow });
    }
  } catch (error) {
    for (const world of made) world.dispose();
    throw error;
  }
  return worlds;
}

/** The lanes of one experiment and their comparison. The page and `stress` each drive one in their own way. */
export class Rig {
  readonly scene: Scene;
  experiment: Experiment;
  comparison: Comparison;
  lanes: Lane[] = [];
  readonly #options: RigOptions;
  #worlds: readonly Worlds[];

  static async create(experiment: Experiment, options: RigOptions): Promise<Rig> {
    return new Rig(experiment, options, await newWorlds(experiment, options));
  }

  private constructor(experiment: Experiment, options: RigOptions, worlds: readonly Worlds[]) {
    this.scene = SCENES[experiment.scene];
    this.experiment = experiment;
    this.#options = options;
    this.#worlds = worlds;
    this.comparison = this.#newComparison();
    this.begin(0);
  }

  /** Gives every lane a new clock and display from a wall time, and compares them from there. */
  begin(originMs: number): void {
    this.comparison = this.#newComparison();
    this.lanes = this.#worlds.map(
      ({ world, shadow }, index) =>
        new Lane(
          index,
          world,
          shadow,
          this.newDisplay(index, originMs),
          this.comparison,
          originMs,
          this.#options.keeps,
        ),
    );
    this.configure(this.experiment);
  }

  /** Compares from here on, with the clocks and displays that the lanes have. */
  compareAnew(): void {
    this.comparison = this.#newComparison();
    for (const lane of this.lanes) lane.compareIn(this.comparison);
  }

  /** Applies the settings that can change while the worlds run. */
  configure(experiment: Experiment): void {
    this.experiment = experiment;
    for (const lane of this.lanes) {
      const { world, shadow } = lane;
      const strategy = strategyOf(experiment, experiment.displays[lane.index]);
      const { smoothing, integrator } = strategy;
      lane.configure(strategy, experiment.timeScale);
      Object.assign(world.settings, {
        smoothing,
        integrator,
        params: experiment.params,
        input: experiment.input,
      });
      const best =
        (["exact", "rk4"] as const).find((name) => this.scene.integrators.includes(name)) ?? integrator;
      if (shadow)
        Object.assign(
          shadow.settings,
          world.settings,
          { integrator: best },
          this.scene.exact?.(world.settings),
        );
    }
  }

  /** Moves the lanes into new memory, for other threads or another colouring. Each goes on as it was. */
  async rehouse(experiment: Experiment): Promise<void> {
    const worlds = await newWorlds(experiment, this.#options);
    for (const lane of this.lanes) lane.moveInto(worlds[lane.index]);
    this.dispose();
    this.#worlds = worlds;
    this.configure(experiment);
  }

  /** Puts every body, in every lane and shadow, where it is in one world. */
  adopt(source: Simulation): void {
    for (const world of this.#everyWorld()) if (world !== source) world.adopt(source);
  }

  restartWorlds(): void {
    for (const world of this.#everyWorld()) world.restart();
  }

  async setBackend(experiment: Experiment): Promise<void> {
    for (const world of this.#everyWorld()) await world.setBackend(experiment.backend);
  }

  newDisplay(index: number, originMs: number): Display {
    const { display, frameMs } = this.experiment.displays[index];
    if (frameMs) return new CapturedDisplay(frameMs, originMs);
    if (display === SCREEN && this.#options.screen) return new ScreenDisplay(this.#options.screen);
    return new SimulatedDisplay(parseDisplay(display), this.experiment.seed + index, originMs);
  }

  dispose(): void {
    for (const world of this.#everyWorld()) world.dispose();
  }

  #everyWorld(): Simulation[] {
    return this.#worlds.flatMap(({ world, shadow }) => (shadow ? [world, shadow] : [world]));
  }

  #newComparison(): Comparison {
    const { interval, keeps } = this.#options;
    return new Comparison(this.experiment, this.scene, this.#worlds[0].world.inputTime, interval, keeps);
  }
}
