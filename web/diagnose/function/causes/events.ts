// Faults in things that happen at a moment: an impulse, and a timer's firing.
import { median } from "../../../util/statistics.ts";
import { formatDuration, formatNumber } from "../../../util/text/index.ts";
import type { Gap } from "../runs/compare.ts";
import { changesIn, type Evidence, near, type Track } from "../runs/evidence.ts";
import { steady } from "../runs/frames.ts";
import { type Finding, type Line, literal, numbersIn, pathOf, secondsIn } from "./finding.ts";

/** A frame whose change stands out from those on both sides, and by how much. */
interface Spike {
  readonly frame: number;
  readonly size: number;
}

function spikesIn(values: readonly number[], grain: number): Spike[] {
  const steps = changesIn(values);
  return steps.flatMap((step, frame) => {
    const [after, before] = [step - steps[frame + 1], step - (steps[frame - 1] ?? steps[frame + 1])];
    const calm = Math.abs(steps[frame + 1] - steps[frame + 2]);
    const size = Math.abs(after) < Math.abs(before) ? after : before;
    return after * before > 0 && Math.abs(size) > Math.max(4 * calm, grain) ? [{ frame, size }] : [];
  });
}

function impulseLine(evidence: Evidence, gap: Gap, size: number): Line | undefined {
  const [fine, coarse] = [evidence.at(960), spikesIn(evidence.at(120).of(gap), evidence.grain(gap))];
  const moments = spikesIn(fine.of(gap), evidence.grain(gap))
    .filter((spike) => near(spike.size * 960, size, 0.1 * Math.abs(size)))
    .map(({ frame }) => (frame + 0.5) / 960)
    // A landing mirrors its jump, but comes at another time on each display.
    .filter((time) => coarse.some(({ frame }) => near((frame + 0.5) / 120, time, 1 / 120)));
  const mend: Line["trial"]["mend"] = (trial, dt, update) => {
    if (moments.some((time) => time < trial.time && time >= trial.time - dt))
      trial.set(gap.field, trial.get([gap.field])[0] + size * (1 / 60 - dt));
    update();
  };
  const code = `${pathOf(evidence.setup, gap)} ${size < 0 ? "-" : "+"}= ${literal(Math.abs(size) / 60)};`;
  return {
    code,
    where: `in place of the impulse of ${literal(Math.abs(size), 3)} * ${secondsIn(evidence.setup)}`,
    trial: { mend },
  };
}

export function impulse(evidence: Evidence, gap: Gap): Finding | undefined {
  if (gap.field.isLabel) return undefined;
  // In the field, or else in a speed that shows only as the field's slope.
  for (const slope of [false, true]) {
    const seriesOf = (track: Track, rate: number): readonly number[] =>
      slope ? [0, ...changesIn(track.of(gap)).map((step) => step * rate)] : track.of(gap);
    const [coarse, fine] = [120, 240].map((rate) =>
      spikesIn(seriesOf(evidence.at(rate), rate), 100 * evidence.grain(gap)),
    );
    const spike = coarse
      .slice(0, 8)
      .find(({ frame, size }) =>
        fine.some((other) => near(other.frame, 2 * frame + 0.5, 2.5) && near(other.size / size, 0.5, 0.03)),
      );
    if (!spike) continue;

    // If so, the length of that one frame decides what follows, and that of the later ones hardly matters.
    const [turn, end] = [(spike.frame + 1) / 120, (spike.frame + 5) / 120];
    const mixed = evidence
      .follow([...steady(120, turn), ...steady(240, end).filter((time) => time > turn + 1e-6)])
      .of(gap);
    const [slow, fast] = [120, 240].map((rate) => seriesOf(evidence.at(rate), rate)[Math.round(end * rate)]);
    const last = slope ? 240 * (changesIn(mixed).at(-1) as number) : (mixed.at(-1) as number);
    if (
      !(
        Math.abs(last - slow) < 0.25 * Math.abs(fast - slow) &&
        Math.abs(fast - slow) > 0.2 * Math.abs(spike.size)
      )
    )
      continue;

    const size = 120 * spike.size;
    const text = `A one-off impulse is multiplied by dt: at ${formatDuration(spike.frame / 120)}, ${slope ? "the speed of " : ""}${gap.field.name} jumps by ${formatNumber(size / 30)} at 30 fps but ${formatNumber(size / 144)} at 144 fps. An impulse is applied once, so it must not be scaled by dt.`;
    return {
      kind: "impulse-times-dt",
      indirect: slope,
      gap,
      text,
      line: () => (slope ? undefined : impulseLine(evidence, gap, size)),
    };
  }
  return undefined;
}

/** The frames in which a field does something other than its usual. */
function firingsIn(track: Track, gap: Gap, grain: number): number[] {
  const steps = changesIn(track.of(gap));
  const usual = median(steps.filter(Number.isFinite));
  // A sawtooth fires when it goes against its slope, and a count or a switch whenever it changes.
  return steps.flatMap((step, frame) =>
    (usual === 0 ? Math.abs(step) > grain : step * usual <= 0 && Math.abs(step - usual) > grain) ? frame : [],
  );
}

function commonest(values: readonly number[]): [value: number, share: number] {
  const value = median(values);
  return [value, values.filter((each) => each === value).length / values.length];
}

