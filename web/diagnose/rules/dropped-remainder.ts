// A timer is reset when it fires, so each interval is rounded up to whole frames: `if (timer >= 0.1) timer = 0`.
import { getDifferences, getShare, median } from "../../util/statistics.ts";
import { formatNumber } from "../../util/text/index.ts";
import { isNear, matchesRatio, REFERENCE_RATE } from "../core/thresholds.ts";
import { type LineFix, listWrittenNumbers, writePath, writeSeconds } from "../function/fault.ts";
import type { Experiments } from "../function/runs/experiments.ts";
import type { Setup } from "../function/runs/subject-run.ts";
import type { Edit, SiteSyntax } from "../source/site.ts";
import { bracket, replaceSpan, writeNumber } from "../source/write.ts";
import { type Rule, USE_FIXED_STEPS } from "./rule.ts";
import { FINE_RATE, findFirings, listFiringGaps, matchTimer, measureInterval } from "./timers.ts";

/** The test uses rates at which the interval ends this far into a frame, well clear of both of the frame's ends. */
const TEST_PHASE = { centre: 0.35, margin: 0.22 };
const TEST_RATES = [37, 43, 53, 61, 71, 83, 97, 113, 131, 149, 211, 277, 307, 353, 401, 457];
const RATES_TESTED = 3;
/** At a test rate, the gaps must be at least this fraction as uniform as they are at the fine rate. */
const MIN_UNIFORMITY = 0.75;
/** A field is a timer if it runs at 1 or 1000 a second to within this fraction. */
const TIMER_SPEED_MATCH = 1e-3;

const formatMs = (seconds: number): string => `${formatNumber(1000 * seconds)} ms`;
const findTimerUnit = (speed: number): number | undefined =>
  [1, 1000].find((unit) => matchesRatio(Math.abs(speed), unit, TIMER_SPEED_MATCH));

/** "every 100 ms" if the code has that number, and otherwise "about every 100 ms". */
export function describeInterval(setup: Setup, interval: number): string {
  const written = listWrittenNumbers(setup)
    .flatMap((value) => [value, value / 1000])
    .find((value) => isNear(value, interval, 1.2 / FINE_RATE));
  return written ? `every ${formatMs(written)}` : `about every ${formatMs(interval)}`;
}

/** For a timer that is set back to the same value whenever it fires. `period` is its actual interval at 60 fps. */
function writeTimerFix(experiments: Experiments, period: number, intended: number): LineFix | undefined {
  const { setup, reference } = experiments;
  for (const spread of experiments.spreads) {
    const values = reference.get(spread);
    const speed = REFERENCE_RATE * median(getDifferences(values));
    const unit = findTimerUnit(speed);
    const resets = findFirings(values, experiments.getResolution(spread)).map((frame) => values[frame + 1]);
    if (!unit || resets.length === 0 || resets.some((value) => !isNear(value, resets[0], 1e-9))) continue;
    const path = writePath(setup, spread);
    const amount = writeNumber(period * unit);
    const sign = Math.sign(speed);
    const aroundUpdate: Setup["aroundUpdate"] = (run, dt, update) => {
      const due = run.get([spread.field])[0] + sign * unit * dt;
      update();
      const wasReset = run.get([spread.field])[0] === resets[0] && dt > 1e-9 && !isNear(due, resets[0], 1e-9);
      if (wasReset) run.set(spread.field, due - sign * Number(amount));
    };
    let dt = unit === 1 ? writeSeconds(setup) : `1000 * ${setup.signature.dt}`;
    if (unit === setup.unitsPerSecond) dt = setup.signature.dt;
    // One that counts down may have run far below zero while idle, and must not then fire a burst.
    const code = sign > 0 ? `${path} -= ${amount};` : `${path} = Math.max(${path}, -${dt}) + ${amount};`;
    const remark = isNear(period, intended, 0.001) ? "" : ` (${amount} is its actual interval at 60 fps)`;
    return {
      code,
      where: `in place of ${path} = ${writeNumber(resets[0], 4)}${remark}`,
      imitation: { aroundUpdate },
    };
  }
  return undefined;
}

