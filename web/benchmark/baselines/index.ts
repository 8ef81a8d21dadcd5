import { MAX_ALL_PAIRS_BODIES, type SceneName } from "../../sim/index.ts";
import type { Baseline } from "./baseline.ts";
import { fountain } from "./fountain.ts";
import { galaxy } from "./galaxy.ts";
import { orbits } from "./orbits.ts";
import { springs } from "./springs.ts";
import { swarm } from "./swarm.ts";
import { tunnel } from "./tunnel.ts";

export const BASELINES: Partial<Record<SceneName, Baseline>> = {
  swarm,
  fountain,
  springs,
  orbits,
  tunnel,
  galaxy,
};

/** The galaxy's baselines pull every pair, so beside the tree they would measure the method, not the language. */
export function hasBaseline(scene: SceneName, bodies: number): boolean {
  return scene in BASELINES && (scene !== "galaxy" || bodies <= MAX_ALL_PAIRS_BODIES);
}
