// Milliseconds are given to code that was written for seconds, or the reverse. A page supplies its own dt, so this is
// found only in functions.
import { getDifferences, median, sum } from "../../util/statistics.ts";
import { matchesRatio, REFERENCE_RATE } from "../core/thresholds.ts";
import type { FieldFault } from "../function/fault.ts";
import type { FieldSpread } from "../function/runs/compare.ts";
import type { Experiments, FieldTrace } from "../function/runs/experiments.ts";
import { listSteadyFrames } from "../function/runs/frames.ts";
import type { Setup } from "../function/runs/subject-run.ts";
import { escapeRegExp } from "../source/syntax-tree.ts";
import { getLastName } from "../source/vocabulary.ts";
import type { Rule } from "./rule.ts";

/** Any blow-up goes away with steps a thousandth as long. It points to the unit only if no display could survive it. */
const MAX_SAFE_DT = { milliseconds: 1 / 240, seconds: 1 / 700 };
/** In the right unit, 30 and 144 fps reach equally far to within `margin`. In the wrong one it goes `factor` times as far. */
const CALM = { margin: 0.5, factor: 1e12 };
const COMPARED_FRAMES = { saturation: 60, idling: 120 };
/** In milliseconds it must move `factor` times as far. In seconds it must move for `frames`, where it had for `wasFrames`. */
const AWAKENING = { factor: 50, frames: 20, wasFrames: 2 };
/** A timer that is compared with this or more is taken to count milliseconds, since few wait that many seconds. */
const MIN_MILLISECOND_LIMIT = 200;

function describe(
  { setup }: Experiments,
  spread: FieldSpread,
  factor: number,
  observation: string,
): FieldFault {
  const { dt, time } = setup.signature;
  const unitsPerSecond = setup.unitsPerSecond * factor;
  const text =
    factor > 1
      ? `dt is in seconds, but the code expects milliseconds: ${observation}. If your engine passes milliseconds, run the check with its milliseconds option.`
      : `dt ${setup.unitsPerSecond === 1 ? "seems to be converted to" : "is in"} milliseconds, but the code expects seconds: ${observation}.`;
  const code = [dt, time]
    .flatMap((name) => (name ? `${name} ${factor > 1 ? "*" : "/"}= 1000;` : []))
    .join(" ");
  return {
    cause: "wrong-units",
    spread,
    text,
    fixedStep: { unitsPerSecond },
    writeFix: () => ({ code, where: "at the top of update", imitation: { unitsPerSecond } }),
  };
}

/** Whether the source of `update` treats dt as milliseconds, and nowhere as seconds. */
function mentionsMilliseconds({ signature: { dt, source } }: Setup): boolean {
  const isDivided = new RegExp(`\\b${escapeRegExp(dt)}\\s*/\\s*\\(?(1000|1e3)\\b`).test(source);
  const suggestsMs =
    /^ms$|Ms$|MS$|illis/.test(dt) || isDivided || /\b16\.6[67]|\b(1000|1e3)\s*\/\s*(30|60)\b/.test(source);
  return suggestsMs && !/\*=?\s*(1000|1e3|60)\b|\b(1000|1e3)\s*\*|\b1\s*\/\s*60\b/.test(source);
}

function traceScaled(experiments: Experiments, factor: number, rate: number, frames: number): FieldTrace {
  const unitsPerSecond = experiments.setup.unitsPerSecond * factor;
  return experiments.cache(`${frames} at ${rate} times ${factor}`, () =>
    experiments.trace(listSteadyFrames(rate, frames / rate), experiments.start({ unitsPerSecond })),
  );
}

/** How far from its start a field gets, in frames of `dt`. */
export function measureReach(
  experiments: Experiments,
  { field }: FieldSpread,
  dt: number,
  seconds: number,
  changes?: Partial<Setup>,
): number {
  const run = experiments.start(changes);
  let [start] = run.get([field]);
  let furthest = 0;
  for (
    let frame = 0;
    frame < Math.min(seconds / dt, experiments.setup.frameBudget) && furthest < Infinity;
    frame++
  ) {
    const [value] = run.step(dt).get([field]);
    if (Number.isNaN(start)) start = value;
    else furthest = Math.max(furthest, Math.abs(value - start));
  }
  return Number.isNaN(furthest) ? Infinity : furthest;
}

/** For a field that blows up, in frames longer than `safeDt` or even in the shortest that were tried. */
export function findBlowUpByUnits(
  experiments: Experiments,
  spread: FieldSpread,
  safeDt = 0,
): FieldFault | undefined {
  const { unitsPerSecond, seconds } = experiments.setup;
  if (safeDt > (unitsPerSecond === 1000 ? MAX_SAFE_DT.milliseconds : MAX_SAFE_DT.seconds)) return undefined;
  const [slow, fast] = [30, 144].map((rate) =>
    measureReach(experiments, spread, 1 / rate, seconds, { unitsPerSecond: unitsPerSecond / 1000 }),
  );
  if (
    !(
      slow > 0 &&
      matchesRatio(slow, fast, CALM.margin) &&
      measureReach(experiments, spread, 1 / 144, seconds) > CALM.factor * fast
    )
  )
    return undefined;
  return describe(
    experiments,
    spread,
    1 / 1000,
    `${spread.field.name} blows up on every display, but on none when dt is divided by 1000`,
  );
}

