// What blows a world up. Its state outlasts a change of settings, so the blame must too.

import type { CauseAndFix } from "../../sim/index.ts";
import type { ComparisonView } from "../comparison/index.ts";
import type { LaneView } from "./lane.ts";

/** Earlier settings under which the first lane was unstable, and the game time at which they ended. */
export interface EarlierInstability {
  readonly cause: string;
  readonly until: number;
}

/** Why a lane's present settings are unstable at the steps that it has taken, if they are. */
export function explainInstability({ worlds: { world }, pacer }: LaneView): CauseAndFix | undefined {
  const { physics, explanation } = world.scene;
  const { integrator } = world.settings;
  if (pacer.longestStep === 0) return undefined;
  if (explanation.explainInstability)
    return explanation.explainInstability(world.settings, pacer.longestStep);
  return physics.integrators && integrator !== "exact"
    ? { cause: `The step is too long for ${integrator}, so each one adds energy.` }
    : undefined;
}

/** The damage that a run hands on at a change. Settings that found the world blown up already are not to blame. */
export function findEarlierInstability(
  first: LaneView,
  comparison: ComparisonView,
  damage: EarlierInstability | undefined,
): EarlierInstability | undefined {
  const cause = comparison.result.blowUp?.inherited ? undefined : explainInstability(first)?.cause;
  return cause ? { cause, until: first.time } : damage;
}