export function rewriteTimer({ kind, whole, target, condition, value }: SiteSyntax): Edit | undefined {
  if (kind !== "timer" || !condition || !value) return undefined;
  const { left, right } = condition;
  if (left === target && right === "0")
    return replaceSpan(whole, `${target} = Math.max(${target}, -${bracket(value.text)} / 2) + ${value.text}`);
  if (left === target && value.text === "0") return replaceSpan(whole, `${target} %= ${right}`);
  const storesTime = left !== target && right !== target && !value.text.includes("%");
  return storesTime
    ? replaceSpan(value, `${value.text} - ((${value.text} - ${target}) % ${bracket(right)})`)
    : undefined;
}

/**
 * The same fix, with the timer's interval changed to the one that it really has at 60 fps. An interval of 70 ms has
 * always lasted five frames there, so only 83 ms keeps the game as it was.
 *
 * @param interval In the timer's own unit.
 */
export function rewriteWithInterval(syntax: SiteSyntax, interval: number): Edit[] | undefined {
  const { condition, value, bound } = syntax;
  if (!condition || !value || !bound) return undefined;
  const text = writeNumber(interval, 5);
  const countsDown = condition.right === "0";
  const edit = rewriteTimer(
    countsDown
      ? { ...syntax, value: { ...value, text } }
      : { ...syntax, condition: { ...condition, right: text } },
  );
  return edit && (countsDown ? [edit] : [replaceSpan(bound, text), edit]);
}

export const droppedRemainder: Rule = {
  cause: "dropped-remainder",
  explanation: "A timer drops its remainder, so each interval is rounded up to whole frames.",
  advice: USE_FIXED_STEPS,
  canBlame: ({ kind }) => kind === "timer",

  rewrite: rewriteTimer,

  matchLine: (line, tolerance) => matchTimer(line, tolerance)?.match,

  matchField(experiments, spread) {
    const measured = measureInterval(experiments, spread);
    if (!measured) return undefined;
    const { interval, exactShare } = measured;
    // Dropping the remainder makes every gap the same whole number of frames. Carrying it mixes that with one less.
    function roundsUp(rate: number): boolean {
      const gaps = listFiringGaps(experiments, spread, rate);
      const frames = Math.ceil(interval * rate);
      return (
        median(gaps) === frames && getShare(gaps, (gap) => gap === frames) >= MIN_UNIFORMITY * exactShare
      );
    }
    const rates = TEST_RATES.filter(
      (rate) => interval * rate > 1 && isNear((interval * rate) % 1, TEST_PHASE.centre, TEST_PHASE.margin),
    );
    if (rates.length === 0 || !rates.slice(0, RATES_TESTED).every(roundsUp)) return undefined;

    const [at30, at60, at144] = [30, 60, 144].map(
      (rate) => (median(listFiringGaps(experiments, spread, rate)) || Math.ceil(interval * rate)) / rate,
    );
    const { reference, spreads, setup } = experiments;
    const speed = REFERENCE_RATE * median(getDifferences(reference.get(spread)).map(Math.abs));
    const bounces = spreads
      .map(reference.get)
      .some((values) => values.includes(-values[0]) && new Set(values).size === 2);
    const event = bounces ? "bounce" : "reset";
    const { name } = spread.field;
    const isTimer = !bounces && (speed === 0 || findTimerUnit(speed));
    const fault = isTimer
      ? `A timer drops its remainder: ${name} should trigger`
      : `The rest of the frame's time is lost at each ${event}: ${name} should ${event}`;
    const text = `${fault} ${describeInterval(setup, interval)}, but each interval is rounded up to whole frames. That makes it ${formatMs(at30)} at 30 fps, ${formatMs(at60)} at 60 fps and ${formatMs(at144)} at 144 fps.`;
    return {
      cause: "dropped-remainder",
      spread,
      text,
      interval: isTimer ? at60 : undefined,
      writeFix: () => writeTimerFix(experiments, at60, interval),
    };
  },
};
