// A press is cleared in each frame but read in fixed steps, so a frame with no step loses it and one with two repeats it.
import { findIndexAt, getDifferences, getRange, getShare } from "../../util/statistics.ts";
import { formatDuration } from "../../util/text/index.ts";
import { isNear, REFERENCE_RATE } from "../core/thresholds.ts";
import type { FieldFault } from "../function/fault.ts";
import type { FieldSpread } from "../function/runs/compare.ts";
import type { Experiments } from "../function/runs/experiments.ts";
import { listSteadyFrames } from "../function/runs/frames.ts";
import { describeDisplay, type Trace } from "../page/trace.ts";
import type { ServedSite } from "../source/scripts.ts";
import type { Rule } from "./rule.ts";

const MAX_TRIED_INPUTS = 4;
/** A press's effect is read this long after it, and counts from this fraction of the field's range. */
const EFFECT = { seconds: 0.2, minShare: 1e-3 };
/** A frame this short, in seconds, holds no fixed step. */
const SHORT_FRAME = 0.001;
/** Whether a press lands in a frame with a step is luck, so it is tried at many rates. At the highest it almost never does. */
const RATES = {
  fast: [73, 89, 101, 113, 127, 144, 157, 173, 191, 211, 233, 257, 307, 353],
  extreme: [1009, 1511, 2003],
};
/** The effect is measured from `before` a press to `after` it, in seconds. Neither is on the edge of a usual step. */
const WINDOW = { before: 0.0513, after: 0.0887 };
/** The effects form two clusters if the gap between them is this fraction of their whole range. */
const MIN_CLUSTER_GAP = 0.6;
/** A frame took no step if it ran under `share` of the updates that the busiest frame within `reach` of it did. With fixed steps, at least `minCommon` of all frames are like that. */
const IDLE_FRAME = { share: 0.75, reach: 2, minCommon: 0.15 };
const QUEUE_IT = "as InputQueue from timestep-lab/time does";

function describe(
  { setup }: Experiments,
  spread: FieldSpread,
  time: number,
  isLost: boolean,
  isRepeated: boolean,
): FieldFault | undefined {
  if (!isLost && !isRepeated) return undefined;
  const [, flag] = /(\w+(?:\.\w+)+)\s*=\s*(?:true|!0)/.exec(String(setup.subject.input)) ?? [];
  const advice = flag
    ? `Move ${flag} = false into the fixed step that reads it, or use InputQueue from timestep-lab/time.`
    : `Buffer each press until one fixed step has consumed it, ${QUEUE_IT}.`;
  const effects = [
    isLost && "a frame with no step misses the press",
    isRepeated && "a frame with two steps applies the press twice",
  ].filter(Boolean);
  const text = `Input is cleared every frame but read in fixed steps: near ${formatDuration(time)}, ${spread.field.name} shows that ${effects.join(", and ")}. ${advice}`;
  return { cause: "input-per-frame", spread, text, isOwn: true };
}

/** Gives each input a very short frame or a double one, among frames at 60 fps, and looks a little later. */
export function findLosablePress(experiments: Experiments, spread: FieldSpread): FieldFault | undefined {
  const { inputs, isLarge } = experiments.setup;
  const step = 1 / REFERENCE_RATE;
  for (const [index, [time, event]] of inputs.slice(0, isLarge ? 0 : MAX_TRIED_INPUTS).entries()) {
    const start = Math.floor(time / step + 1e-6) * step;
    const getOutcome = (firstFrame: number, laterFrames = step, isPressed = true): number =>
      experiments.cache(`input ${index} ${firstFrame} ${laterFrames} ${isPressed}`, () => {
        const later = listSteadyFrames(1 / laterFrames, start + EFFECT.seconds).filter(
          (end) => end > start + firstFrame + 1e-6,
        );
        const run = experiments.start({
          inputs: [...inputs.slice(0, index), ...(isPressed ? [[start, event] as const] : [])],
        });
        return experiments.readAfter(
          [...listSteadyFrames(REFERENCE_RATE, start), start + firstFrame, ...later],
          run,
        );
      })(spread);
    const isSame = (a: number, b: number): boolean => isNear(a, b, 1e-9 * spread.range);
    const usual = getOutcome(step);
    const unpressed = getOutcome(step, step, false);
    if (isNear(usual, unpressed, EFFECT.minShare * spread.range)) continue;
    // Only with fixed steps does it not matter how long the later frames are, or whether the press's own is a little longer.
    if (!isSame(getOutcome(step, 2 * step), usual) || !isSame(getOutcome(1.01 * step), usual)) continue;
    const fault = describe(
      experiments,
      spread,
      time,
      isSame(getOutcome(SHORT_FRAME), unpressed),
      !isSame(getOutcome(2 * step), usual),
    );
    if (fault) return fault;
  }
  return undefined;
}

