// What blows a world up. Its state outlasts a change of settings, so the blame must too.

import type { Reason } from "../../sim/index.ts";
import type { LaneView } from "./lane.ts";
import type { RunView } from "./run.ts";

/** Earlier settings under which the first lane was unstable, and the game time at which they ended. */
export interface Damage {
  readonly cause: string;
  readonly until: number;
}

/** Why a lane's present settings are unstable at the steps that it has taken, if they are. */
export function instabilityOf({ worlds: { world }, pacer }: LaneView): Reason | undefined {
  const { physics, explanation } = world.scene;
  const { integrator } = world.settings;
  if (pacer.longestStep === 0) return undefined;
  if (explanation.whyUnstable) return explanation.whyUnstable(world.settings, pacer.longestStep);
  return physics.integrators && integrator !== "exact"
    ? { cause: `The step is too long for ${integrator}, so each one adds energy.` }
    : undefined;
}

/** The damage that a run hands on at a change. Settings that found the world blown up already are not to blame. */
export function damageSoFar({ lanes: [first], comparison, damage }: RunView): Damage | undefined {
  const cause = comparison.findings.blownUp?.inherited ? undefined : instabilityOf(first)?.cause;
  return cause ? { cause, until: first.time } : damage;
}
