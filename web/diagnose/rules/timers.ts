// How often a timer fires. The rules for a dropped remainder and for not catching up both need it.
import { getDifferences, getShare, median } from "../../util/statistics.ts";
import { isNear, matchesRatio } from "../core/thresholds.ts";
import type { FieldSpread } from "../function/runs/compare.ts";
import type { Experiments } from "../function/runs/experiments.ts";
import type { ComparedLine } from "../page/lines/compared-line.ts";
import type { LineRun } from "../page/lines/line-run.ts";
import type { LineMatch } from "./rule.ts";

/** Fewer gaps than this could be regular by chance. */
const MIN_GAPS = 3;
/** A timer's own interval is measured at this rate. It is prime, and its frames last half a millisecond. */
export const FINE_RATE = 1999;
/** An interval needs `gaps` of at least `frames` at the fine rate, of which `share` agree. */
const MIN_INTERVAL = { gaps: 2, frames: 3, share: 0.6 };
/** A slow timer is watched for `factor` times the usual time, but need not be for over `maxSeconds`. */
const WATCH = { factor: 4, maxSeconds: 8 };

/** A timer that is driven from `setInterval` may fire several times in one slow frame. */
const getRate = (run: LineRun): number => run.runsPerSample / run.interval;

const isRegular = (run: LineRun): boolean => run.gaps.length >= MIN_GAPS && run.isRegular;

/** For a line that restarts a timer or calls `setTimeout`: the displays on which it fires at another rate. */
export function matchTimer(
  line: ComparedLine,
  tolerance: number,
): { match: LineMatch; differing: LineRun[] } | undefined {
  const { syntax, reference, others } = line;
  const isTimeout = syntax.kind === "call" && /(^|\.)setTimeout$/.test(syntax.target);
  if ((syntax.kind !== "timer" && !isTimeout) || others.length === 0 || !line.runs.every(isRegular))
    return undefined;
  // One that fires after the same number of frames on every display is driven by a counter, or fires in every frame.
  if (
    others.every((run) => matchesRatio(run.framesPerRun, reference.framesPerRun)) &&
    others.some(({ rateRatio }) => rateRatio > 1)
  )
    return undefined;
  const differing = others.filter(
    (run) => !matchesRatio(getRate(run), getRate(reference), tolerance + run.rateError / 2),
  );
  const name = isTimeout ? "a timeout" : `the timer ${syntax.target}`;
  const match: LineMatch = {
    ratios: line.getRatios(getRate),
    proof: "divergence",
    measured: [`${name} fires`, "often"],
  };
  return differing.length > 0 ? { match, differing } : undefined;
}

/** The frames in which a field does something other than its usual. */
export function findFirings(values: readonly number[], resolution: number): number[] {
  const changes = getDifferences(values);
  const usual = median(changes.filter(Number.isFinite));
  // A sawtooth fires when it goes against its slope, and a count or a switch whenever it changes.
  const fires = (change: number): boolean => change * usual <= 0 && Math.abs(change - usual) > resolution;
  return changes.flatMap((change, frame) => (fires(change) ? frame : []));
}

/** The numbers of frames between a field's firings at a rate. */
export function listFiringGaps(
  experiments: Experiments,
  spread: FieldSpread,
  rate: number,
  seconds?: number,
): number[] {
  const { horizon } = experiments;
  const length = seconds ?? Math.min(WATCH.factor * horizon, Math.max(horizon, WATCH.maxSeconds));
  return getDifferences(
    findFirings(experiments.traceAt(rate, length).get(spread), experiments.getResolution(spread)),
  );
}

/** The interval that a field fires at when frames are very short, and the share of its gaps that are exactly that. */
export function measureInterval(
  experiments: Experiments,
  spread: FieldSpread,
): { interval: number; exactShare: number } | undefined {
  const brief = listFiringGaps(experiments, spread, FINE_RATE, experiments.horizon);
  const gaps = brief.length >= 2 * MIN_INTERVAL.gaps ? brief : listFiringGaps(experiments, spread, FINE_RATE);
  const frames = median(gaps);
  if (
    gaps.length < MIN_INTERVAL.gaps ||
    frames < MIN_INTERVAL.frames ||
    getShare(gaps, (gap) => isNear(gap, frames, 1)) < MIN_INTERVAL.share
  )
    return undefined;
  // The true interval ends somewhere in the last frame.
  return { interval: (frames - 0.5) / FINE_RATE, exactShare: getShare(gaps, (gap) => gap === frames) };
}
