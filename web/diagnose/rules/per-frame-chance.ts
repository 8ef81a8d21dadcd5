// A random chance or a random step in each frame: `if (Math.random() < 0.02)`, `x += Math.random() - 0.5`.
import { rateFromChance } from "../../time/index.ts";
import { getDifferences, getRange, mean, median } from "../../util/statistics.ts";
import { formatPercent } from "../../util/text/index.ts";
import { isRandomInDirection } from "../core/divergence.ts";
import { isNear, matchesRatio, REFERENCE_RATE } from "../core/thresholds.ts";
import { type FieldFault, type LineFix, listWrittenNumbers, writeSeconds } from "../function/fault.ts";
import { findZeroDtChange, traceZeroDt } from "../function/judge/zero-dt.ts";
import type { FieldSpread } from "../function/runs/compare.ts";
import type { Experiments } from "../function/runs/experiments.ts";
import { SubjectRun } from "../function/runs/subject-run.ts";
import type { ComparedLine } from "../page/lines/compared-line.ts";
import type { LineRun } from "../page/lines/line-run.ts";
import { replaceSpan, writeNumber, writeScaledFactor, writeScaledFraction } from "../source/write.ts";
import { EVERY_FRAME, type LineMatch, type Rule, USE_FIXED_STEPS } from "./rule.ts";

/** A likelier event would often come twice in a slow frame, and one roll can give only one. */
const MAX_FIXABLE_PROBABILITY = 0.1;
/** The probability is counted over this many zero-dt frames. It needs `minEvents`, and must be within `sigmas` of a written one. */
const COUNTING = { frames: 20_000, minEvents: 10, sigmas: 4 };
/** A field that changes in this share of frames takes a random step in each, and is not a rare event. */
const MIN_STEP_SHARE = 0.9;
/** This many zero-dt frames of a whole list are enough for a rare chance to show in some item. */
const LIST_FRAMES = 8;
/** A random walk is right if its steps follow the square root of dt. The estimate of that power is good to `margin`. */
const RANDOM_WALK = { power: 0.5, margin: 0.3, minSamples: 20 };
/** The mean of the random side of a comparison is only this accurate. */
const MEAN_MARGIN = 0.4;

const getRootMeanSquare = ({ changes }: LineRun): number =>
  Math.sqrt(mean(changes.map((change) => change ** 2)));

function matchRoll(line: ComparedLine, tolerance: number): LineMatch | undefined {
  const getVariation = (values: readonly number[]): number => getRange(values) / Math.abs(mean(values)) || 0;
  const { before, after } = line.reference.log;
  const [threshold, roll] =
    getVariation(before) < getVariation(after)
      ? (["before", "after"] as const)
      : (["after", "before"] as const);
  const [first] = line.reference.log[threshold];
  // `Math.random() > 1 - rate * dt` has a threshold near 1, whose distance from 1 is what follows dt.
  const getOdds = (value: number): number => Math.min(value, 1 - value);
  const hasSameOdds = ({ log }: LineRun): boolean => {
    const usual = median(log[threshold]);
    const expected = median(line.reference.log[threshold]);
    const isSame =
      first > 0 && first < 1 ? matchesRatio(getOdds(usual), getOdds(expected)) : usual === expected;
    return isSame && matchesRatio(mean(log[roll]), mean(line.reference.log[roll]), MEAN_MARGIN);
  };
  const ratios =
    line.others.every(hasSameOdds) && getRange(line.reference.log[roll]) > 0
      ? line.findPerTickRatios(({ runsPerSample }) => runsPerSample, tolerance)
      : undefined;
  return (
    ratios && { ratios, proof: "effect", measured: ["a random chance is tested", "often"], isPerTick: true }
  );
}

function matchRandomWalk(line: ComparedLine, tolerance: number): LineMatch | undefined {
  const isWalk = (run: LineRun): boolean =>
    run.sampleCount >= RANDOM_WALK.minSamples && isRandomInDirection(run.changes);
  if (
    !line.syntax.usesRandom ||
    !line.updatesState ||
    !line.runs.every(isWalk) ||
    !line.findPerTickRatios(({ runsPerSample }) => runsPerSample, tolerance)
  )
    return undefined;
  const isRight = line.informative.some((run) =>
    isNear(line.getDtPower(run, getRootMeanSquare), RANDOM_WALK.power, RANDOM_WALK.margin),
  );
  const ratios = line.getRatios((run) => getRootMeanSquare(run) / Math.sqrt(run.interval));
  return isRight
    ? undefined
    : { ratios, proof: "effect", measured: [`${line.syntax.target} wanders`, "much"] };
}

