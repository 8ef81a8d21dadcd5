// Faults in how a press reaches the update.
import { formatDuration } from "../../../util/text/index.ts";
import type { Gap } from "../runs/compare.ts";
import { changesIn, type Evidence, near } from "../runs/evidence.ts";
import { steady } from "../runs/frames.ts";
import type { Finding } from "./finding.ts";

function tiedToFrames(
  { setup }: Evidence,
  gap: Gap,
  time: number,
  missed: boolean,
  doubled: boolean,
): Finding {
  const [, flag] = /(\w+(?:\.\w+)+)\s*=\s*(?:true|!0)/.exec(String(setup.subject.input)) ?? [];
  const cure = flag
    ? `Move ${flag} = false into the fixed step that reads it, or use InputQueue from timestep-lab/time.`
    : "Buffer each press until one fixed step has consumed it, as InputQueue from timestep-lab/time does.";
  const how = [
    missed && "a frame with no step misses the press",
    doubled && "a frame with two steps applies the press twice",
  ]
    .filter(Boolean)
    .join(", and ");
  const text = `Input is cleared every frame but read in fixed steps: near ${formatDuration(time)}, ${gap.field.name} shows that ${how}. ${cure}`;
  return { kind: "input-per-frame", gap, text, own: true };
}

/** Gives one input a frame of its own choosing, among frames at 60 fps, and looks a little later. */
export function inputPerFrame(evidence: Evidence, gap: Gap): Finding | undefined {
  const { inputs, large } = evidence.setup;
  for (const [index, [time, event]] of inputs.slice(0, large ? 0 : 4).entries()) {
    const start = Math.floor(60 * time + 1e-6) / 60;
    /** The input's frame is `first` long, and the later ones are `frames` sixtieths. */
    const outcome = (first: number, frames = 1, given = true): number =>
      evidence.once(`input ${index} ${first} ${frames} ${given}`, () => {
        const later = steady(60 / frames, start + 0.2).filter((end) => end > start + first + 1e-6);
        const trial = evidence.begin({
          inputs: [...inputs.slice(0, index), ...(given ? [[start, event] as const] : [])],
        });
        return evidence.after([...steady(60, start), start + first, ...later], trial);
      })(gap);
    const same = (a: number, b: number): boolean => near(a, b, 1e-9 * gap.scale);
    const [usual, without] = [outcome(1 / 60), outcome(1 / 60, 1, false)];
    // Only in fixed steps does it not matter how the frames after it, or a little more of its own, fall.
    if (near(usual, without, 1e-3 * gap.scale) || !same(outcome(1 / 60, 2), usual)) continue;
    if (!same(outcome(1.01 / 60), usual)) continue;
    const [missed, doubled] = [same(outcome(0.001), without), !same(outcome(2 / 60), usual)];
    if (missed || doubled) return tiedToFrames(evidence, gap, time, missed, doubled);
  }
  return undefined;
}

const FAST_RATES = [73, 89, 101, 113, 127, 144, 157, 173, 191, 211, 233, 257, 307, 353];

/** A press that fixed steps read from a flag of the frame acts once for each step of that frame: all or nothing, by luck. */
export function pressPerFrame(evidence: Evidence, gap: Gap): Finding | undefined {
  const { setup } = evidence;
  if (setup.large) return undefined;
  const grain = Math.max(setup.tolerance * gap.scale, evidence.grain(gap));
  const onsets = [60, 30].flatMap((rate) => {
    const steps = changesIn(evidence.at(rate).of(gap)).map((step) =>
      gap.field.isLabel ? Math.sign(Math.abs(step)) : step,
    );
    const quiet = (frame: number): boolean =>
      [1, 2].every((back) =>
        near(steps[frame - back], steps[frame - 3], 0.1 * Math.abs(steps[frame] - steps[frame - 1])),
      );
    const frames = [...steps.keys()].filter(
      (frame) =>
        Math.abs(steps[frame] - steps[frame - 1]) > 0.1 * grain &&
        (frame < 3 ? !steps.slice(0, frame).some(Boolean) : quiet(frame)),
    );
    return frames.slice(0, 4).map((frame) => frame / rate);
  });

  for (const onset of onsets) {
    const [from, to] = [Math.max(onset - 0.0513, 0), onset + 0.0887];
    const effectAt = (rate: number): number => {
      const [before, after] = [from, to].map((time) =>
        evidence.once(`${rate} to ${time}`, () => evidence.after(steady(rate, time)))(gap),
      );
      return after - before;
    };
    const [effects, usual] = [FAST_RATES.map(effectAt), effectAt(60)];
    const levels = effects.toSorted((a, b) => a - b);
    // Two clusters, with far more between them than within either.
    const [widest, range] = [Math.max(...changesIn(levels)), levels[levels.length - 1] - levels[0]];
    const hits = effects.map((effect) => Math.abs(effect - usual) < widest / 2);
    const flips = hits.filter((hit, i) => i > 0 && hit !== hits[i - 1]).length;
    const rarelyHits = (): boolean =>
      [1009, 1511, 2003].filter((rate) => Math.abs(effectAt(rate) - usual) < widest / 2).length <= 1;
    const missed = widest > grain && widest > 0.6 * range && flips >= 2 && rarelyHits();
    const doubled =
      Math.abs(usual) > grain &&
      effects.every((effect) => effect === 0 || near(effect, usual, 1e-6 * grain)) &&
      effects.some(Boolean) &&
      near(effectAt(30), 2 * usual, 1e-6 * grain) &&
      near(effectAt(20), 3 * usual, 1e-6 * grain);
    if (missed || doubled) return tiedToFrames(evidence, gap, onset, missed, doubled);
  }
  return undefined;
}

/** A tap that goes down and up inside one slow frame is never seen by code that polls a flag. */
export function missedTap(evidence: Evidence, gap: Gap): Finding | undefined {
  const { inputs, displays, seconds, tolerance } = evidence.setup;
  const times = inputs.map(([time]) => time);
  const crowded = displays.find(({ until }) => {
    const frames = until(seconds);
    return changesIn(times.map((time) => frames.findIndex((end) => end > time))).some(
      (step, i) => step === 0 && times[i + 1] > times[i],
    );
  });
  if (!crowded) return undefined;
  const ends = [30, 60, 144].map((rate) => evidence.after(steady(rate, gap.at, times))(gap));
  if (Math.max(...ends) - Math.min(...ends) > tolerance * gap.scale) return undefined;
  const text = `Input is polled once a frame: on the display ${crowded.name}, two inputs arrive in the same frame, and ${gap.field.name} misses one. The displays agree when each input gets its own frame. Queue the events, as InputQueue from timestep-lab/time does.`;
  return { kind: "input-per-frame", gap, text };
}
