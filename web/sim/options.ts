import { demand, within } from "../time/demand.ts";
import {
  INTEGRATORS,
  type Integrator,
  type Params,
  type Scene,
  SMOOTHINGS,
  type Smoothing,
} from "./scene.ts";
import { SCENE_NAMES, SCENES, type SceneName } from "./scenes/index.ts";

export const BACKENDS = ["js", "wasm", "simd"] as const;
export type Backend = (typeof BACKENDS)[number];

export const MOST_THREADS = 32;

export interface WorldOptions {
  /** Default `swarm`. */
  scene?: SceneName;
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

const OPTION_NAMES = ["scene", "bodies", "seed", "smoothing", "integrator", "backend", "threads", "params"];

function demandOneOf(name: string, value: unknown, choices: readonly unknown[]): void {
  demand(choices.includes(value), name, `one of ${choices.join(", ")}`, value);
}

function demandWhole(name: string, value: number, least: number, most: number): void {
  const expected = `a whole number from ${least} to ${most.toLocaleString("en-US")}`;
  demand(Number.isInteger(value) && within(value, least, most), name, expected, value);
}

function resolveParams(sceneName: string, scene: Scene, given: Params): Params {
  const names = Object.keys(scene.params);
  for (const name of Object.keys(given)) demandOneOf(`a param of ${sceneName}`, name, names);
  return Object.fromEntries(
    Object.entries(scene.params).map(([name, { value: usual, range, choices }]) => {
      const value = given[name] === undefined ? usual : given[name];
      if (range) demand(within(value, range[0], range[1]), name, `from ${range[0]} to ${range[1]}`, value);
      else demandOneOf(name, value, choices ?? [true, false]);
      return [name, value];
    }),
  );
}

/** Fills in the defaults, or throws an error that names what is wrong and what would be right. */
export function resolveOptions(options: WorldOptions): Required<WorldOptions> {
  for (const name of Object.keys(options)) demandOneOf("an option", name, OPTION_NAMES);
  const { scene: name = "swarm", seed = 1, smoothing = "decay", backend = "simd", threads = 1 } = options;
  demandOneOf("scene", name, SCENE_NAMES);
  const scene = SCENES[name];
  const { bodies = scene.bodies.usual, integrator = scene.integrators[0] ?? "semi-implicit" } = options;
  demandWhole(`bodies in ${name}`, bodies, 1, scene.bodies.most);
  demandWhole("seed", seed, 0, 2 ** 32 - 1);
  demandWhole("threads", threads, 1, MOST_THREADS);
  demandOneOf("smoothing", smoothing, SMOOTHINGS);
  demandOneOf("backend", backend, BACKENDS);
  demandOneOf(
    `integrator in ${name}`,
    integrator,
    scene.integrators.length > 0 ? scene.integrators : INTEGRATORS,
  );
  const params = resolveParams(name, scene, options.params ?? {});
  return { scene: name, bodies, seed, smoothing, integrator, backend, threads, params };
}
