// A world's options. They are validated here and nowhere else, whether they come from code, a file or the panel.
import { describeValue, formatRange, InputError, quote, SettingError } from "../util/text/index.ts";
import { BACKENDS, type Backend, MAX_THREADS } from "./runtime/index.ts";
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
  type Param,
  type Params,
  type ParamValue,
  type Physics,
  type Scene,
  SMOOTHINGS,
  type Smoothing,
} from "./world/index.ts";

const MAX_SEED = 2 ** 32 - 1;

/**
 * The options of `createWorld`. All are optional.
 *
 * @example
 * const options: WorldOptions = { scene: "fountain", bodies: 100_000, params: { drag: 0.5 } };
 */
export interface WorldOptions {
  /** The default is `swarm` or, when there is a `source`, `custom`. */
  scene?: SceneName;
  /** The JavaScript of a `custom` scene. The default is a flow field. */
  source?: string;
  /** The number of bodies. Its default and its maximum depend on the scene. */
  bodies?: number;
  /** Seeds the initial conditions: a whole number from 0 to 2³² - 1. The default is 1. */
  seed?: number;
  /** How the bodies of `swarm` ease toward their targets. The default is `decay`. */
  smoothing?: Smoothing;
  /** How forces move the bodies. The default depends on the scene, and a scene with no choice ignores it. */
  integrator?: Integrator;
  /** The code that steps the bodies. The default is `simd`, or else the fastest that the runtime supports. */
  backend?: Backend;
  /** The number of threads, from 1 to 32. The default is 1. Any number gives bit-identical results. */
  threads?: number;
  /** The scene's own settings, such as `gravity`, by name. */
  params?: Params;
}

/** The options with every default filled in. Only a custom scene has a source. */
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

/** The last key of `path` is the name that the user wrote. */
function rejectOption(path: readonly string[], expected: string, value: unknown): never {
  throw new SettingError(
    path,
    quote(path[path.length - 1]),
    `must be ${expected}, not ${describeValue(value)}.`,
  );
}

function assertOneOf(key: string, value: unknown, choices: readonly unknown[], scope = ""): void {
  if (!choices.includes(value)) rejectOption([key], `one of ${choices.join(", ")}${scope}`, value);
}

function assertInteger(key: string, value: number, min: number, max: number, scope = ""): void {
  if (!(Number.isInteger(value) && value >= min && value <= max))
    rejectOption([key], `a whole number ${formatRange(min, max)}${scope}`, value);
}

function assertValidParam(name: string, value: ParamValue, { range, choices }: Param): void {
  if (range) {
    const [min, max] = range;
    if (!(typeof value === "number" && value >= min && value <= max))
      rejectOption(["params", name], `a number ${formatRange(min, max)}`, value);
    return;
  }
  const allowed: readonly ParamValue[] = choices ?? [true, false];
  if (!allowed.includes(value)) rejectOption(["params", name], `one of ${allowed.join(", ")}`, value);
}

function resolveParams(sceneName: string, { params }: Physics, given: Params): Params {
  if (typeof given !== "object" || Array.isArray(given)) rejectOption(["params"], "an object", given);
  const names = Object.keys(params);
  const unknown = Object.keys(given).find((name) => !names.includes(name));
  if (unknown !== undefined) {
    const valid = names.length > 0 ? `Its params are ${names.join(", ")}.` : "It has no params.";
    throw new InputError(`The ${sceneName} scene has no param ${quote(unknown)}. ${valid}`);
  }
  return Object.fromEntries(
    Object.entries(params).map(([name, param]) => {
      const value = given[name] === undefined ? param.value : given[name];
      assertValidParam(name, value, param);
      return [name, value];
    }),
  );
}

/** Returns the scene that the options name. A custom scene must have been loaded with `loadScene`. */
export function getScene(choice: SceneChoice): Scene {
  const { scene, source } = choice;
  if (scene !== undefined) assertOneOf("scene", scene, SCENE_NAMES);
  if (source !== undefined) {
    if (typeof source !== "string") rejectOption(["source"], "text", source);
    if (getSceneName(choice) !== "custom") rejectOption(["scene"], "custom when there is a source", scene);
  }
  return findScene(choice);
}

/** Validates a world's options and fills in the defaults. An error says which values are allowed. */
export function resolveOptions(
  options: WorldOptions,
  { physics }: Scene = getScene(options),
): ResolvedOptions {
  const unknown = Object.keys(options).find((key) => !WORLD_KEYS.some((known) => known === key));
  if (unknown !== undefined)
    throw new InputError(`There is no option ${quote(unknown)}. The options are ${WORLD_KEYS.join(", ")}.`);
  const scene = getSceneName(options);
  const source = getSceneSource(options);
  const { seed = 1, smoothing = "decay", backend = "simd", threads = 1 } = options;
  const defaultIntegrator = physics.integrators?.[0] ?? "semi-implicit";
  const { bodies = physics.bodies.default, integrator = defaultIntegrator } = options;
  const inScene = ` in the ${scene} scene`;
  assertInteger("bodies", bodies, 1, physics.bodies.max, inScene);
  assertInteger("seed", seed, 0, MAX_SEED);
  assertInteger("threads", threads, 1, MAX_THREADS);
  assertOneOf("smoothing", smoothing, SMOOTHINGS);
  assertOneOf("backend", backend, BACKENDS);
  assertOneOf("integrator", integrator, physics.integrators ?? INTEGRATORS, inScene);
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