function writeChanceFix({ setup }: Experiments, probability: number): LineFix | undefined {
  const digits = String(probability).slice(1).replace(".", "\\.");
  const [test, roll] =
    new RegExp(`([\\w$.]+\\(\\))\\s*<=?\\s*0?${digits}\\b`).exec(setup.signature.source) ?? [];
  if (!test || probability > MAX_FIXABLE_PROBABILITY) return undefined;
  const code = `${roll} < chance(${writeNumber(rateFromChance(probability, REFERENCE_RATE), 4)}, ${writeSeconds(setup)})`;
  return { code, where: `in place of ${test}`, imitation: {} };
}

function describe(spread: FieldSpread, name: string, probability?: number): FieldFault {
  const odds = probability ? `, with a probability of ${formatPercent(probability)}` : "";
  return {
    cause: "per-frame-chance",
    spread,
    text: `A per-frame random chance: ${name} can change ${EVERY_FRAME}${odds}. A higher frame rate makes it happen more often.`,
  };
}

export const perFrameChance: Rule = {
  cause: "per-frame-chance",
  explanation: "A random number is drawn in each frame, and its effect is not scaled to the frame's length.",
  advice: USE_FIXED_STEPS,
  canBlame: ({ kind, usesRandom }) => kind === "chance" || usesRandom,

  rewrite({ kind, condition, value }, dt) {
    if (kind !== "chance" || !value || condition?.left !== "Math.random()") return undefined;
    if (condition.operator[0] === "<") return replaceSpan(value, writeScaledFraction(value.text, dt));
    return condition.operator[0] === ">" ? replaceSpan(value, writeScaledFactor(value.text, dt)) : undefined;
  },

  matchLine: (line, tolerance) =>
    line.syntax.kind === "chance" ? matchRoll(line, tolerance) : matchRandomWalk(line, tolerance),

  matchZeroDt(experiments, spread, { isRandom, time }) {
    if (!isRandom) return undefined;
    const { name } = spread.field;
    const frames = Math.min(experiments.setup.frameBudget, COUNTING.frames);
    const events = getDifferences(traceZeroDt(experiments, time, frames).get(spread)).filter(Boolean).length;
    if (events > MIN_STEP_SHARE * frames) {
      const text = `A per-frame random step: ${name} moves by a random amount in every frame. Such steps partly cancel, so they must be scaled by the square root of dt to move it equally far at any frame rate.`;
      return { cause: "per-frame-chance", spread, text };
    }
    const [probability] = listWrittenNumbers(experiments.setup)
      .filter(
        (written) =>
          events >= COUNTING.minEvents &&
          isNear(events, written * frames, COUNTING.sigmas * Math.sqrt(events)),
      )
      .sort((a, b) => Math.abs(a * frames - events) - Math.abs(b * frames - events));
    return {
      ...describe(spread, name, probability),
      writeFix: () => (probability ? writeChanceFix(experiments, probability) : undefined),
    };
  },

  matchField(experiments, spread) {
    const { setup } = experiments;
    const { field, statistic, sampleCount } = spread;
    if (!setup.isLarge && statistic === "standard deviation") {
      const text = `A random step is multiplied by dt: ${field.name} wanders less at a higher frame rate, because more of its steps cancel. Multiply a random step by the square root of dt instead.`;
      return { cause: "per-frame-chance", spread, text };
    }
    // A large state affords too few zero-dt frames for one item to show a rare chance, but the rest of its list does.
    if (!setup.isLarge || !sampleCount || findZeroDtChange(experiments, spread)) return undefined;
    const siblings = setup.fields.listSiblings(field);
    const [first, second] = [1, 2].map((seed) =>
      new SubjectRun(setup, 0, seed).playZeroDt(LIST_FRAMES).get(siblings),
    );
    return first.every((value, i) => Object.is(value, second[i]))
      ? undefined
      : describe(spread, field.pattern);
  },
};
