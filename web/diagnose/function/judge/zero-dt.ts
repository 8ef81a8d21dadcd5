// What a subject does in frames with a dt of 0. Whatever goes on changing then is counting frames.
import { getDifferences, getRange, mean, median, sum } from "../../../util/statistics.ts";
import { isNear, matchesRatio, REFERENCE_RATE } from "../../core/thresholds.ts";
import type { FieldSpread } from "../runs/compare.ts";
import { type Experiments, type FieldTrace, tryExperiment } from "../runs/experiments.ts";
import { listSteadyFrames } from "../runs/frames.ts";
import { SubjectRun } from "../runs/subject-run.ts";

/** Either each frame adds the same amount, or it keeps the same fraction of the gap to a target. */
export type Pattern = { amount: number } | { kept: number; target: number };

export interface ZeroDtChange {
  /** When the zero-dt frames began, and the field's values through them. */
  readonly time: number;
  readonly values: readonly number[];
  readonly trace: FieldTrace;
  readonly pattern: Pattern | undefined;
  readonly isRandom: boolean;
  /** It gets a new value in each frame, like a generator's seed or a screen shake, and does not build up. */
  readonly isNoise: boolean;
}

/** The first frames may only finish what the last real one began, so a field must change in more than these. */
const MIN_CHANGES = 3;
/** How many changes a pattern is fitted to. Rounding hides the curve of whole numbers, so they need more. */
const FITTED_CHANGES = { fractions: 4, wholeNumbers: 24, equalAmounts: 8 };
/** The rounding error that a fit allows, as fractions of the first change and of the largest value. */
const FIT_ERROR = { change: 1e-6, f32: 3e-7, f64: 1e-14 };
/** The first moment gets many frames, so that a rare chance or a long countdown shows. */
const ZERO_DT_FRAMES = { first: 2000, later: 250, large: 32 };
const MAX_MOMENTS = { small: 20, large: 2 };
const MAX_INPUT_MOMENTS = 8;
/** Random events have at least this many different gaps, which stray from the usual by `deviation` and are unrelated. */
const RANDOM_GAPS = { distinct: 4, deviation: 0.4, maxCorrelation: 0.5 };
/** Successive values of noise are correlated by less than this, plus the error of the estimate. */
const MAX_NOISE_CORRELATION = 0.2;
/** A whole number that jumps by more than this in each frame is the state of a random number generator. */
const MIN_SEED_JUMP = 1e6;
/** A field is another's speed if it predicts this many changes, each to within this fraction. */
const SPEED_FIT = { changes: 5, margin: 1e-4 };
/** In frames of this `dt`, a change of speed by over `minShare` cannot come from dt. Measurements of it agree to `margin`. */
const HIDDEN_SPEED = { dt: 1e-5, minShare: 1e-4, margin: 0.05, minFriction: 2e-3 };

/** The pattern in a field's first few changes. */
export function findPattern(values: readonly number[], resolution: number): Pattern | undefined {
  const changes = getDifferences(values);
  const stop = changes.findIndex((change) => !(Math.abs(change) > resolution));
  if ((stop < 0 ? changes.length : stop) < MIN_CHANGES) return undefined;
  const first = values.slice(0, FITTED_CHANGES.fractions + 1);
  const largest = Math.max(...first.map(Math.abs));
  const isF32 = first.slice(1).every((value) => Math.fround(value) === value);
  const margin = FIT_ERROR.change * Math.abs(changes[0]) + (isF32 ? FIT_ERROR.f32 : FIT_ERROR.f64) * largest;
  const isWhole = values.slice(0, FITTED_CHANGES.wholeNumbers + 1).every(Number.isInteger);
  // The last change before it stops may be cut short by a clamp.
  const available = stop < 0 ? changes.length : stop - 1;
  const count = Math.max(
    Math.min(isWhole ? FITTED_CHANGES.wholeNumbers : FITTED_CHANGES.fractions, available),
    MIN_CHANGES,
  );
  const fitted = changes.slice(0, count);
  if (fitted.slice(0, FITTED_CHANGES.equalAmounts).every((change) => isNear(change, changes[0], margin)))
    return { amount: changes[0] };

  const slope = (changes[count - 1] - changes[0]) / (values[count - 1] - values[0]);
  const allowsRounding = isWhole && count > FITTED_CHANGES.wholeNumbers / 2;
  const fits = fitted.every((change, i) =>
    isNear(change, changes[0] + slope * (values[i] - values[0]), allowsRounding ? 1 : margin),
  );
  const target = values[0] - changes[0] / slope;
  return fits && slope > -1
    ? { kept: 1 + slope, target: Math.abs(target) < FIT_ERROR.change * largest ? 0 : target }
    : undefined;
}

