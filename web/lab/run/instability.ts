// Explains why a simulation blew up. The bodies keep their state through a change of settings, so the settings
// that caused a blow-up may no longer be the current ones.
import type { CauseAndFix } from "../../sim/index.ts";
import type { ComparisonView } from "../comparison/index.ts";
import type { LaneView } from "./lane.ts";

/** The first lane was unstable under settings that have since been changed. */
export interface EarlierInstability {
  readonly cause: string;
  /** The game time of the change, in seconds. */
  readonly until: number;
}

/** Why a lane's current settings are unstable at the step sizes that it has used. Undefined if they are stable. */
export function explainInstability({ worlds: { world }, pacer }: LaneView): CauseAndFix | undefined {
  const { physics, explanation } = world.scene;
  const { integrator } = world.settings;
  if (pacer.longestStep === 0) return undefined;
  if (explanation.explainInstability)
    return explanation.explainInstability(world.settings, pacer.longestStep);
  if (!physics.integrators || integrator === "exact") return undefined;
  return { cause: `The step is too long for the ${integrator} integrator, so each step adds energy.` };
}

/**
 * The instability to remember when the settings change. If the bodies had blown up before the outgoing
 * settings took effect, those are not the cause, and `previous` still stands.
 */
export function findEarlierInstability(
  firstLane: LaneView,
  comparison: ComparisonView,
  previous: EarlierInstability | undefined,
): EarlierInstability | undefined {
  if (comparison.result.blowUp?.inherited) return previous;
  const cause = explainInstability(firstLane)?.cause;
  return cause ? { cause, until: firstLane.time } : previous;
}
