import { type EngineLoop, engineLoop } from "../../engines/index.ts";
import { UNIT_CHECK } from "../../time/clock.ts";
import { Clock, type Frame, type Ledger } from "../../time/index.ts";
import { type LiveSettings, resolveStrategy, type Strategy } from "../experiment/index.ts";
import { MIN_HITCH_SECONDS } from "./judder.ts";

/** How a game loop turns frame timestamps into steps. `Clock` is one such rule, and each engine has its own. */
export interface LoopRule {
  /** The first call only sets the start time. */
  tick(timestampMs: number): Frame;
  clone(): LoopRule;
  readonly ledger: Ledger;
}

/** A lane's effective strategy. If the lane uses an engine, the engine's values replace the options of `Clock`. */
export interface Timing extends Strategy {
  readonly timeScale: number;
}

export function resolveTiming(settings: LiveSettings, laneIndex: number): Timing {
  const lane = settings.displays[laneIndex];
  const timing = { ...resolveStrategy(settings, lane), timeScale: settings.timeScale };
  if (!timing.engine) return timing;
  const { stepRate } = engineLoop(timing.engine);
  return {
    ...timing,
    ...(stepRate ? { stepping: "fixed", stepRate } : { stepping: "variable" }),
    // The engine does its own clamping. This only keeps hitches out of the judder.
    maxDelta: MIN_HITCH_SECONDS,
    // No engine interpolates between its steps unless the game turns that on.
    interpolate: !!lane.interpolate,
  };
}

/** Creates the rule for a timing. If `previous` is the same kind of rule, its accumulator and ledger carry over. */
export function createLoopRule(timing: Timing, previous?: LoopRule): LoopRule {
  const { engine, stepping, stepRate, snap, timeScale, maxDelta, maxSteps } = timing;
  if (engine) {
    const isSameEngine = previous && (previous as EngineLoop).engine === engine;
    return Object.assign(isSameEngine ? previous.clone() : engineLoop(engine), { timeScale });
  }
  const limits = { maxDelta: maxDelta ?? Infinity, maxSteps: maxSteps ?? Infinity };
  const clock = previous instanceof Clock ? previous.clone() : new Clock();
  // A clock warns when timestamps look as if they are in the wrong unit. A simulated display may be that fast on purpose.
  return Object.assign(clock, { stepping, stepRate, snap, timeScale, ...limits, [UNIT_CHECK]: undefined });
}