/** The correlation between each value and the next. */
function getAutocorrelation(values: readonly number[]): number {
  const average = mean(values);
  const offsets = values.map((value) => value - average);
  return (
    sum(offsets.slice(1).map((offset, i) => offset * offsets[i])) / sum(offsets.map((offset) => offset ** 2))
  );
}

/** Whether events come at irregular gaps, as no frame counter makes them. */
function hasRandomGaps(frames: readonly number[]): boolean {
  const gaps = getDifferences(frames);
  const usual = median(gaps);
  return (
    new Set(gaps).size >= RANDOM_GAPS.distinct &&
    sum(gaps.map((gap) => Math.abs(gap - usual))) > RANDOM_GAPS.deviation * sum(gaps) &&
    Math.abs(getAutocorrelation(gaps)) < RANDOM_GAPS.maxCorrelation
  );
}

/** When something may be happening: at the start, all through the run, and just after each field or input begins. */
function listMoments({ setup, spreads, horizon, reference }: Experiments): number[] {
  const onsets = spreads.map(
    (spread) => reference.times[1 + getDifferences(reference.get(spread)).findIndex(Boolean)],
  );
  const afterInputs = setup.inputs.slice(0, MAX_INPUT_MOMENTS).map(([time]) => time + 1 / REFERENCE_RATE);
  const times = [
    0,
    ...onsets,
    0.1,
    ...afterInputs,
    ...spreads.map(({ at }) => at),
    horizon / 4,
    horizon / 2,
    (3 * horizon) / 4,
  ];
  const frames = new Set(times.map((time) => Math.ceil(REFERENCE_RATE * Math.min(time, horizon) - 1e-6)));
  return [...frames]
    .slice(0, setup.isLarge ? MAX_MOMENTS.large : MAX_MOMENTS.small)
    .map((frame) => frame / REFERENCE_RATE);
}

/** Plays up to a time, and then records some zero-dt frames. */
export function traceZeroDt(
  experiments: Experiments,
  time: number,
  count: number,
  rate = REFERENCE_RATE,
  laterSeed = 0,
): FieldTrace & { draws: number } {
  return experiments.cache(`${count} zero-dt ${time} ${rate} ${laterSeed}`, () => {
    const run = new SubjectRun(experiments.setup, 0, laterSeed).play(listSteadyFrames(rate, time));
    const drawsBefore = run.draws;
    return {
      ...experiments.record(run, (sample) => run.playZeroDt(count, sample)),
      draws: run.draws - drawsBefore,
    };
  });
}

function findChangeAt(experiments: Experiments, spread: FieldSpread, time: number): ZeroDtChange | undefined {
  const { isLarge, tolerance } = experiments.setup;
  const count = isLarge ? ZERO_DT_FRAMES.large : ZERO_DT_FRAMES[time === 0 ? "first" : "later"];
  const trace = traceZeroDt(experiments, time, count);
  const values = trace.get(spread);
  const changes = getDifferences(values);
  const resolution = experiments.getResolution(spread);
  const changedFrames = [...changes.keys()].filter((frame) => Math.abs(changes[frame]) > resolution);
  const lateFrames = changedFrames.filter((frame) => frame >= MIN_CHANGES);
  if (changedFrames.length < MIN_CHANGES && lateFrames.length === 0) return undefined;

  const pattern = spread.field.isCategory ? undefined : findPattern(values, resolution);
  const reseeded =
    !pattern &&
    trace.draws > 0 &&
    getDifferences(traceZeroDt(experiments, time, count, REFERENCE_RATE, 1).get(spread));
  const followsSeed = !!reseeded && changes.some((change, i) => Math.abs(change - reseeded[i]) > resolution);
  if (changedFrames.length < MIN_CHANGES && !followsSeed) return undefined;

  // A speed that is worked out as distance over dt only trembles with rounding.
  const onlyTrembles = getRange(values.slice(MIN_CHANGES)) < tolerance * spread.range;
  if (onlyTrembles && !pattern && !followsSeed && !isLarge) return undefined;

  // Position Verlet also coasts through a zero-dt frame, but by an amount that follows the last real dt.
  if (pattern && "amount" in pattern && time > 0) {
    const [afterShortFrames] = getDifferences(
      traceZeroDt(experiments, time, 1, 2 * REFERENCE_RATE).get(spread),
    );
    if (matchesRatio(2 * afterShortFrames, pattern.amount)) return undefined;
  }
  const isSeed = values.every(Number.isInteger) && median(changes.map(Math.abs)) > MIN_SEED_JUMP;
  const isUncorrelated =
    !pattern &&
    lateFrames.length >= MIN_CHANGES &&
    Math.abs(getAutocorrelation(values)) < MAX_NOISE_CORRELATION + 1 / Math.sqrt(count);
  const isNoise = isSeed || (isUncorrelated && (followsSeed || new Set(values).size > count / 2));
  return {
    time,
    values,
    trace,
    pattern,
    isRandom: followsSeed || (!pattern && hasRandomGaps(changedFrames)),
    isNoise,
  };
}

