import { Clock, type Frame, type Ledger } from "../../time/index.ts";
import { type Course, type Strategy, strategyOf } from "../experiment/index.ts";

/** How a game turns timestamps into updates. Our `Clock` is one such rule. */
export interface LoopRule {
  /** The first tick only sets the origin. */
  tick(timestampMs: number): Frame;
  clone(): LoopRule;
  readonly ledger: Ledger;
}

/** What a lane must know of its rule, to measure it and to end a run on time. */
export interface Timing extends Pick<Strategy, "stepping" | "stepRate" | "maxDelta" | "interpolate"> {
  readonly timeScale: number;
}

export function timingOf(course: Course, lane: number): Strategy & Timing {
  return { ...strategyOf(course, course.displays[lane]), timeScale: course.timeScale };
}

/** The rule that a strategy describes. It takes over the ledger of `previous`. */
export function loopRuleFor(strategy: Strategy & Timing, previous?: LoopRule): LoopRule {
  const { stepping, stepRate, snap, timeScale, maxDelta, maxSteps } = strategy;
  const limits = { maxDelta: maxDelta ?? Infinity, maxSteps: maxSteps ?? Infinity };
  const clock = previous instanceof Clock ? previous.clone() : new Clock();
  return Object.assign(clock, { stepping, stepRate, snap, timeScale, ...limits });
}
