import { assertValid, isInRange } from "../time/assert.ts";
import { BACKENDS, type Backend } from "./runtime/index.ts";
import {
  findScene,
  getSceneName,
  getSceneSource,
  SCENE_NAMES,
  type SceneChoice,
  type SceneName,
} from "./scenes/index.ts";
import {
  INTEGRATORS,
  type Integrator,
  type Params,
  type Physics,
  type Scene,
  SMOOTHINGS,
  type Smoothing,
} from "./world/index.ts";

export const MAX_THREADS = 32;

export interface WorldOptions {
  /** Default `swarm` or, with a `source`, `custom`. */
  scene?: SceneName;
  /** The JavaScript of a `custom` scene. Default a flow field. */
  source?: string;
  /** The default and the most depend on the scene. */
  bodies?: number;
  /** A whole number from 0 to 2³² - 1. Default 1. */
  seed?: number;
  /** How `swarm` eases. Default `decay`. */
  smoothing?: Smoothing;
  /** The default depends on the scene. One that integrates nothing ignores it. */
  integrator?: Integrator;
  /** Default `simd`, or the fastest that the engine runs. */
  backend?: Backend;
  /** Default 1. */
  threads?: number;
  /** The scene's own controls. */
  params?: Params;
}

/** Only a custom scene has a source. */
export type ResolvedOptions = Required<Omit<WorldOptions, "source">> & Pick<WorldOptions, "source">;

export const WORLD_KEYS = [
  "scene",
  "source",
  "bodies",
  "seed",
  "smoothing",
  "integrator",
  "backend",
  "threads",
  "params",
] as const;

function demandOneOf(name: string, value: unknown, choices: readonly unknown[]): void {
  assertValid(choices.includes(value), name, `one of ${choices.join(", ")}`, value);
}

function demandWhole(name: string, value: number, least: number, most: number): void {
  const expected = `a whole number from ${least} to ${most.toLocaleString("en-US")}`;
  assertValid(Number.isInteger(value) && isInRange(value, least, most), name, expected, value);
}

function resolveParams(sceneName: string, { params }: Physics, given: Params): Params {
  const names = Object.keys(params);
  assertValid(
    typeof given === "object" && !Array.isArray(given),
    "params",
    "an object",
    Array.isArray(given) ? "a list" : given,
  );
  for (const name of Object.keys(given)) {
    if (names.length === 0) throw new RangeError(`This scene has no params, so none can be named "${name}"`);
    demandOneOf(`a param of ${sceneName}`, name, names);
  }
  return Object.fromEntries(
    Object.entries(params).map(([name, { value: usual, range, choices }]) => {
      const value = given[name] === undefined ? usual : given[name];
      if (range)
        assertValid(isInRange(value, range[0], range[1]), name, `from ${range[0]} to ${range[1]}`, value);
      else demandOneOf(name, value, choices ?? [true, false]);
      return [name, value];
    }),
  );
}

/** The scene that some options name. */
export function getScene(choice: SceneChoice): Scene {
  const { scene, source } = choice;
  if (scene !== undefined) demandOneOf("scene", scene, SCENE_NAMES);
  if (source !== undefined) {
    assertValid(typeof source === "string", "source", "text", source);
    assertValid(getSceneName(choice) === "custom", "a scene with a source", "custom", scene);
  }
  return findScene(choice);
}

/** The one check of a world's options, wherever they come from. It fills in the defaults, or throws an error that names what would be right. */
export function resolveOptions(
  options: WorldOptions,
  { physics }: Scene = getScene(options),
): ResolvedOptions {
  for (const name of Object.keys(options)) demandOneOf("an option", name, WORLD_KEYS);
  const [scene, source] = [getSceneName(options), getSceneSource(options)];
  const { seed = 1, smoothing = "decay", backend = "simd", threads = 1 } = options;
  const { bodies = physics.bodies.default, integrator = physics.integrators?.[0] ?? "semi-implicit" } =
    options;
  demandWhole(`bodies in ${scene}`, bodies, 1, physics.bodies.max);
  demandWhole("seed", seed, 0, 2 ** 32 - 1);
  demandWhole("threads", threads, 1, MAX_THREADS);
  demandOneOf("smoothing", smoothing, SMOOTHINGS);
  demandOneOf("backend", backend, BACKENDS);
  demandOneOf(`integrator in ${scene}`, integrator, physics.integrators ?? INTEGRATORS);
  const params = resolveParams(scene, physics, options.params ?? {});
  return {
    scene,
    bodies,
    seed,
    smoothing,
    integrator,
    backend,
    threads,
    params,
    ...(source !== undefined && { source }),
  };
}
