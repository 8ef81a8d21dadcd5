// Faults of code that counts frames: motion with no dt, a lerp, and a chance.
import { halfLifeFromRate, rateFromChance, rateFromLerpFactor } from "../../../time/index.ts";
import { formatNumber, formatPercent } from "../../../util/text/index.ts";
import { motionLine } from "../advice/motion.ts";
import type { Gap } from "../runs/compare.ts";
import { changesIn, type Evidence, near } from "../runs/evidence.ts";
import { steady } from "../runs/frames.ts";
import { Trial } from "../runs/trial.ts";
import { countsFrames, instantsAfter, type Restlessness, restlessnessOf } from "../verdict/instants.ts";
import { type Finding, type Line, literal, numbersIn, secondsIn } from "./finding.ts";
import { roundedUp } from "./rounding.ts";

const EVEN_SO = "every frame, regardless of dt";

function smoothing(gap: Gap, what: string, kept: number): Finding {
  const halfLife = halfLifeFromRate(rateFromLerpFactor(1 - kept, 60));
  const text = `A per-frame lerp or friction: ${what} moves ${formatNumber(100 * (1 - kept))}% of the way to its target ${EVEN_SO}. At 60 fps that is a half-life of ${formatNumber(halfLife)} s.`;
  return { kind: "per-frame-smoothing", gap, halfLife, text, own: true };
}

/** The field whose value is added to this one each frame, if that changes each frame too. */
function speedOf(evidence: Evidence, gap: Gap, { values, track, shape }: Restlessness): Gap | undefined {
  const steps = changesIn(values).slice(0, 5);
  return evidence.gaps.find((other) => {
    if (other.field === gap.field || [other, gap].some(({ field }) => field.kind !== "number")) return false;
    const speeds = track.of(other);
    const fits = [0, 1].some((lag) => {
      const share = steps[2] / speeds[2 + lag];
      return steps.every((step, i) => near(step, share * speeds[i + lag], 1e-4 * Math.abs(steps[2])));
    });
    return fits && speeds[1] !== speeds[2] && (evidence.drives(other, gap) ?? !shape);
  });
}

/** How much of a push to a field is left after one instant. */
function keptOf(evidence: Evidence, gap: Gap, { time, values }: Restlessness): number {
  const [trial, push] = [evidence.begin().play(steady(60, time)), 1e-3 * gap.scale];
  return trial.set(gap.field, values[0] + push)
    ? (trial.idle(1).get([gap.field])[0] - values[1]) / push
    : NaN;
}

function chanceLine(evidence: Evidence, probability: number): Line | undefined {
  const { source } = evidence.setup.signature;
  const [test, roll] =
    new RegExp(`([\\w$.]+\\(\\))\\s*<=?\\s*0?${String(probability).slice(1).replace(".", "\\.")}\\b`).exec(
      source,
    ) ?? [];
  // Likelier events would often come two to a slow frame, and a roll gives only one.
  if (!test || probability > 0.1) return undefined;
  const code = `${roll} < chance(${literal(rateFromChance(probability, 60))}, ${secondsIn(evidence.setup)})`;
  return { code, where: `in place of ${test}`, trial: {} };
}

function rolled(name: string, odds = ""): string {
  return `A per-frame random chance: ${name} can change ${EVEN_SO}${odds}. A higher frame rate makes it happen more often.`;
}

function chance(evidence: Evidence, gap: Gap, { time }: Restlessness): Finding {
  const frames = Math.min(evidence.setup.budget, 20_000);
  const events = changesIn(instantsAfter(evidence, time, frames).of(gap)).filter(Boolean).length;
  const name = gap.field.name;
  const found = { kind: "per-frame-chance", gap } as const;
  if (events > 0.9 * frames)
    return {
      ...found,
      text: `A per-frame random step: ${name} moves by a random amount ${EVEN_SO}, so a higher frame rate moves it further.`,
    };
  const written = numbersIn(evidence.setup)
    .filter((value) => events >= 10 && near(events, value * frames, 4 * Math.sqrt(events)))
    .sort((a, b) => Math.abs(a * frames - events) - Math.abs(b * frames - events))[0];
  const odds = written ? `, with a probability of ${formatPercent(written)}` : "";
  return {
    ...found,
    text: rolled(name, odds),
    line: () => (written ? chanceLine(evidence, written) : undefined),
  };
}

