import type { Scene } from "../scene.ts";
import { fountain } from "./fountain.ts";
import { swarm } from "./swarm.ts";

const table = { swarm, fountain };

export type SceneName = keyof typeof table;

/** The panel, the command and the benchmark all take their scenes from here. */
export const SCENES: Record<SceneName, Scene> = table;
export const SCENE_NAMES = Object.keys(table) as SceneName[];