/** A dt far outside what the code was written for runs into its limits, and a frame then does the same whatever its length. */
export function findSaturation(experiments: Experiments, spread: FieldSpread): FieldFault | undefined {
  const { setup } = experiments;
  function respondsToDt(factor: number): boolean {
    const [slow, fast] = [30, 144].map((rate) =>
      traceScaled(experiments, factor, rate, COMPARED_FRAMES.saturation),
    );
    return experiments.differ(slow, fast, spread);
  }
  const early = traceScaled(experiments, 1, 30, COMPARED_FRAMES.saturation).get(spread);
  if (!getDifferences(early).some(Boolean) || respondsToDt(1)) return undefined;
  const factors = setup.unitsPerSecond === 1000 ? [1 / 1000] : [1000, 1 / 1000];
  const factor = factors.find(
    (each) => respondsToDt(each) && (each < 1 || spread.magnitude > 0 || mentionsMilliseconds(setup)),
  );
  if (!factor) return undefined;
  const observation = `${spread.field.name} changes by the same amount in every frame regardless of dt, but responds to dt once dt is ${factor > 1 ? "multiplied" : "divided"} by 1000`;
  return describe(experiments, spread, factor, observation);
}

/**
 * In the wrong unit, a subject may agree with itself only because it barely moves, or is over in one frame. Its behaviour
 * cannot tell that from being slow or quick on purpose, so its source or the option must point to it too.
 */
export function findIdlingByUnits(experiments: Experiments): FieldFault | undefined {
  const { setup, spreads } = experiments;
  if (setup.isLarge || (setup.unitsPerSecond === 1 && !mentionsMilliseconds(setup))) return undefined;
  const factor = setup.unitsPerSecond === 1 ? 1000 : 1 / 1000;
  const listMoves = (scale: number, spread: FieldSpread): number[] =>
    getDifferences(traceScaled(experiments, scale, REFERENCE_RATE, COMPARED_FRAMES.idling).get(spread))
      .map(Math.abs)
      .filter((move) => move > 1e-9 * spread.range);
  if (factor > 1) {
    // A timer that only counts dt moves 1000 times as far too, but `hasMillisecondTimer` deals with that.
    const woken = spreads.find(
      (spread) =>
        !countsSeconds(experiments, spread) &&
        sum(listMoves(factor, spread)) > AWAKENING.factor * sum(listMoves(1, spread)) &&
        Number.isFinite(sum(listMoves(factor, spread))),
    );
    return (
      woken &&
      describe(
        experiments,
        woken,
        factor,
        `update's source refers to milliseconds, and ${woken.field.name} barely moves, since ${setup.signature.dt} is 0.0167 at 60 fps`,
      )
    );
  }
  const counts = spreads.map((spread) => listMoves(1, spread).length);
  const isOverAtOnce = counts.every((count) => count <= AWAKENING.wasFrames) && counts.some(Boolean);
  const gradual =
    isOverAtOnce && spreads.find((spread) => listMoves(factor, spread).length > AWAKENING.frames);
  if (!gradual) return undefined;
  return describe(
    experiments,
    gradual,
    factor,
    `${gradual.field.name} stops changing after a frame or two, but changes gradually when dt is divided by 1000`,
  );
}

function countsSeconds({ reference }: Experiments, spread: FieldSpread): boolean {
  return matchesRatio(Math.abs(median(getDifferences(reference.get(spread)))), 1 / REFERENCE_RATE, 1e-6);
}

/** Whether a timer counts dt in seconds toward a limit that is clearly in milliseconds, and so never fires. */
export function hasMillisecondTimer(experiments: Experiments): boolean {
  const { unitsPerSecond, source, signature, start } = experiments.setup;
  if (unitsPerSecond !== 1) return false;
  const text = source?.text ?? signature.source;
  const readLimit = (word: string): number =>
    Number(word) ||
    Number(new RegExp(`\\b${escapeRegExp(getLastName(word))}\\s*[:=]\\s*(\\d+)`).exec(text)?.[1]);
  return experiments.spreads.some((spread) => {
    const name = escapeRegExp(getLastName(spread.field.name));
    const limits = Array.from(
      text.matchAll(new RegExp(`\\b${name}\\s*(?:[<>]=?|-\\s*[\\w$.]+\\s*[<>]=?)\\s*([\\w$.]+)`, "g")),
      ([, word]) => readLimit(word),
    );
    const countsDownFrom =
      experiments.reference.get(spread)[1] < (start[spread.field.index] ?? 0)
        ? (start[spread.field.index] ?? 0)
        : 0;
    return (
      countsSeconds(experiments, spread) &&
      [countsDownFrom, ...limits].some((limit) => limit >= MIN_MILLISECOND_LIMIT)
    );
  });
}

export const wrongUnits: Rule = {
  cause: "wrong-units",
  explanation: "dt is not in the unit that the code was written for.",
  advice: "Convert dt at the top of the update.",
  canBlame: () => false,
  matchField: findSaturation,
};