/** A large state affords too few instants for one item to show a rare chance, but the rest of its list does. */
function chanceInList(evidence: Evidence, gap: Gap): Finding | undefined {
  const kin = evidence.setup.fields.kinOf(gap.field);
  const [once, again] = [1, 2].map((seed) => new Trial(evidence.setup, 0, seed).idle(8).get(kin));
  if (once.every((value, i) => Object.is(value, again[i]))) return undefined;
  return { kind: "per-frame-chance", gap, text: rolled(gap.field.pattern) };
}

export function perFrame(evidence: Evidence, gap: Gap): Finding | undefined {
  const restless = restlessnessOf(evidence, gap);
  if (!restless && evidence.setup.large && gap.seeds) return chanceInList(evidence, gap);
  if (!restless || restless.noise) return undefined;
  const { shape } = restless;
  const name = gap.field.name;
  const missing = (text: string, more?: Partial<Finding>): Finding => ({
    kind: "dt-missing",
    gap,
    text,
    ...more,
  });
  const line = (): Line | undefined => motionLine(evidence, gap, restless);
  if (restless.random) return chance(evidence, gap, restless);

  if (shape && "by" in shape)
    return (
      roundedUp(evidence, gap, restless.time, shape.by) ??
      missing(`dt is missing: ${name} changes by ${formatNumber(shape.by)} ${EVEN_SO}.`, { line, own: true })
    );
  const speed = speedOf(evidence, gap, restless);
  if (speed)
    return missing(
      `Motion is counted in frames: ${speed.field.name} is added to ${name} ${EVEN_SO}, and also changes every frame. The trajectory is the same, but it plays faster at a higher frame rate.`,
      { includes: [speed], own: true },
    );
  if (shape) {
    if (shape.kept < 1)
      return { ...smoothing(gap, name, shape.kept), line, own: keptOf(evidence, gap, restless) !== 0 };
    return missing(`dt is missing: ${name} grows by a factor of ${literal(shape.kept)} ${EVEN_SO}.`, {
      line,
    });
  }
  // A lerp toward something that itself moves each frame has no plain shape.
  const kept = gap.field.kind === "number" ? keptOf(evidence, gap, restless) : NaN;
  const chases = (other: Gap): boolean =>
    !!restlessnessOf(evidence, other) && !!evidence.drives(other, gap) && !evidence.drives(gap, other);
  if (kept > 0 && kept < 0.9999 && evidence.gaps.some(chases)) return smoothing(gap, name, kept);
  return missing(
    `The update counts frames, not time: ${name} keeps changing when dt is 0, so it changes sooner at a higher frame rate.`,
  );
}

/** A speed that cannot be read shows in the position: its moves change in the same way, whatever the dt. */
export function hiddenSpeed(evidence: Evidence, gap: Gap): Finding | undefined {
  if (!countsFrames(evidence, gap)) return undefined;
  const what = `the speed of ${gap.field.name}`;
  for (const time of [0, gap.from].filter(Number.isFinite)) {
    const [speeds, again] = [1e-5, 2e-5].map((dt) => {
      const track = evidence.once(`creep ${time} ${dt}`, () => {
        const trial = evidence.begin().play(steady(60, time));
        return evidence.follow(
          [1, 2, 3, 4].map((i) => time + i * dt),
          trial,
        );
      });
      return changesIn(track.of(gap)).map((step) => step / dt);
    });
    const [first, second, third] = changesIn(speeds);
    if (
      !(Math.abs(first) > 1e-4 * Math.abs(speeds[0])) ||
      !near(again[1] - again[0], first, 0.05 * Math.abs(first))
    )
      continue;
    const kept = second / first;
    if (near(kept, 1, 2e-3) && !(Math.abs(first / speeds[0]) < 2e-3))
      return {
        kind: "dt-missing",
        gap,
        text: `dt is missing: ${what} changes by ${formatNumber(first)} ${EVEN_SO}.`,
      };
    if (kept > 0 && kept < 1 && near(third / second, kept, 0.05 * (1 - kept)))
      return smoothing(gap, what, kept);
  }
  return undefined;
}