/** For a timer that runs at one a second, and is set back to the same value whenever it fires. */
function remainderLine(evidence: Evidence, period: number, meant: number): Line | undefined {
  const { setup } = evidence;
  for (const gap of evidence.gaps) {
    const values = evidence.at(60).of(gap);
    const slope = 60 * median(changesIn(values));
    const unit = [1, 1000].find((each) => near(Math.abs(slope), each, 1e-3 * each));
    const resets = firingsIn(evidence.at(60), gap, evidence.grain(gap)).map((frame) => values[frame + 1]);
    if (!unit || resets.length === 0 || resets.some((value) => !near(value, resets[0], 1e-9))) continue;
    const [path, amount, sign] = [pathOf(setup, gap), literal(period * unit, 6), Math.sign(slope)];
    const mend: Line["trial"]["mend"] = (trial, dt, update) => {
      const [before] = trial.get([gap.field]);
      update();
      const due = before + sign * unit * dt;
      if (trial.get([gap.field])[0] === resets[0] && dt > 1e-9 && !near(due, resets[0], 1e-9))
        trial.set(gap.field, due - sign * Number(amount));
    };
    const frame =
      unit === setup.second
        ? setup.signature.dt
        : unit === 1
          ? secondsIn(setup)
          : `1000 * ${setup.signature.dt}`;
    // One that counts down may have run far below zero while idle, and must not then fire a burst.
    const code = sign > 0 ? `${path} -= ${amount};` : `${path} = Math.max(${path}, -${frame}) + ${amount};`;
    const keeps = near(period, meant, 0.001) ? "" : ` (${amount} is its actual interval at 60 fps)`;
    return { code, where: `in place of ${path} = ${literal(resets[0])}${keeps}`, trial: { mend } };
  }
  return undefined;
}

export function droppedRemainder(evidence: Evidence, gap: Gap): Finding | undefined {
  const seconds = Math.min(4 * evidence.horizon, Math.max(evidence.horizon, 8));
  const spacingsAt = (rate: number, length = seconds): number[] =>
    changesIn(firingsIn(evidence.at(rate, length), gap, evidence.grain(gap)));
  const short = spacingsAt(1999, evidence.horizon);
  const fine = short.length >= 4 ? short : spacingsAt(1999);
  const [frames, share] = commonest(fine);
  const interval = (frames - 0.5) / 1999;
  if (
    !(fine.length >= 2 && frames >= 3) ||
    fine.filter((each) => near(each, frames, 1)).length < 0.6 * fine.length
  )
    return undefined;

  // Dropping it makes every wait a whole number of frames, rounded up. Carrying it mixes that number with one less.
  const telling = [37, 43, 53, 61, 71, 83, 97, 113, 131].filter(
    (rate) => interval * rate > 1 && near((interval * rate) % 1, 0.35, 0.22),
  );
  const drops = (rate: number): boolean => {
    const [usual, often] = commonest(spacingsAt(rate));
    return usual === Math.ceil(interval * rate) && often >= 0.75 * share;
  };
  const rates =
    telling.length >= 2
      ? telling
      : [149, 211, 277, 307, 353, 401, 457].filter(
          (rate) => interval * rate > 1 && near((interval * rate) % 1, 0.35, 0.22),
        );
  const { name } = gap.field;
  const inMs = (time: number): string => `${formatNumber(1000 * time)} ms`;
  const written = numbersIn(evidence.setup)
    .flatMap((value) => [value, value / 1000])
    .find((value) => near(value, interval, 0.0006));
  const about = written ? `every ${inMs(written)}` : `about every ${inMs(interval)}`;
  if (rates.length > 0 && rates.slice(0, 3).every(drops)) {
    const [period, slow, fast] = [60, 30, 144].map(
      (rate) => (median(spacingsAt(rate)) || Math.ceil(interval * rate)) / rate,
    );
    const speeds = changesIn(evidence.at(60).of(gap)).map((step) => 60 * Math.abs(step));
    const travels = ![0, 1, 1000].some((unit) => near(median(speeds), unit, 1e-3 * unit));
    const bounces = evidence.gaps.some((each) => {
      const values = evidence.at(60).of(each);
      return values.some((value) => value === -values[0]) && new Set(values).size === 2;
    });
    const fault =
      bounces || travels
        ? `The rest of the frame's time is lost at each ${bounces ? "bounce" : "reset"}: ${name} should ${bounces ? "bounce" : "reset"}`
        : `A timer drops its remainder: ${name} should trigger`;
    const text = `${fault} ${about}, but each interval is rounded up to whole frames. That makes it ${inMs(slow)} at 30 fps, ${inMs(period)} at 60 fps and ${inMs(fast)} at 144 fps.`;
    return { kind: "dropped-remainder", gap, text, line: () => remainderLine(evidence, period, interval) };
  }

  const sizes = [0.4, 0.2].map((share) =>
    median(changesIn(evidence.at(share / interval).of(gap)).map(Math.abs)),
  );
  const [once] = changesIn(evidence.at(1999).of(gap)).filter(Boolean).map(Math.abs);
  if (interval > 1 / 25 || !sizes.every((size) => near(size, once, 1e-6 * once))) return undefined;
  const text = `A timer fires at most once a frame: ${name} should trigger ${about}, so it falls behind when a frame is longer than that. Use a while loop instead of an if.`;
  return { kind: "dropped-remainder", gap, text };
}
