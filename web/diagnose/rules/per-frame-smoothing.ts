// A lerp or a friction keeps the same fraction in each frame: `x += (goal - x) * 0.1`, `v *= 0.9`.
import { median } from "../../util/statistics.ts";
import { formatNumber } from "../../util/text/index.ts";
import { getHalfLife, writeMotionFix } from "../function/advice/motion-fix.ts";
import type { FieldFault } from "../function/fault.ts";
import {
  findHiddenSpeedPattern,
  findSpeedField,
  findZeroDtChange,
  measureKept,
} from "../function/judge/zero-dt.ts";
import type { FieldSpread } from "../function/runs/compare.ts";
import type { ComparedLine } from "../page/lines/compared-line.ts";
import { isConstant, type LineRun } from "../page/lines/line-run.ts";
import type { Span } from "../source/site.ts";
import {
  bracket,
  replaceSpan,
  writeNumber,
  writeScaledFactor,
  writeScaledFraction,
} from "../source/write.ts";
import { mentionsDt } from "./dt-missing.ts";
import { EVERY_FRAME, type Rule, USE_FIXED_STEPS } from "./rule.ts";

/** A line that keeps more than this is only adding, and the shortfall is rounding. */
const MAX_KEPT = 0.9999;

/** The exponent of one frame's decay. Unlike the fraction that is lost, it adds up over frames. */
export const getDecay = ({ log }: LineRun): number => -Math.log(median(log.kept));

/** Whether a line closes a steady fraction of a gap at 60 Hz. */
export function isSmoothing(line: ComparedLine): boolean {
  const { kept } = line.reference.log;
  return (
    line.updatesState &&
    median(kept) > 0 &&
    median(kept) < MAX_KEPT &&
    isConstant(kept.map((each) => 1 - each)) &&
    !line.holdsFrameTime
  );
}

function describe(
  spread: FieldSpread,
  what: string,
  { kept, target }: { kept: number; target?: number },
): FieldFault {
  const halfLife = getHalfLife(kept);
  const percent = `${formatNumber(100 * (1 - kept))}%`;
  const change = target === 0 ? `loses ${percent} of its value` : `moves ${percent} of the way to its target`;
  const text = `A per-frame lerp or friction: ${what} ${change} ${EVERY_FRAME}. At 60 fps that is a half-life of ${formatNumber(halfLife)} s.`;
  return { cause: "per-frame-smoothing", spread, halfLife, text, isOwn: true };
}

export const perFrameSmoothing: Rule = {
  cause: "per-frame-smoothing",
  explanation: "A lerp or a friction applies the same factor in each frame, whatever the frame's length.",
  advice: USE_FIXED_STEPS,
  canBlame: (syntax) =>
    (/update|sum/.test(syntax.kind) && !mentionsDt(syntax)) ||
    (syntax.kind === "call" && /lerp|mix/i.test(syntax.target)),

  rewrite({ kind, target, whole, factor, lerpFactor, blend, numbers }, dt) {
    if (blend) {
      const { kept, gained } = blend;
      const [first, last] = [kept, gained].sort((a, b) => a.start - b.start);
      const share = writeNumber(Number(gained.text) / (1 - Number(kept.text)));
      const factor = writeScaledFactor(kept.text, dt);
      const write = (weight: Span): string =>
        weight === kept ? factor : `(1 - ${factor})${share === "1" ? "" : ` * ${share}`}`;
      const between = whole.text.slice(first.end - whole.start, last.start - whole.start);
      const isComplete = whole.text.length >= last.end - whole.start;
      return isComplete
        ? { start: first.start, end: last.end, text: write(first) + between + write(last) }
        : undefined;
    }
    const lastNumber = kind === "call" ? numbers.at(-1) : undefined;
    if (lastNumber)
      return replaceSpan(
        lastNumber,
        /lerp|mix/i.test(target)
          ? writeScaledFraction(lastNumber.text, dt)
          : writeScaledFactor(lastNumber.text, dt),
      );
    if (factor) return replaceSpan(factor, writeScaledFactor(factor.text, dt));
    if (!lerpFactor) return undefined;
    if (lerpFactor.isDivisor) {
      const divisor = Number(lerpFactor.text);
      const closed = writeScaledFraction(
        divisor ? String(1 / divisor) : `1 / ${bracket(lerpFactor.text)}`,
        dt,
      );
      const before = whole.text.slice(0, lerpFactor.start - whole.start);
      const [operator] = /\/[\s(]*$/.exec(before) ?? [];
      const start = lerpFactor.start - (operator?.length ?? 0);
      return operator ? { start, end: lerpFactor.end, text: `*${operator.slice(1)}(${closed})` } : undefined;
    }
    const fraction = writeScaledFraction(lerpFactor.text, dt);
    const isArgument = whole.text
      .slice(0, lerpFactor.start - whole.start)
      .trimEnd()
      .endsWith(",");
    return replaceSpan(lerpFactor, isArgument ? fraction : bracket(fraction));
  },

  matchLine(line, tolerance) {
    const ratios = isSmoothing(line) ? line.findPerTickRatios(getDecay, tolerance) : undefined;
    return (
      ratios && {
        ratios,
        proof: "effect",
        measured: [`${line.syntax.target} ${line.syntax.factor ? "decays" : "closes its gap"}`, "fast"],
        isPerTick: true,
      }
    );
  },

  matchZeroDt(experiments, spread, change) {
    const { pattern } = change;
    const { field } = spread;
    if ((pattern && "amount" in pattern) || findSpeedField(experiments, spread, change)) return undefined;
    const kept = field.kind === "number" ? measureKept(experiments, spread, change) : NaN;
    if (pattern)
      return pattern.kept < 1
        ? {
            ...describe(spread, field.name, pattern),
            writeFix: () => writeMotionFix(experiments, spread, change),
            isOwn: kept !== 0,
          }
        : undefined;
    // A lerp toward something that itself moves in each frame has no plain pattern.
    const isChased = (other: FieldSpread): boolean =>
      !!findZeroDtChange(experiments, other) &&
      !!experiments.drives(other, spread) &&
      !experiments.drives(spread, other);
    return kept > 0 && kept < MAX_KEPT && experiments.spreads.some(isChased)
      ? describe(spread, field.name, { kept })
      : undefined;
  },

  matchField(experiments, spread) {
    const pattern = findHiddenSpeedPattern(experiments, spread);
    return pattern && "kept" in pattern
      ? describe(spread, `the speed of ${spread.field.name}`, pattern)
      : undefined;
  },
};
