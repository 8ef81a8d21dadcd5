// A loop takes at most one step in a frame, so it falls behind on a slow display: `if` where `while` is needed.
import { getDifferences, median } from "../../util/statistics.ts";
import { matchesRatio } from "../core/thresholds.ts";
import { describeInterval, droppedRemainder } from "./dropped-remainder.ts";
import { type Rule, USE_FIXED_STEPS } from "./rule.ts";
import { FINE_RATE, matchTimer, measureInterval } from "./timers.ts";

/** A longer interval, in seconds, fits in a frame on any display that people play on. */
const MAX_INTERVAL = 1 / 25;
/** The test uses frames that are this many intervals long. */
const LONG_FRAMES = [2.5, 5];

export const noCatchUp: Rule = {
  cause: "no-catch-up",
  explanation:
    "The loop takes at most one step in each frame, so it falls behind when a frame is longer than a step.",
  advice: USE_FIXED_STEPS,
  canBlame: ({ kind }) => kind === "timer",

  matchLine(line, tolerance) {
    const timer = matchTimer(line, tolerance);
    const keepsRemainder = /%|[-+]=/.test(line.syntax.whole.text);
    return keepsRemainder && timer?.differing.some((run) => run.runsEveryFrame && run.rateRatio < 1)
      ? timer.match
      : undefined;
  },

  matchMotion({ differences }) {
    const faster = differences.filter(({ rateRatio }) => rateRatio > 1);
    const isRightWhenFaster = faster.length > 0 && faster.every(({ ratio = NaN }) => matchesRatio(ratio, 1));
    const isSlow = differences.some(
      ({ evidence, ratio = NaN, rateRatio }) =>
        evidence === "frame-rate" && rateRatio < 1 && matchesRatio(ratio, rateRatio),
    );
    return isRightWhenFaster && isSlow
      ? {
          explanation:
            "The game advances by at most 1/60 s in each frame, so it falls behind when a frame is longer.",
        }
      : undefined;
  },

  matchField(experiments, spread) {
    const { interval = Infinity } = measureInterval(experiments, spread) ?? {};
    if (interval > MAX_INTERVAL) return undefined;
    const listSizes = (rate: number): number[] =>
      getDifferences(experiments.traceAt(rate).get(spread)).map(Math.abs);
    const [oneStep] = listSizes(FINE_RATE).filter(Boolean);
    const takesOneStep = LONG_FRAMES.every((intervals) =>
      matchesRatio(median(listSizes(1 / (intervals * interval))), oneStep, 1e-6),
    );
    if (!takesOneStep || droppedRemainder.matchField?.(experiments, spread)) return undefined;
    const text = `A timer fires at most once a frame: ${spread.field.name} should trigger ${describeInterval(experiments.setup, interval)}, so it falls behind when a frame is longer than that. Use a while loop instead of an if.`;
    return { cause: "no-catch-up", spread, text };
  },
};
