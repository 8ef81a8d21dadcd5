import type { Scene } from "../world/index.ts";
import * as cloth from "./cloth/index.ts";
import * as fluid from "./fluid/index.ts";
import * as fountain from "./fountain.ts";
import * as galaxy from "./galaxy/index.ts";
import * as orbits from "./orbits.ts";
import * as pile from "./pile/index.ts";
import * as race from "./race.ts";
import * as springs from "./springs.ts";
import * as swarm from "./swarm.ts";
import * as tunnel from "./tunnel.ts";

export { MAX_ALL_PAIRS_BODIES } from "./galaxy/gravity.ts";

/** Each module exports `physics`, `appearance` and `explanation`. The panel, the CLI and the benchmark list these. */
const BUILT_IN_SCENES = { swarm, fountain, race, springs, orbits, tunnel, galaxy, pile, fluid, cloth };

/**
 * The name of a built-in scene, or `custom` for one that is compiled from a `source`.
 *
 * @example
 * const scene: SceneName = "orbits";
 * const world = await createWorld({ scene, bodies: 1000 });
 */
export type SceneName = keyof typeof BUILT_IN_SCENES | "custom";

export const SCENE_NAMES = [...Object.keys(BUILT_IN_SCENES), "custom"] as SceneName[];
export const DEFAULT_SCENE: SceneName = "swarm";

/** The options that select a scene. A `source` with no `scene` selects `custom`. */
export interface SceneChoice {
  readonly scene?: SceneName;
  readonly source?: string;
}

export function getSceneName({ scene, source }: SceneChoice): SceneName {
  return scene ?? (source === undefined ? DEFAULT_SCENE : "custom");
}

/** It contains the compiler, which is large, so it is loaded on demand. */
let customSceneModule: typeof import("./custom/index.ts") | undefined;

/** Loads the compiler if the options select a custom scene. Await it before validating or using them. */
export async function loadScene(options: unknown): Promise<void> {
  if (getSceneName(Object(options)) === "custom") customSceneModule ??= await import("./custom/index.ts");
}

function getCustomSceneModule(): NonNullable<typeof customSceneModule> {
  if (!customSceneModule)
    throw new Error("A custom scene was used before its compiler had loaded. Await loadScene() first.");
  return customSceneModule;
}

/** Returns a custom scene's source, or undefined for a built-in scene. */
export function getSceneSource(choice: SceneChoice): string | undefined {
  if (getSceneName(choice) !== "custom") return undefined;
  return choice.source ?? getCustomSceneModule().DEFAULT_SOURCE;
}

/** Like `getScene`, for a choice that has already been validated. */
export function findScene(choice: SceneChoice): Scene {
  const name = getSceneName(choice);
  if (name !== "custom") return BUILT_IN_SCENES[name];
  return getCustomSceneModule().compileScene(getSceneSource(choice) as string);
}