/** With steps of any length, a press acts once for each step in its frame, so its effect is all or nothing by luck. */
function findLuckyPress(experiments: Experiments, spread: FieldSpread): FieldFault | undefined {
  const { inputs, isLarge, tolerance } = experiments.setup;
  if (isLarge) return undefined;
  const minEffect = Math.max(tolerance * spread.range, experiments.getResolution(spread));
  for (const [time] of inputs.slice(0, MAX_TRIED_INPUTS)) {
    const getEffect = (rate: number): number =>
      experiments.getValueAt(spread, rate, time + WINDOW.after) -
      experiments.getValueAt(spread, rate, Math.max(time - WINDOW.before, 0));
    const effects = RATES.fast.map(getEffect);
    const usual = getEffect(REFERENCE_RATE);
    const gap = Math.max(...getDifferences(effects.toSorted((a, b) => a - b)));
    const isUsual = (effect: number): boolean => Math.abs(effect - usual) < gap / 2;
    const flips = effects.filter((effect, i) => i > 0 && isUsual(effect) !== isUsual(effects[i - 1])).length;
    const isLost =
      gap > minEffect &&
      gap > MIN_CLUSTER_GAP * getRange(effects) &&
      flips >= 2 &&
      RATES.extreme.map(getEffect).filter(isUsual).length <= 1;
    const isMultiple = (effect: number, count: number): boolean =>
      isNear(effect, count * usual, 1e-6 * minEffect);
    const isRepeated =
      Math.abs(usual) > minEffect &&
      effects.some(Boolean) &&
      effects.every((effect) => effect === 0 || isMultiple(effect, 1)) &&
      [2, 3].every((steps) => isMultiple(getEffect(REFERENCE_RATE / steps), steps));
    const fault = describe(experiments, spread, time, isLost, isRepeated);
    if (fault) return fault;
  }
  return undefined;
}

/** A tap that goes down and up inside one slow frame is never seen by code that polls a flag. */
function findMissedTap(experiments: Experiments, spread: FieldSpread): FieldFault | undefined {
  const { inputs, displays, seconds, tolerance } = experiments.setup;
  const times = inputs.map(([time]) => time);
  const crowded = displays.find((display) => {
    const frames = display.listFrames(seconds);
    return getDifferences(times.map((time) => frames.findIndex((end) => end > time))).some(
      (gap, i) => gap === 0 && times[i + 1] > times[i],
    );
  });
  if (
    !crowded ||
    getRange([30, 60, 144].map((rate) => experiments.getValueAt(spread, rate, spread.at, true))) >
      tolerance * spread.range
  )
    return undefined;
  const text = `Input is polled once a frame: on the display ${crowded.name}, two inputs arrive in the same frame, and ${spread.field.name} misses one. The displays agree when each input gets its own frame. Queue the events, ${QUEUE_IT}.`;
  return { cause: "input-per-frame", spread, text };
}

/** Whether the frame after a time ran fewer updates than those before it and after it. A game that has just ended has not. */
function takesNoStep({ frames, updatesPerFrame }: Trace, time: number): boolean {
  const frame = findIndexAt(frames, time) + 1;
  const before = updatesPerFrame.slice(Math.max(frame - IDLE_FRAME.reach, 0), frame);
  const after = updatesPerFrame.slice(frame + 1, frame + IDLE_FRAME.reach + 1);
  return [before, after].every(
    (side) => (updatesPerFrame[frame] ?? 0) < IDLE_FRAME.share * Math.max(...side),
  );
}

/** Whether a run takes fixed steps that are longer than its frames. */
export function hasFramesWithNoStep(trace: Trace): boolean {
  return getShare(trace.frames, (time) => takesNoStep(trace, time)) > IDLE_FRAME.minCommon;
}

/** The line that cleared a flag in the frame after a time. */
function findClearedFlag({ frames, lines, sites }: Trace, time: number): ServedSite | undefined {
  const frameEnd = frames[findIndexAt(frames, time) + 1];
  const log = lines.find(
    ({ site, times }) =>
      sites[site].served.syntax.kind === "flag" && times.some((each) => isNear(each, frameEnd, 1e-4)),
  );
  return log && sites[log.site];
}

export const inputPerFrame: Rule = {
  cause: "input-per-frame",
  explanation:
    "Input is cleared in each frame but read in fixed steps, so a frame that takes no step loses the press.",
  advice: `Clear a press in the fixed step that reads it, ${QUEUE_IT}.`,
  canBlame: ({ kind }) => kind === "flag",

  matchMotion({ differences, divergesAt }, { traces: [reference], firstDivergence }) {
    if (divergesAt > firstDivergence) return undefined;
    for (const { trace, pressedAt } of differences) {
      if (pressedAt === undefined) continue;
      const loser = [trace, reference].find((each) => takesNoStep(each, pressedAt));
      if (!loser) continue;
      const winner = loser === trace ? reference : trace;
      const predicate = `responds to the press at ${formatDuration(pressedAt)} ${describeDisplay(winner.display)}, but not ${describeDisplay(loser.display)}`;
      return {
        ratios: { [trace.display.display]: NaN },
        predicate,
        at: pressedAt,
        site: findClearedFlag(loser, pressedAt),
      };
    }
    return undefined;
  },

  matchField(experiments, spread) {
    return (
      findLosablePress(experiments, spread) ??
      findLuckyPress(experiments, spread) ??
      findMissedTap(experiments, spread)
    );
  },
};
