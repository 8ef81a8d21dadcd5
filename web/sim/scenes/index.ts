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

/** Each file exports a scene's three parts. The panel, the command and the benchmark all take their scenes from here. */
const table = { swarm, fountain, race, springs, orbits, tunnel, galaxy, pile, fluid, cloth };

export type SceneName = keyof typeof table | "custom";

export const SCENE_NAMES = [...Object.keys(table), "custom"] as SceneName[];
export const DEFAULT_SCENE: SceneName = "swarm";

/** A `source` alone means the custom scene. */
export interface SceneChoice {
  readonly scene?: SceneName;
  readonly source?: string;
}

export function getSceneName({ scene, source }: SceneChoice): SceneName {
  return scene ?? (source === undefined ? DEFAULT_SCENE : "custom");
}

let custom: typeof import("./custom/index.ts") | undefined;

/** Fetches the compiler, if some options need it. It must come before anything checks them. */
export async function loadScene(options: unknown): Promise<void> {
  if (getSceneName(Object(options)) === "custom") custom ??= await import("./custom/index.ts");
}

function loaded(): NonNullable<typeof custom> {
  if (!custom) throw new Error("A custom scene was used before loadScene.");
  return custom;
}

/** The source of a custom scene, and otherwise undefined. */
export function getSceneSource(choice: SceneChoice): string | undefined {
  return getSceneName(choice) === "custom" ? (choice.source ?? loaded().DEFAULT_SOURCE) : undefined;
}

export function findScene(choice: SceneChoice): Scene {
  const name = getSceneName(choice);
  return name === "custom" ? loaded().compileScene(getSceneSource(choice) as string) : table[name];
}
