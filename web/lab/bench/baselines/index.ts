import type { SceneName } from "../../../sim/index.ts";
import type { Baseline } from "./baseline.ts";
import { fountain } from "./fountain.ts";
import { galaxy } from "./galaxy.ts";
import { swarm } from "./swarm.ts";

export const BASELINES: Partial<Record<SceneName, Baseline>> = { swarm, fountain, galaxy };
