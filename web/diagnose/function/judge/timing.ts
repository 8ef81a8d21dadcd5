// Tells a difference that is only in when something happened, by under a frame, from one that builds up.
import { getDifferences, median } from "../../../util/statistics.ts";
import { findTurns, findWindow, getDistanceOutside } from "../../core/divergence.ts";
import { compareFields, type FieldSpread } from "../runs/compare.ts";
import { getExtremeDisplays } from "../runs/create-setup.ts";
import { type Experiments, type FieldTrace, tryExperiment } from "../runs/experiments.ts";
import { getFrameLengths, listSteadyFrames } from "../runs/frames.ts";

/** A lag is watched for `factor` times the run's length to see whether it grows, unless the run is over `maxSeconds`. */
const LONGER_RUN = { factor: 4, maxSeconds: 30 };
/** The frames of this rate end on the edge of no usual fixed step. */
const FINE_RATE = 233;
/** A field that changes at least this often, in seconds, and this many times, is taking fixed steps. */
const FIXED_STEP = { maxLength: 1 / 15, minCount: 6 };
/** A correct cycle may be this many half turns out by the end: one at each end, and one for a late frame. */
const MAX_TURN_DIFFERENCE = 3;
/** Each input may come a frame early, and this many of those may add up. */
const MAX_EARLY_INPUTS = 3;
/** One long frame is tried at these fractions of the time for which a field moves, and its error is read `settle` frames later. */
const LONG_FRAME = { moments: [0.02, 0.2, 0.4, 0.6, 0.8], settle: 12 };
/** A field is moving while its change is over this fraction of its largest. */
const MIN_MOVING_SHARE = 0.01;
/** Step errors matter if they would add up to this fraction of the tolerance. */
const MIN_ERROR_SHARE = 0.3;

/** A display's usual long frame. A hitch earns no allowance. */
function getLongFrame({ times }: FieldTrace): number {
  const lengths = getFrameLengths(times.slice(1));
  return Math.min(
    lengths.reduce((a, b) => Math.max(a, b)),
    2 * median(lengths),
  );
}

/** The length of the subject's fixed step, or 0 if it has none. */
function findFixedStep({ spreads }: Experiments, fastest: FieldTrace): number {
  const steps = spreads.map((spread) => {
    const times = getDifferences(fastest.get(spread)).flatMap((change, i) =>
      change ? fastest.times[i] : [],
    );
    return times.length >= FIXED_STEP.minCount ? median(getDifferences(times)) : 0;
  });
  return Math.max(0, ...steps.filter((step) => step <= FIXED_STEP.maxLength));
}

/** At each frame, the furthest that a field has so far gone in `slack` at a steady speed. It may have overshot by that much. */
function listOvershoots({ times }: FieldTrace, values: readonly number[], slack: number): number[] {
  const span = Math.ceil(slack / (times[times.length - 1] / (times.length - 1)));
  let furthest = 0;
  return values.map((value, i) => {
    const before = value - values[i - span];
    const after = values[i + span] - value;
    if (before * after > 0) furthest = Math.max(furthest, Math.min(Math.abs(before), Math.abs(after)));
    return furthest;
  });
}

/** Whether each of a trace's values is one that the fastest display has within `slack` of the same time. */
function keepsUp(
  trace: FieldTrace,
  fastest: FieldTrace,
  spread: FieldSpread,
  slack: number,
  margin: number,
): boolean {
  const expected = fastest.get(spread);
  const overshoots = listOvershoots(fastest, expected, slack);
  return trace.get(spread).every((value, i) => {
    const { first, last } = findWindow(fastest.times, trace.times[i], slack);
    if (last + 1 >= expected.length) return true;
    const nearby = expected.slice(first, last + 2);
    const present = nearby.filter((each) => !Number.isNaN(each));
    if (Number.isNaN(value) || present.length === 0)
      return spread.field.name.includes("[") || (Number.isNaN(value) && present.length < nearby.length);
    return spread.field.isCategory
      ? nearby.includes(value)
      : getDistanceOutside(value, present) <= margin + overshoots[last + 1];
  });
}

