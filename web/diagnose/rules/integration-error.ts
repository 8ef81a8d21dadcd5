// dt is used, but the method's error grows with it: Euler integration, or `lerp(x, goal, k * dt)`.
import { getDifferences, getRange } from "../../util/statistics.ts";
import { formatList, formatNumber, formatPercent } from "../../util/text/index.ts";
import { isNear, matchesRatio } from "../core/thresholds.ts";
import { writeMotionFix } from "../function/advice/motion-fix.ts";
import type { FieldFault } from "../function/fault.ts";
import type { FieldSpread } from "../function/runs/compare.ts";
import type { Experiments } from "../function/runs/experiments.ts";
import { findJump } from "../page/drawing/peaks.ts";
import { getFrameLength } from "../page/drawing/series.ts";
import type { ComparedLine } from "../page/lines/compared-line.ts";
import type { LineRun } from "../page/lines/line-run.ts";
import type { LineLog } from "../page/recording.ts";
import { describeDisplay } from "../page/trace.ts";
import { bracket, replaceSpan } from "../source/write.ts";
import { mentionsDt } from "./dt-missing.ts";
import { growsWithTime, HALVING_RATES, listHalvingMoments, readHalvings, SLOW_RATE } from "./halving.ts";
import { getDecay, isSmoothing } from "./per-frame-smoothing.ts";
import { type Rule, USE_FIXED_STEPS } from "./rule.ts";

/** The order is the power of dt that the error follows. Two estimates of it must agree to `agreement`. */
const ORDER = { agreement: 0.35, firstMargin: 0.3, minHigher: 1.6, maxHigher: 5 };
/** The error on the slow display must be within this factor of what the order predicts, or something else is at work. */
const PREDICTION_FACTOR = 5;
/** An error under this fraction of the tolerance cannot be what made the field fail. */
const MIN_ERROR_SHARE = 0.3;
/** Jump heights must lie on a line in dt to within this fraction of their range. A larger range than `max` is another bug. */
const HEIGHTS = { fit: 0.25, max: 0.5 };
/** A speed changes sign within this many seconds of the top of a jump. */
const PEAK_WINDOW = 0.05;

const getDecayRate = (run: LineRun): number => getDecay(run) / run.interval;

/** The largest gap between two exponential approaches to the same goal, as a fraction of the distance. */
function getLargestGap(slow: number, fast: number): number {
  const time = Math.log(fast / slow) / (fast - slow);
  return Math.exp(-slow * time) - Math.exp(-fast * time);
}

/** The line that moves an object by a speed which changes sign at the top of its jump, or else the line that changes that speed. */
function findIntegrator(lines: readonly ComparedLine[], peaksAt: number): ComparedLine | undefined {
  const own = lines.filter(
    ({ updatesState, usesDt, site }) => updatesState && usesDt && !site.served.library,
  );
  const turnsAtPeak = (speeds: readonly number[], { times }: LineLog): boolean =>
    speeds.some((speed, i) => speed * speeds[i - 2] < 0 && isNear(times[i], peaksAt, PEAK_WINDOW));
  return (
    own.find(({ reference: { changes, log } }) => turnsAtPeak(changes, log)) ??
    own.find(({ reference: { log } }) => turnsAtPeak(log.after, log))
  );
}

