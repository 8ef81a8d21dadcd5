// Tells a fault from a game's own sensitivity: many games drift apart even at 60 Hz, if their frames fall a little differently.
import { isNear, REFERENCE_RATE } from "../core/thresholds.ts";
import { diverges, type Motion } from "./drawing/compare.ts";
import type { Press } from "./presses.ts";
import type { FixedPlan, Gatherer, Trace } from "./trace.ts";

/** A real 60 Hz display with ordinary jitter. It has as many frames as the reference, so it shows nothing that counts them. */
const JITTERY_DISPLAY = { display: `${REFERENCE_RATE},jitter=4` };
/** Timing explains a divergence if the jittery run diverges too, at most this many seconds later. */
const EXPLAINED_WITHIN = 1.5;

/** A run may end in the middle of a slow frame, so its count of steps may be short by this many. */
const MAX_MISSING_STEPS = 3;

/** Whether the frame rate is locked, and every run has taken its steps at the same rate. A loop that also waits for a timer does not. */
export function haveSameSteps([reference, ...others]: readonly Trace[]): boolean {
  const rate = reference.lockedSteps / reference.end;
  return (
    rate > 0 && others.every(({ lockedSteps, end }) => isNear(lockedSteps, rate * end, MAX_MISSING_STEPS))
  );
}

export const delayPresses = (presses: readonly Press[], delay: number): Press[] =>
  presses.map((press) => ({ ...press, at: press.at + delay }));

interface Runs {
  readonly gather: Gatherer;
  /** It repeats `reference`, as `control` did. */
  readonly plan: FixedPlan;
  readonly reference: Trace;
  readonly control: Trace;
  /** The runs that diverge from the reference. */
  readonly others: readonly Trace[];
  compare(traces: readonly Trace[]): Motion[];
}

/** Whether jitter, late inputs and other luck make the 60 Hz run diverge from itself as `motion` does. */
export async function isExplainedByTiming(
  motion: Motion,
  { gather, plan, reference, control, others, compare }: Runs,
): Promise<boolean> {
  const reseeded = Object.keys(reference.randomDraws)
    .map(Number)
    .filter((stream) =>
      others.some(({ randomDraws }) => randomDraws[stream] !== control.randomDraws[stream]),
    );
  const presses = delayPresses(plan.presses, 1 / REFERENCE_RATE);
  const [jittery] = await gather("(adding jitter at 60 Hz)", [
    { ...plan, display: JITTERY_DISPLAY, presses, reseeded },
  ]);
  return compare([reference, jittery])
    .filter(diverges)
    .some(
      ({ reference: series, divergesAt }) =>
        series.type.group === motion.reference.type.group ||
        divergesAt < motion.divergesAt + EXPLAINED_WITHIN,
    );
}
