import { type EngineLoop, engineLoop } from "../../engines/index.ts";
import { WATCH } from "../../time/clock.ts";
import { Clock, type Frame, type Ledger } from "../../time/index.ts";
import { type LiveSettings, resolveStrategy, type Strategy } from "../experiment/index.ts";
import { LONGEST_JUDGED } from "./judder.ts";

/** How a game turns timestamps into updates: by our `Clock`, or as some engine does. */
export interface LoopRule {
  /** The first tick is its start. */
  tick(timestampMs: number): Frame;
  clone(): LoopRule;
  readonly ledger: Ledger;
}

/** A lane's strategy, with what its engine does in the place of the clock's options. */
export interface Timing extends Strategy {
  readonly timeScale: number;
}

export function timingOf(course: LiveSettings, lane: number): Timing {
  const own = course.displays[lane];
  const timing = { ...resolveStrategy(course, own), timeScale: course.timeScale };
  if (!timing.engine) return timing;
  const { stepRate } = engineLoop(timing.engine);
  return {
    ...timing,
    ...(stepRate ? { stepping: "fixed", stepRate } : { stepping: "variable" }),
    maxDelta: LONGEST_JUDGED,
    // No engine draws between its steps unless the game asks.
    interpolate: !!own.interpolate,
  };
}

/** The rule that a timing describes. It goes on from `previous`, if that is of the same kind. */
export function loopRuleFor(timing: Timing, previous?: LoopRule): LoopRule {
  const { engine, stepping, stepRate, snap, timeScale, maxDelta, maxSteps } = timing;
  if (engine) {
    const same = (previous as EngineLoop | undefined)?.engine === engine;
    return Object.assign((same && previous?.clone()) || engineLoop(engine), { timeScale });
  }
  const limits = { maxDelta: maxDelta ?? Infinity, maxSteps: maxSteps ?? Infinity };
  const clock = previous instanceof Clock ? previous.clone() : new Clock();
  // A simulated display may be as odd as it likes, and is no mistake to warn of.
  return Object.assign(clock, { stepping, stepRate, snap, timeScale, ...limits, [WATCH]: undefined });
}