/** Something that repeats quickly is near every one of its values at any time, so its cycles are counted instead. */
function keepsCount(trace: FieldTrace, fastest: FieldTrace, spread: FieldSpread, margin: number): boolean {
  const [own, expected] = [trace, fastest].map((each) =>
    findTurns(each.get(spread), margin).map(({ index }) => each.times[index]),
  );
  const isTooQuickToSee = expected.some((time, i) => time - expected[i - 2] < 2 * getLongFrame(trace));
  return isTooQuickToSee || Math.abs(own.length - expected.length) <= MAX_TURN_DIFFERENCE;
}

/**
 * A step's error can look like a lag too. But it is made in every frame, and a lag only where something happens. So one
 * long frame is put among short ones, at a few ordinary moments.
 */
function hasStepError(experiments: Experiments, spread: FieldSpread, frameLength: number): boolean {
  const { setup, horizon } = experiments;
  const values = experiments.traceAt(FINE_RATE).get(spread);
  const sizes = getDifferences(values).map((change) => Math.abs(change) || 0);
  const minSize =
    MIN_MOVING_SHARE * sizes.reduce((max, size, i) => Math.max(max, Math.min(size, sizes[i + 1] ?? 0)), 0);
  const span = Math.max(Math.round(frameLength * FINE_RATE), 2);
  const length = span + LONG_FRAME.settle;
  const starts = [...sizes.keys()].filter(
    (i) =>
      minSize > 0 &&
      i + length < values.length &&
      sizes.slice(i, i + span + 1).every((size) => size > minSize),
  );
  if (starts.length < span) return false;
  const errors = (setup.isLarge ? [0.5] : LONG_FRAME.moments).map((share) => {
    const start = starts[Math.floor(share * starts.length)];
    const frames = listSteadyFrames(FINE_RATE, (start + length) / FINE_RATE).toSpliced(start, span - 1);
    return (
      Math.abs(
        experiments.cache(`one long frame ${start}`, () => experiments.readAfter(frames))(spread) -
          values[start + length],
      ) || 0
    );
  });
  // A large state affords only the start of the run. What still moves at the end of that is assumed to go on.
  const unseenFrames =
    sizes[sizes.length - 1] > minSize ? Math.max(horizon * FINE_RATE - sizes.length, 0) : 0;
  return (
    median(errors) * (1 + (starts.length + unseenFrames) / span) >
    MIN_ERROR_SHARE * setup.tolerance * spread.range
  );
}

export function isOnlyTiming(experiments: Experiments, spread: FieldSpread): boolean {
  const { setup } = experiments;
  const displays = setup.isLarge ? getExtremeDisplays(setup) : setup.displays;
  const traceDisplays = (seconds: number): FieldTrace[] =>
    experiments.cache(`displays for ${seconds}`, () =>
      displays.map((display) => experiments.trace(display.listFrames(seconds))),
    );
  const margin = setup.tolerance * spread.range;

  function agreeWithin(frames: number, traces: FieldTrace[]): boolean {
    const fastest = traces.reduce((a, b) => (b.times.length > a.times.length ? b : a));
    const step = experiments.cache(`step ${fastest.times.length}`, () => findFixedStep(experiments, fastest));
    return traces.every((trace) => {
      const slack = frames * (Math.max(getLongFrame(trace), step) + getLongFrame(fastest));
      return (
        trace === fastest ||
        (keepsUp(trace, fastest, spread, slack, margin) && keepsCount(trace, fastest, spread, margin))
      );
    });
  }

  // For a large state, the cheaper test comes first, and the run ends just after the widest spread.
  if (setup.isLarge && hasStepError(experiments, spread, 1 / 30)) return false;
  const lastSpread = Math.max(...experiments.spreads.map(({ at }) => at));
  const traces = traceDisplays(setup.isLarge ? Math.min(setup.seconds, lastSpread + 0.1) : setup.seconds);
  if (setup.inputs.length > 0 && agreeWithin(Math.min(setup.inputs.length, MAX_EARLY_INPUTS), traces)) {
    const aligned = experiments.cache("aligned inputs", () => compareFields(setup, true).spreads);
    if (!aligned.some((each) => each.field === spread.field && each.spread > setup.tolerance)) return true;
  }
  if (!agreeWithin(1, traces) || hasStepError(experiments, spread, Math.max(...traces.map(getLongFrame))))
    return false;
  const canRunLonger = !setup.isLarge && setup.seconds <= LONGER_RUN.maxSeconds;
  const longer = canRunLonger && tryExperiment(() => traceDisplays(LONGER_RUN.factor * setup.seconds));
  return !longer || agreeWithin(1, longer);
}
