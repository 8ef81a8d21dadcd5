import type { Scene } from "../scene.ts";
import { fountain } from "./fountain.ts";
import { galaxy } from "./galaxy.ts";
import { orbits } from "./orbits.ts";
import { pile } from "./pile.ts";
import { race } from "./race.ts";
import { springs } from "./springs.ts";
import { swarm } from "./swarm.ts";
import { tunnel } from "./tunnel.ts";

const table = { swarm, fountain, race, springs, orbits, tunnel, galaxy, pile };

export type SceneName = keyof typeof table;

/** The panel, the command and the benchmark all take their scenes from here. */
export const SCENES: Record<SceneName, Scene> = table;
export const SCENE_NAMES = Object.keys(table) as SceneName[];
