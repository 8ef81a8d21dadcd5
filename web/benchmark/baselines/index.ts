import { MAX_ALL_PAIRS_BODIES, type SceneName } from "../../sim/index.ts";
import type { Baseline } from "./baseline.ts";
import { fountain } from "./fountain.ts";
import { galaxy } from "./galaxy.ts";
import { orbits } from "./orbits.ts";
import { springs } from "./springs.ts";
import { swarm } from "./swarm.ts";
import { tunnel } from "./tunnel.ts";

/** The baselines of the built-in scenes. A custom scene's baseline is generated from its source by ../generated/. */
export const BASELINES: Partial<Record<SceneName, Baseline>> = {
  swarm,
  fountain,
  springs,
  orbits,
  tunnel,
  galaxy,
};

/**
 * The galaxy's baselines sum all pairs, but its kernels switch to a Barnes–Hut tree in large worlds. Timing one
 * against the other would compare algorithms instead of languages.
 */
export function hasBaseline(scene: SceneName, bodies: number): boolean {
  return scene in BASELINES && (scene !== "galaxy" || bodies <= MAX_ALL_PAIRS_BODIES);
}
