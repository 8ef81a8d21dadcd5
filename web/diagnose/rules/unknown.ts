// Something is measurably wrong, but in none of the usual ways.
import { formatDuration, formatList } from "../../util/text/index.ts";
import type { FieldFault } from "../function/fault.ts";
import { isChangedByExtraFrames } from "../function/judge/zero-dt.ts";
import type { FieldSpread } from "../function/runs/compare.ts";
import { type Experiments, tryExperiment } from "../function/runs/experiments.ts";
import { hasEvidence } from "../page/drawing/compare.ts";
import { CHECKPOINTS_PER_SECOND } from "../page/recording.ts";
import { type Rule, USE_FIXED_STEPS } from "./rule.ts";

const SHOWN_RATES = [30, 60, 144, 480];

export function describeUnknown(experiments: Experiments, spread: FieldSpread): FieldFault {
  const { field, isBroken, sampleCount } = spread;
  if (isBroken)
    return {
      cause: "unknown",
      spread,
      text: `${field.name} becomes NaN or infinite, and a smaller dt does not help. Look for a division by zero or an undefined value.`,
    };
  // A frame ends at this time at every rate.
  const time = Math.ceil(CHECKPOINTS_PER_SECOND * spread.at) / CHECKPOINTS_PER_SECOND;
  const rates = SHOWN_RATES.filter((rate) => experiments.getAffordableSeconds(rate, time) === time);
  const values = rates
    .map((rate) => tryExperiment(() => experiments.getValueAt(spread, rate, time)))
    .map((value) => experiments.setup.fields.format(field, Number.isNaN(value) ? undefined : value));
  const sentences = [
    `The checker cannot tell why ${field.name} differs: it matches none of the common mistakes.`,
  ];
  if (!sampleCount && rates.length > 1)
    sentences.push(
      `At ${formatList(rates.map(String))} fps it is ${formatList(values)} after ${formatDuration(time)}.`,
    );
  if (!sampleCount && tryExperiment(() => isChangedByExtraFrames(experiments, spread)))
    sentences.push("It also changes when extra frames with a dt of 0 are added.");
  sentences.push(
    "Look for a threshold, a collision or a clamp that is tested once a frame. If it is only a frame counter or a frame timer, exclude it with read().",
  );
  return { cause: "unknown", spread, text: sentences.join(" ") };
}

export const unknown: Rule = {
  cause: "unknown",
  explanation: "Its speed depends on the frame rate, in a way that matches none of the common mistakes.",
  advice: USE_FIXED_STEPS,
  canBlame: () => false,
  matchMotion: (motion, { firstDivergence }) =>
    motion.divergesAt <= firstDivergence && hasEvidence(motion, "speed", "frame-rate") ? {} : undefined,
};
