// Each frame's move is rounded, and the remainder is lost: `x += Math.floor(speed * dt)`.
import { getDifferences, getRange, getShare, mean } from "../../util/statistics.ts";
import { formatNumber } from "../../util/text/index.ts";
import { isNear, matchesRatio, REFERENCE_RATE } from "../core/thresholds.ts";
import { writeMotionFix } from "../function/advice/motion-fix.ts";
import type { FieldFault, LineFix } from "../function/fault.ts";
import type { FieldSpread } from "../function/runs/compare.ts";
import type { Experiments } from "../function/runs/experiments.ts";
import type { LineRun } from "../page/lines/line-run.ts";
import { bracket, replaceSpan } from "../source/write.ts";
import { type Rule, USE_FIXED_STEPS } from "./rule.ts";

/** No usual rounding leaves anything of a frame at this rate. */
const VERY_FAST = 4999;
const SLOW_RATES = [30, 12];
/** Three frame lengths, in seconds, that are on the edge of no usual rounding. */
const TEST_FRAMES = [0.02131, 0.11317, 0.37193];
const SLIGHTLY_LONGER = 1 + 1e-5;
const MIN_MOVES = 3;
/** Speeds are compared over this many seconds, and differ if they do by this fraction of the tolerance. */
const SPEED_TEST = { seconds: 0.501, share: 0.1 };
/** The value to be rounded is steady if `share` of its changes are under `margin`. An accumulator's is a sawtooth. */
const STEADY = { share: 0.8, margin: 0.25 };

/** What a frame meant to move, and what it did. */
interface Moves {
  readonly intended: readonly number[];
  readonly actual: readonly number[];
}

/** The two ways to round a move: `x += floor(move)`, and `x = floor(x + move)`. */
const MOVE_READERS: ((run: LineRun) => Moves)[] = [
  ({ log }) => ({ intended: log.before.slice(1), actual: log.after.slice(1) }),
  ({ log }) => ({
    intended: log.before.slice(1).map((value, i) => value - log.after[i]),
    actual: getDifferences(log.after),
  }),
];

/** It leaves out jumps, as at a wrap, and frames that were not meant to move. */
function readSteadyMoves(moves: Moves): Moves | undefined {
  const isSteady = (_: number, i: number): boolean =>
    matchesRatio(moves.intended[i], moves.intended[i - 1], STEADY.margin);
  const steady = {
    intended: moves.intended.filter(isSteady).map(Math.abs),
    actual: moves.actual.filter(isSteady).map(Math.abs),
  };
  const moving = moves.intended.filter(Boolean);
  return steady.intended.length >= Math.max(MIN_MOVES, STEADY.share * (moving.length - 1))
    ? steady
    : undefined;
}

/** What one frame of each test length does, if a slightly longer one does exactly the same and a much longer one more. */
function findStairs(experiments: Experiments, spread: FieldSpread, time: number): number[] | undefined {
  const getMove = (dt: number): number =>
    getDifferences(
      experiments
        .cache(`one frame ${time} ${dt}`, () => experiments.trace([time + dt], experiments.startAt(time)))
        .get(spread),
    )[0];
  const moves = TEST_FRAMES.map(getMove);
  const [short, middle, long] = moves.map(Math.abs);
  const grows = short > 0 && middle >= short && long > middle;
  return grows && TEST_FRAMES.every((dt, i) => getMove(dt * SLIGHTLY_LONGER) === moves[i])
    ? moves
    : undefined;
}

function describe(experiments: Experiments, spread: FieldSpread, text: string): FieldFault {
  function writeFix(): LineFix | undefined {
    const fix = writeMotionFix(experiments, spread);
    return fix && { ...fix, where: `${fix.where}, to keep its current speed at 60 fps` };
  }
  return {
    cause: "rounding",
    spread,
    text: `${text} Carry the remainder to the next frame, and round only when drawing.`,
    writeFix,
  };
}

export const rounding: Rule = {
  cause: "rounding",
  explanation: "Each frame's move is rounded, and the remainder is lost. Round only when drawing.",
  advice: USE_FIXED_STEPS,
  canBlame: ({ kind }) => kind === "rounding",
  rewrite: ({ kind, whole, value, standsAlone }) =>
    kind === "rounding" && value
      ? replaceSpan(whole, standsAlone ? value.text : bracket(value.text))
      : undefined,

  matchLine(line, tolerance) {
    if (line.syntax.kind !== "rounding" || !line.reference.runsEveryTick) return undefined;
    for (const read of MOVE_READERS) {
      const moves = new Map(line.runs.map((run) => [run, readSteadyMoves(read(run))]));
      if (!line.followsDt((run) => mean(moves.get(run)?.intended ?? []))) continue;
      const ratios = line.getRatios(
        (run) => mean(moves.get(run)?.actual ?? []) / mean(moves.get(run)?.intended ?? []),
      );
      if (getShare(Object.values(ratios), (ratio) => matchesRatio(ratio, 1, tolerance)) === 1)
        return undefined;
      return { ratios, proof: "divergence", measured: ["a rounded value adds up", "fast"] };
    }
    return undefined;
  },

  matchZeroDt(experiments, spread, { pattern, time }) {
    if (!pattern || !("amount" in pattern) || experiments.setup.isLarge) return undefined;
    const { amount } = pattern;
    if (
      !findStairs(experiments, spread, time)?.every((move) =>
        isNear(move / amount, Math.round(move / amount), 1e-6),
      )
    )
      return undefined;
    const text = `A value is rounded up every frame: ${spread.field.name} moves in multiples of ${formatNumber(Math.abs(amount))}, and by at least that much however small dt is.`;
    return describe(experiments, spread, text);
  },

  matchField(experiments, spread) {
    const { name } = spread.field;
    const listMovingFrames = (rate: number, seconds?: number): number[] =>
      getDifferences(experiments.traceAt(rate, seconds).get(spread)).flatMap((change, frame) =>
        Math.abs(change) > 0 ? frame : [],
      );
    const rate = SLOW_RATES.find((each) => listMovingFrames(each).length >= MIN_MOVES);
    if (!rate) return undefined;
    const frames = listMovingFrames(rate);
    const seconds = experiments.getAffordableSeconds(VERY_FAST);
    if (frames[0] / rate > seconds) return undefined;
    // Long frames move it one after another, which a timer's do not.
    if (getDifferences(frames).includes(1) && listMovingFrames(VERY_FAST, seconds).length < MIN_MOVES) {
      const text = `Small movements are lost: at a very high frame rate, ${name} does not move at all. A value is rounded every frame, or ignored when it is below a threshold.`;
      return describe(experiments, spread, text);
    }

    // A correct accumulator also moves in stairs, but it carries the remainder, and so keeps one speed.
    const time = Math.ceil((REFERENCE_RATE * frames[0]) / rate) / REFERENCE_RATE;
    const ends = [30, 60, 144].map((each) => experiments.getValueAt(spread, each, time + SPEED_TEST.seconds));
    if (
      getRange(ends) < SPEED_TEST.share * experiments.setup.tolerance * spread.range ||
      !findStairs(experiments, spread, time)
    )
      return undefined;
    return describe(
      experiments,
      spread,
      `A value is rounded every frame: ${name} moves exactly as far in a slightly longer frame, and the remainder is lost.`,
    );
  },
};
