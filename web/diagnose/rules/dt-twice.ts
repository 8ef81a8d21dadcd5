// dt is applied twice, so motion is slower on a faster display: `step = speed * dt; x += step * dt`.
import { median } from "../../util/statistics.ts";
import { isNear, matchesRatio, REFERENCE_RATE } from "../core/thresholds.ts";
import { writeMotionFix } from "../function/advice/motion-fix.ts";
import { isConstant, type LineRun } from "../page/lines/line-run.ts";
import { replaceSpan, writeNumber } from "../source/write.ts";
import { mentionsDt } from "./dt-missing.ts";
import { growsWithTime, listHalvingMoments, readHalvings } from "./halving.ts";
import { type Rule, USE_FIXED_STEPS } from "./rule.ts";

/** Each halving of dt must halve the motion to within these margins. The first halving is the less exact. */
const HALVING_MARGINS = [0.12, 0.06];
/** Timestamps are rounded, and squaring dt doubles that error. */
const STEADY_MARGIN = 0.3;
/** A line is steady from the start if its second change is already the usual one. The first frame may be short. */
const FIRST_FULL_FRAME = 1;

/** A speed that a per-frame friction has settled also follows dt, but only after a while. */
const isSteady = ({ sizes }: LineRun): boolean =>
  isConstant(sizes, STEADY_MARGIN) && matchesRatio(sizes[FIRST_FULL_FRAME], median(sizes), STEADY_MARGIN);

/** Replaces a use of dt by the value that it has at 60 fps. */
export const replaceDtByConstant: Rule["rewrite"] = ({ operands, whole }, { unitsPerSecond }, dtOperand) => {
  const operand = operands[dtOperand];
  if (!operand || operand.start < whole.start) return undefined;
  const value = unitsPerSecond / REFERENCE_RATE;
  return replaceSpan(
    operand,
    Number.isInteger(value) ? writeNumber(value) : `(${unitsPerSecond} / ${REFERENCE_RATE})`,
  );
};

export const dtTwice: Rule = {
  cause: "dt-twice",
  explanation: "dt is applied twice, so a shorter frame moves it less than in proportion.",
  advice: USE_FIXED_STEPS,
  canBlame: (syntax) => /update|sum/.test(syntax.kind) && mentionsDt(syntax),
  rewrite: replaceDtByConstant,

  matchLine(line) {
    if (!line.updatesState || !line.runs.every(isSteady) || !line.followsDt(({ amount }) => amount, 2))
      return undefined;
    // The term `0.5 * a * dt * dt` of an exact integrator looks the same, but changes no speed.
    return {
      ratios: line.getRatios(({ amount, interval }) => amount / interval),
      proof: "evidence",
      measured: [`${line.syntax.target} changes`, "fast"],
    };
  },

  matchMotion({ differences }) {
    const isInverse = differences.every(
      ({ evidence, ratio = NaN, rateRatio }) =>
        evidence === "frame-rate" && matchesRatio(ratio, 1 / rateRatio),
    );
    return isInverse && differences.length > 0 ? {} : undefined;
  },

  matchField(experiments, spread) {
    if (spread.field.isCategory) return undefined;
    const start = experiments.reference.get(spread).find(Number.isFinite) ?? NaN;
    const halves = listHalvingMoments(experiments, spread).some((time) => {
      const [, ...moves] = readHalvings(experiments, spread, time).map((value) => value - start);
      return (
        HALVING_MARGINS.every((margin, i) => isNear(moves[i + 1] / moves[i], 0.5, margin)) &&
        growsWithTime(experiments, spread, time)
      );
    });
    const text = `dt is applied twice: ${spread.field.name} moves half as far at twice the frame rate.`;
    return halves
      ? { cause: "dt-twice", spread, text, writeFix: () => writeMotionFix(experiments, spread) }
      : undefined;
  },
};
