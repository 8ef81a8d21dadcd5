// Something changes by a fixed amount in each frame: `x += 2`.
import { findIndexAt, getDifferences, getShare, median } from "../../util/statistics.ts";
import { formatNumber } from "../../util/text/index.ts";
import { getDistanceOutside } from "../core/divergence.ts";
import { matchesRatio } from "../core/thresholds.ts";
import { writeMotionFix } from "../function/advice/motion-fix.ts";
import type { FieldFault } from "../function/fault.ts";
import { findHiddenSpeedPattern, findSpeedField } from "../function/judge/zero-dt.ts";
import type { ComparedLine } from "../page/lines/compared-line.ts";
import { isConstant, type LineRun } from "../page/lines/line-run.ts";
import type { SiteSyntax } from "../source/site.ts";
import { isDtName } from "../source/vocabulary.ts";
import {
  bracket,
  replaceSpan,
  writeFrames,
  writeNumber,
  writeScaledAmount,
  writeScaledFactor,
} from "../source/write.ts";
import { EVERY_FRAME, type LineMatch, type Rule, USE_FIXED_STEPS } from "./rule.ts";

/** A list keeps its items if the last frame's is still there in this share of frames. A queue for drawing does not. */
const MIN_KEPT_SHARE = 0.5;

/** The start of a line is this many changes. They agree if `share` of them do to within `margin`. With dt they differ twofold. */
const START = { minChanges: 2, maxChanges: 12, share: 0.75, margin: 0.2 };

export const mentionsDt = ({ operands }: SiteSyntax): boolean => operands.some(({ text }) => isDtName(text));

/**
 * Whether a line's first changes are the same on every display that runs it at another rate. They are the same in each
 * frame if its speed counts frames too, and at each moment if that speed is right.
 */
function startsAlike({ reference, informative }: ComparedLine): boolean {
  function agree(run: LineRun, byTime: boolean): boolean {
    const [slow, fast] = [reference, run].sort((a, b) => b.interval - a.interval);
    const [slowTimes, fastTimes] = [slow, fast].map((each) => each.listFirstBurst());
    const matches = slowTimes.slice(0, START.maxChanges).flatMap((time, i) => {
      const isCovered = byTime
        ? time <= fastTimes[fastTimes.length - 1] + fast.interval / 2
        : i < fastTimes.length;
      // A moment usually falls between two of the faster display's frames.
      const index = findIndexAt(fastTimes, time);
      const others = byTime ? fast.changes.slice(index, index + 2) : [fast.changes[i]];
      return isCovered
        ? getDistanceOutside(slow.changes[i], others) <= START.margin * Math.abs(slow.changes[i])
        : [];
    });
    return matches.length >= START.minChanges && getShare(matches, Boolean) >= START.share;
  }
  return informative.length > 0 && informative.every((run) => agree(run, false) || agree(run, true));
}

function matchAppend(line: ComparedLine, tolerance: number): LineMatch | undefined {
  if (line.reference.carriedShare < MIN_KEPT_SHARE) return undefined;
  const ratios = line.findPerTickRatios(({ runsPerSample }) => runsPerSample, tolerance);
  // A trail that is limited by time has more points on a faster display, and is right. One limited by count is shorter.
  const isLimitedByCount = line.runs.every(
    ({ log }) => log.before.at(-1) === line.reference.log.before.at(-1),
  );
  return (
    ratios && {
      ratios,
      proof: isLimitedByCount ? "divergence" : "evidence",
      measured: [`${line.syntax.target} gains an item`, "often"],
      isPerTick: true,
    }
  );
}

export const dtMissing: Rule = {
  cause: "dt-missing",
  explanation: "It changes by a fixed amount in each frame, whatever the frame's length.",
  advice: USE_FIXED_STEPS,
  canBlame: (syntax) => /update|sum|append/.test(syntax.kind) && !mentionsDt(syntax),

  rewrite({ kind, whole, target, amount, factor, numbers, needsWholeNumbers, isStatement }, dt) {
    if (needsWholeNumbers) return undefined;
    if (kind === "call")
      return numbers.length === 1
        ? replaceSpan(numbers[0], writeScaledAmount(numbers[0].text, dt))
        : undefined;
    if (amount) return replaceSpan(amount, writeScaledAmount(amount.text, dt));
    if (factor) return replaceSpan(factor, writeScaledFactor(factor.text, dt));
    const sign = /^([-+])\1|([-+])\2$/.exec(whole.text)?.[0][0];
    const assignment = `${target} ${sign}= ${writeFrames(dt)}`;
    return sign ? replaceSpan(whole, isStatement ? assignment : bracket(assignment)) : undefined;
  },

  matchLine(line, tolerance) {
    if (line.syntax.kind === "append") return matchAppend(line, tolerance);
    if (!line.updatesState || line.usesDt || line.holdsFrameTime) return undefined;
    const isSteady = line.runs.every(
      ({ sizes }) => isConstant(sizes) && matchesRatio(median(sizes), median(line.reference.sizes)),
    );
    const isExact = isSteady || startsAlike(line);
    const ratios = line.findPerTickRatios(isExact && !isSteady ? () => 1 : ({ amount }) => amount, tolerance);
    return (
      ratios && {
        ratios,
        proof: isExact && !line.isCounter ? "effect" : "divergence",
        measured: [`${line.syntax.target} changes`, "fast"],
        isPerTick: true,
      }
    );
  },

  matchMotion({ differences }) {
    const followsRate = differences.filter(
      ({ evidence, ratio = NaN, rateRatio }) => evidence === "frame-rate" && matchesRatio(ratio, rateRatio),
    );
    const measured = differences.filter(({ ratio }) => ratio !== undefined);
    return followsRate.length > 0 && followsRate.length === measured.length ? {} : undefined;
  },

  matchZeroDt(experiments, spread, change) {
    const { pattern, values } = change;
    const { name } = spread.field;
    const describe = (text: string, more?: Partial<FieldFault>): FieldFault => ({
      cause: "dt-missing",
      spread,
      text,
      ...more,
    });
    const writeFix = () => writeMotionFix(experiments, spread, change);
    if (pattern && "amount" in pattern)
      return describe(`dt is missing: ${name} changes by ${formatNumber(pattern.amount)} ${EVERY_FRAME}.`, {
        writeFix,
        isOwn: true,
      });
    const speed = findSpeedField(experiments, spread, change);
    if (speed)
      return describe(
        `Motion is counted in frames: ${speed.field.name} is added to ${name} ${EVERY_FRAME}, and also changes every frame. The trajectory is the same, but it plays faster at a higher frame rate.`,
        { includes: [speed], isOwn: true },
      );
    if (pattern)
      return describe(
        `dt is missing: ${name} grows by a factor of ${writeNumber(pattern.kept, 4)} ${EVERY_FRAME}.`,
        { writeFix },
      );
    const how = getDifferences(values).every(Boolean) ? "faster" : "sooner";
    return describe(
      `The update counts frames, not time: ${name} keeps changing when dt is 0, so it changes ${how} at a higher frame rate.`,
    );
  },

  matchField(experiments, spread) {
    const pattern = findHiddenSpeedPattern(experiments, spread);
    if (!pattern || !("amount" in pattern)) return undefined;
    return {
      cause: "dt-missing",
      spread,
      text: `dt is missing: the speed of ${spread.field.name} changes by ${formatNumber(pattern.amount)} ${EVERY_FRAME}.`,
    };
  },
};
