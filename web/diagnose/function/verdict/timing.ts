// Tells a difference that is only when something happened, by under a frame, from one that builds up.
import { median } from "../../../util/statistics.ts";
import { compare, type Gap } from "../runs/compare.ts";
import { changesIn, type Evidence, type Track, tentatively } from "../runs/evidence.ts";
import { lengthsOf, steady } from "../runs/frames.ts";
import { extremesOf } from "../runs/setup.ts";

/** Lateness is watched for this many times the run's length, to see whether it grows. */
const LONGER = 4;
/** Its frames end on no usual step's edge. */
const FINE_RATE = 233;
/** A fixed step may be this long, and then stands in for a frame. */
const LONGEST_STEP = 1 / 15;

/** A display's usual long frame. A hitch is no allowance. */
function frameOf({ times }: Track): number {
  const lengths = lengthsOf(times.slice(1));
  return Math.min(
    lengths.reduce((a, b) => Math.max(a, b)),
    2 * median(lengths),
  );
}

/** The step of a subject that has fixed ones, or 0. */
function stepOf(evidence: Evidence, fastest: Track): number {
  const steps = evidence.gaps.map((gap) => {
    const changed = changesIn(fastest.of(gap)).flatMap((step, i) => (step ? fastest.times[i] : []));
    return changed.length > 5 ? median(changesIn(changed)) : 0;
  });
  return Math.max(0, ...steps.filter((step) => step <= LONGEST_STEP));
}

/** At each frame, the furthest that a field has so far gone in `slack` while keeping its speed. A jump is no speed. */
function stridesOf({ times }: Track, values: readonly number[], slack: number): number[] {
  const span = Math.ceil(slack / (times[times.length - 1] / (times.length - 1)));
  let furthest = 0;
  return values.map((value, i) => {
    const [before, after] = [value - values[i - span], values[i + span] - value];
    if (before * after > 0) furthest = Math.max(furthest, Math.min(Math.abs(before), Math.abs(after)));
    return furthest;
  });
}

/** Whether each of a track's values is one that the fastest display has within `slack`, give or take a stride that it once overshot by. */
function keepsUp(track: Track, fastest: Track, gap: Gap, slack: number, margin: number): boolean {
  const [{ times }, values] = [fastest, fastest.of(gap)];
  const strides = stridesOf(fastest, values, slack);
  let first = 0;
  return track.of(gap).every((value, i) => {
    const time = track.times[i];
    while (times[first + 1] <= time - slack) first++;
    let last = first;
    while (times[last] < time + slack) last++;
    if (last >= times.length) return true;
    const around = values.slice(first, last + 1);
    const there = around.filter((each) => !Number.isNaN(each));
    if (Number.isNaN(value) || there.length === 0)
      return gap.field.name.includes("[") || (Number.isNaN(value) && there.length < around.length);
    if (gap.field.isLabel) return around.includes(value);
    return Math.max(Math.min(...there) - value, value - Math.max(...there)) <= margin + strides[last];
  });
}

/** The times at which a field turns back by more than a margin. */
function turnsOf(track: Track, gap: Gap, margin: number): number[] {
  const values = track.of(gap);
  const turns: number[] = [];
  let [extreme, heading] = [values[0], 0];
  for (const [i, value] of values.entries()) {
    if (Number.isNaN(extreme) || (value - extreme) * heading > 0) extreme = value;
    else if (Math.abs(value - extreme) > margin) {
      [extreme, heading] = [value, Math.sign(value - extreme)];
      turns.push(track.times[i]);
    }
  }
  return turns;
}

/** Something that repeats quickly is near every one of its values at any time, so its cycles are counted instead. */
function keepsCount(track: Track, fastest: Track, gap: Gap, margin: number): boolean {
  const [own, expected] = [track, fastest].map((each) => turnsOf(each, gap, margin));
  const tooQuick = expected.some((time, i) => time - expected[i - 2] < 2 * frameOf(track));
  return tooQuick || Math.abs(own.length - expected.length) <= 3;
}

