// What a subject does in frames of no length. Whatever goes on changing then is counted in frames.
import { median, sum } from "../../../util/statistics.ts";
import type { Gap } from "../runs/compare.ts";
import { changesIn, type Evidence, near, type Track, tentatively } from "../runs/evidence.ts";
import { steady } from "../runs/frames.ts";
import { Trial } from "../runs/trial.ts";

/** Steps of one size, or steps that multiply the distance from a target by one factor. */
export type Shape = { by: number } | { kept: number; target: number };

export interface Restlessness {
  /** When the instants began, and the field's values through them. */
  readonly time: number;
  readonly values: readonly number[];
  readonly track: Track;
  readonly shape: Shape | undefined;
  /** Its changes come by chance. */
  readonly random: boolean;
  /** It is drawn afresh each frame, like a generator's seed or a screen's shake, and does not build up. */
  readonly noise: boolean;
}

/** The shape of a field's first few changes. */
export function shapeOf(values: readonly number[], grain: number): Shape | undefined {
  const steps = changesIn(values);
  const stops = steps.findIndex((step) => !(Math.abs(step) > grain));
  const moving = stops < 0 ? steps.length : stops;
  if (moving < 3) return undefined;
  const largest = Math.max(...values.slice(0, 5).map(Math.abs));
  const single = values.slice(1, 5).every((value) => Math.fround(value) === value);
  const slack = 1e-6 * Math.abs(steps[0]) + (single ? 3e-7 : 1e-14) * largest;
  const whole = values.slice(0, 25).every(Number.isInteger);
  // The last change before it stops may be cut short by a clamp.
  const count = Math.max(Math.min(whole ? 24 : 4, stops < 0 ? moving : moving - 1), 3);
  if (steps.slice(0, Math.min(count, 8)).every((step) => near(step, steps[0], slack)))
    return { by: steps[0] };

  const [first, last] = [0, count - 1];
  const slope = (steps[last] - steps[first]) / (values[last] - values[first]);
  const fits = steps
    .slice(0, count)
    .every((step, i) =>
      near(step, steps[0] + slope * (values[i] - values[0]), whole && count > 12 ? 1 : slack),
    );
  const target = values[0] - steps[0] / slope;
  return fits && slope > -1
    ? { kept: 1 + slope, target: Math.abs(target) < 1e-6 * largest ? 0 : target }
    : undefined;
}

function correlationOf(values: readonly number[]): number {
  const mean = sum(values) / values.length;
  const offsets = values.map((value) => value - mean);
  return (
    sum(offsets.slice(1).map((offset, i) => offset * offsets[i])) / sum(offsets.map((offset) => offset ** 2))
  );
}

/** Events at uneven spacings, as no counter of frames makes them. */
function isErratic(changed: readonly number[]): boolean {
  const spacings = changesIn(changed);
  const usual = median(spacings);
  return (
    new Set(spacings).size >= 4 &&
    sum(spacings.map((each) => Math.abs(each - usual))) > 0.4 * sum(spacings) &&
    Math.abs(correlationOf(spacings)) < 0.5
  );
}

/** Where something may be happening: at the start, all through, and just after each field or input begins. */
function momentsIn(evidence: Evidence): number[] {
  const { setup, gaps, horizon } = evidence;
  const usual = evidence.at(60);
  const onsets = gaps.map((gap) => usual.times[1 + changesIn(usual.of(gap)).findIndex(Boolean)]);
  const inputs = setup.inputs.slice(0, 8).map(([time]) => time + 1 / 60);
  const others = [
    0.1,
    ...inputs,
    ...gaps.map(({ at }) => at),
    ...[0.25, 0.5, 0.75].map((share) => share * horizon),
  ];
  const frames = [0, ...onsets, ...others].map((time) => Math.ceil(60 * Math.min(time, horizon) - 1e-6));
  return [...new Set(frames)].slice(0, setup.large ? 2 : 20).map((frame) => frame / 60);
}

/** Plays up to a time, and then some frames of no length. */
export function instantsAfter(
  evidence: Evidence,
  time: number,
  count: number,
  rate = 60,
  laterSeed = 0,
): Track & { draws: number } {
  return evidence.once(`${count} instants ${time} ${rate} ${laterSeed}`, () => {
    const trial = new Trial(evidence.setup, 0, laterSeed).play(steady(rate, time));
    const before = trial.draws;
    return { ...evidence.record(trial, (note) => trial.idle(count, note)), draws: trial.draws - before };
  });
}

function restlessnessAt(evidence: Evidence, gap: Gap, time: number): Restlessness | undefined {
  const count = evidence.setup.large ? 32 : time === 0 ? 2000 : 250;
  const track = instantsAfter(evidence, time, count);
  const [values, grain] = [track.of(gap), evidence.grain(gap)];
  const changedIn = (series: readonly number[]): number[] =>
    changesIn(series).flatMap((step, i) => (Math.abs(step) > grain ? i : []));
  const changed = changedIn(values);
  // The first few may only finish what the last frame began.
  const late = changed.filter((i) => i >= 3);
  if (changed.length < 3 && late.length === 0) return undefined;
  const shape = gap.field.isLabel ? undefined : shapeOf(values, grain);
  const again =
    !shape && track.draws > 0 ? changesIn(instantsAfter(evidence, time, count, 60, 1).of(gap)) : undefined;
  const reseeded = !!again && changesIn(values).some((step, i) => Math.abs(step - again[i]) > grain);
  if (changed.length < 3 && !reseeded) return undefined;

  // A speed worked out as distance over dt only trembles with rounding.
  const settled = values.slice(3);
  const trembles = Math.max(...settled) - Math.min(...settled) < evidence.setup.tolerance * gap.scale;
  if (trembles && !shape && !reseeded && !evidence.setup.large) return undefined;

  // Position Verlet also coasts through an instant, but by an amount that follows the last dt.
  if (shape && "by" in shape && time > 0) {
    const [finer] = changesIn(instantsAfter(evidence, time, 1, 120).of(gap));
    if (near(finer / shape.by, 0.5, 0.1)) return undefined;
  }
  const varied = new Set(values).size > count / 2;
  const huge = values.every(Number.isInteger) && median(changesIn(values).map(Math.abs)) > 1e6;
  const white = !shape && late.length > 2 && Math.abs(correlationOf(values)) < 0.2 + 1 / Math.sqrt(count);
  const noise = huge || (white && (reseeded || varied));
  return { time, values, track, shape, random: reseeded || (!shape && isErratic(changed)), noise };
}

export function restlessnessOf(evidence: Evidence, gap: Gap): Restlessness | undefined {
  return evidence.once(`restless ${gap.field.index}`, () => {
    for (const time of evidence.once("moments", () => momentsIn(evidence))) {
      const found = tentatively(() => restlessnessAt(evidence, gap, time));
      if (found) return found;
    }
    return undefined;
  });
}

/** Whether more frames in the same time change a field: by its own doing, or through another. */
export function countsFrames(evidence: Evidence, gap: Gap): boolean {
  const usual = evidence.at(60);
  const padded = evidence.once("padded", () => {
    const trial = evidence.begin();
    return tentatively(() =>
      evidence.record(trial, (note) => trial.play(usual.times.slice(1), () => void trial.idle(1, note))),
    );
  });
  return !!padded && evidence.part(usual, padded, gap);
}
