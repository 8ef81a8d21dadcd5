import type { Scene } from "../world/index.ts";
import * as fountain from "./fountain.ts";
import * as galaxy from "./galaxy.ts";
import * as orbits from "./orbits.ts";
import * as pile from "./pile.ts";
import * as race from "./race.ts";
import * as springs from "./springs.ts";
import * as swarm from "./swarm.ts";
import * as tunnel from "./tunnel.ts";

const table = { swarm, fountain, race, springs, orbits, tunnel, galaxy, pile };

export type SceneName = keyof typeof table;

/** Each file exports a scene's three parts. The panel, the command and the benchmark all take their scenes from here. */
export const SCENES: Record<SceneName, Scene> = table;
export const SCENE_NAMES = Object.keys(table) as SceneName[];
export const DEFAULT_SCENE: SceneName = "swarm";