/**
 * A step's error can look like lateness too. But it is made in every frame, and lateness only where
 * something happens. So one long frame is put among short ones, at a few ordinary moments.
 */
function errsEveryFrame(evidence: Evidence, gap: Gap, frame: number): boolean {
  const fine = evidence.at(FINE_RATE);
  const values = fine.of(gap);
  const steps = changesIn(values).map((step) => Math.abs(step) || 0);
  const brisk = 0.01 * steps.reduce((most, step, i) => Math.max(most, Math.min(step, steps[i + 1] ?? 0)), 0);
  const [span, rest] = [Math.max(Math.round(frame * FINE_RATE), 2), 12];
  const starts = [...steps.keys()].filter(
    (i) =>
      brisk > 0 &&
      i + span + rest < values.length &&
      steps.slice(i, i + span + 1).every((step) => step > brisk),
  );
  if (starts.length < span) return false;
  const errors = (evidence.setup.large ? [0.5] : [0.02, 0.2, 0.4, 0.6, 0.8]).map((share) => {
    const i = starts[Math.floor(share * starts.length)];
    const ends = steady(FINE_RATE, (i + span + rest) / FINE_RATE).toSpliced(i, span - 1);
    return (
      Math.abs(
        evidence.once(`one long frame ${i}`, () => evidence.after(ends))(gap) - values[i + span + rest],
      ) || 0
    );
  });
  // A large state affords only the start of the run. What still moves at the end of that is taken to go on.
  const unseen =
    steps[steps.length - 1] > brisk ? Math.max(evidence.horizon * FINE_RATE - steps.length, 0) : 0;
  return median(errors) * (1 + (starts.length + unseen) / span) > 0.3 * evidence.setup.tolerance * gap.scale;
}

export function isOnlyTiming(evidence: Evidence, gap: Gap): boolean {
  const { setup } = evidence;
  const tracksFor = (seconds: number): Track[] =>
    evidence.once(`displays for ${seconds}`, () =>
      (setup.large ? extremesOf(setup) : setup.displays).map(({ until }) => evidence.follow(until(seconds))),
    );
  const margin = setup.tolerance * gap.scale;

  function agree(tracks: Track[], frames: number): boolean {
    const fastest = tracks.reduce((a, b) => (b.times.length > a.times.length ? b : a));
    const step = evidence.once(`step ${fastest.times.length}`, () => stepOf(evidence, fastest));
    return tracks.every((track) => {
      const slack = frames * (Math.max(frameOf(track), step) + frameOf(fastest));
      return (
        track === fastest ||
        (keepsUp(track, fastest, gap, slack, margin) && keepsCount(track, fastest, gap, margin))
      );
    });
  }

  // For a large state the cheaper test comes first.
  if (setup.large && errsEveryFrame(evidence, gap, 1 / 30)) return false;
  const usual = tracksFor(
    setup.large
      ? Math.min(setup.seconds, Math.max(...evidence.gaps.map(({ at }) => at)) + 0.1)
      : setup.seconds,
  );
  // Each input may come a frame early, and a few may add up. That is all, if the displays agree once they see them together.
  if (setup.inputs.length > 0 && agree(usual, Math.min(setup.inputs.length, 3))) {
    const apart = evidence.once("at inputs", () =>
      compare(setup, true).gaps.filter(({ spread }) => spread > setup.tolerance),
    );
    if (!apart.some(({ field }) => field === gap.field)) return true;
  }
  if (!agree(usual, 1) || errsEveryFrame(evidence, gap, Math.max(...usual.map(frameOf)))) return false;
  const longer =
    setup.large || setup.seconds > 30 ? undefined : tentatively(() => tracksFor(LONGER * setup.seconds));
  return !longer || agree(longer, 1);
}