function matchAt(experiments: Experiments, spread: FieldSpread, time: number): FieldFault | undefined {
  const { setup, horizon } = experiments;
  const values = readHalvings(experiments, spread, time);
  const errors = getDifferences(values);
  const [coarseOrder, order] = [0, 1].map((i) => Math.log2(errors[i] / errors[i + 1]));
  if (!isNear(coarseOrder, order, ORDER.agreement) || !(Math.abs(errors[2]) > 1e-12 * spread.range))
    return undefined;
  const slowError = Math.abs(experiments.getValueAt(spread, SLOW_RATE, time, true) - values[3]);
  const predicted = (Math.abs(errors[0]) * (HALVING_RATES[0] / SLOW_RATE) ** order) / (1 - 2 ** -order);
  const isSlight =
    slowError < MIN_ERROR_SHARE * setup.tolerance * spread.range &&
    experiments.getAffordableSeconds(HALVING_RATES[3]) === horizon;
  const [earlierError] = getDifferences(readHalvings(experiments, spread, time / 2));
  const onlyStoresDt =
    matchesRatio(Math.abs(earlierError), Math.abs(errors[0]), 1e-6) &&
    !growsWithTime(experiments, spread, time);
  if (
    isSlight ||
    onlyStoresDt ||
    !(slowError < PREDICTION_FACTOR * predicted && slowError > predicted / PREDICTION_FACTOR)
  )
    return undefined;

  const { name } = spread.field;
  const size = `At 30 fps it is ${formatNumber(slowError)} out, which is ${formatPercent(slowError / spread.range)} of its range.`;
  if (isNear(order, 1, ORDER.firstMargin)) {
    const text = `First-order integration error: dt is used, but the error in ${name} is proportional to dt, as with Euler integration or lerp(a, b, k * dt). ${size}`;
    return { cause: "first-order", spread, text, writeFix: () => writeMotionFix(experiments, spread) };
  }
  const text = `Integration error: the error in ${name} falls quickly as dt shrinks, but dt is too large on the slowest display. ${size}`;
  return order > ORDER.minHigher && order < ORDER.maxHigher
    ? { cause: "higher-order", spread, text }
    : undefined;
}

export const integrationError: Rule = {
  cause: "first-order",
  explanation:
    "dt is used, but the method has an error that is proportional to dt, as Euler integration and lerp(a, b, k * dt) do.",
  advice: USE_FIXED_STEPS,
  canBlame: (syntax) => /update|sum/.test(syntax.kind) && mentionsDt(syntax),

  rewrite({ lerpFactor }) {
    return lerpFactor && !lerpFactor.isDivisor
      ? replaceSpan(lerpFactor, `(1 - Math.exp(-${bracket(lerpFactor.text)}))`)
      : undefined;
  },

  matchLine(line, tolerance) {
    if (!isSmoothing(line) || !line.followsDt((run) => 1 - Math.exp(-getDecay(run)))) return undefined;
    const rates = line.runs.map(getDecayRate);
    if (!(getLargestGap(Math.min(...rates), Math.max(...rates)) > tolerance)) return undefined;
    return {
      ratios: line.getRatios(getDecayRate),
      proof: "effect",
      measured: [`${line.syntax.target} closes its gap`, "fast"],
    };
  },

  matchMotion(motion, { traces, lines, tolerance, firstDivergence }) {
    const jump = findJump(motion, firstDivergence);
    if (!jump) return undefined;
    const { heights } = jump;
    const runs = [traces[0], ...motion.differences.map(({ trace }) => trace)]
      .map((trace, i) => ({ trace, dt: getFrameLength(trace), height: heights[i] }))
      .sort((a, b) => b.dt - a.dt);
    const [slowest, fastest] = [runs[0], runs[runs.length - 1]];
    const predict = (dt: number): number =>
      fastest.height + ((slowest.height - fastest.height) * (dt - fastest.dt)) / (slowest.dt - fastest.dt);
    const error = getRange(heights) / heights[0];
    if (
      error <= tolerance ||
      error > HEIGHTS.max ||
      !runs.every(({ dt, height }) => isNear(height, predict(dt), HEIGHTS.fit * getRange(heights)))
    )
      return undefined;
    const list = formatList(
      runs.map(({ trace, height }) => `${Math.round(height)} px ${describeDisplay(trace.display)}`),
    );
    return {
      ratios: Object.fromEntries(
        motion.differences.map(({ trace }, i) => [trace.display.display, heights[i + 1] / heights[0]]),
      ),
      predicate: `jumps ${list}, a difference of ${formatPercent(error)}`,
      at: jump.peaksAt,
      site: findIntegrator(lines, jump.peaksAt)?.site,
    };
  },

  matchField(experiments, spread) {
    if (spread.field.isCategory) return undefined;
    for (const time of listHalvingMoments(experiments, spread)) {
      const fault = matchAt(experiments, spread, time);
      if (fault) return fault;
    }
    return undefined;
  },
};