export function findZeroDtChange(experiments: Experiments, spread: FieldSpread): ZeroDtChange | undefined {
  return experiments.cache(`zero-dt change ${spread.field.index}`, () => {
    for (const time of experiments.cache("moments", () => listMoments(experiments))) {
      const change = tryExperiment(() => findChangeAt(experiments, spread, time));
      if (change) return change;
    }
    return undefined;
  });
}

/** Whether more frames in the same time change a field, directly or through another. */
export function isChangedByExtraFrames(experiments: Experiments, spread: FieldSpread): boolean {
  const { reference } = experiments;
  const padded = experiments.cache("padded", () => {
    const run = experiments.start();
    return tryExperiment(() =>
      experiments.record(run, (sample) =>
        run.play(reference.times.slice(1), () => void run.playZeroDt(1, sample)),
      ),
    );
  });
  return !!padded && experiments.differ(reference, padded, spread);
}

/** The field whose value is added to this one in each frame, if that changes in each frame too. */
export function findSpeedField(
  experiments: Experiments,
  spread: FieldSpread,
  { values, trace, pattern }: ZeroDtChange,
): FieldSpread | undefined {
  const changes = getDifferences(values).slice(0, SPEED_FIT.changes);
  return experiments.spreads.find((other) => {
    if (other.field === spread.field || [other, spread].some(({ field }) => field.kind !== "number"))
      return false;
    const speeds = trace.get(other);
    // The speed may be updated before the position or after it. A spring's position predicts its speed too, but negated.
    const fits = [0, 1].some((lag) => {
      const factor = changes[2] / speeds[2 + lag];
      const isSpring = factor < 0 && !!experiments.drives(spread, other);
      return (
        !isSpring &&
        changes.every((change, i) =>
          isNear(change, factor * speeds[i + lag], SPEED_FIT.margin * Math.abs(changes[2])),
        )
      );
    });
    return (
      fits && changes[2] !== 0 && speeds[1] !== speeds[2] && (experiments.drives(other, spread) ?? !pattern)
    );
  });
}

/** How much of a small push to a field is left after one zero-dt frame. */
export function measureKept(
  experiments: Experiments,
  { field, range }: FieldSpread,
  { time, values }: ZeroDtChange,
): number {
  const run = experiments.startAt(time);
  const push = range / 1000;
  return run.set(field, values[0] + push) ? (run.playZeroDt(1).get([field])[0] - values[1]) / push : NaN;
}

/** How a speed that `read` hides changes from frame to frame. It shows in the position's moves over very short frames. */
export function findHiddenSpeedPattern(experiments: Experiments, spread: FieldSpread): Pattern | undefined {
  if (!isChangedByExtraFrames(experiments, spread)) return undefined;
  for (const time of [0, spread.from].filter(Number.isFinite)) {
    const [speeds, atTwiceTheDt] = [HIDDEN_SPEED.dt, 2 * HIDDEN_SPEED.dt].map((dt) => {
      const frames = [1, 2, 3, 4].map((frame) => time + frame * dt);
      const trace = experiments.cache(`short frames ${time} ${dt}`, () =>
        experiments.trace(frames, experiments.startAt(time)),
      );
      return getDifferences(trace.get(spread)).map((change) => change / dt);
    });
    const [first, second, third] = getDifferences(speeds);
    const share = Math.abs(first / speeds[0]);
    const ignoresDt = matchesRatio(atTwiceTheDt[1] - atTwiceTheDt[0], first, HIDDEN_SPEED.margin);
    if (!(share > HIDDEN_SPEED.minShare) || !ignoresDt) continue;
    const kept = second / first;
    // Very slight friction changes a speed by almost equal amounts too.
    if (isNear(kept, 1, HIDDEN_SPEED.minFriction) && share >= HIDDEN_SPEED.minFriction)
      return { amount: first };
    if (kept > 0 && kept < 1 && isNear(third / second, kept, HIDDEN_SPEED.margin * (1 - kept)))
      return { kept, target: 0 };
  }
  return undefined;
}
