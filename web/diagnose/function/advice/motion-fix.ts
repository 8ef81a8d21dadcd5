// Writes the line that moves a field as it moves at 60 fps now, but by dt. It works from measurements, with no source.
import { halfLifeFromRate, rateFromLerpFactor } from "../../../time/index.ts";
import { getDifferences } from "../../../util/statistics.ts";
import { isNear, REFERENCE_RATE } from "../../core/thresholds.ts";
import { writeNumber } from "../../source/write.ts";
import { type LineFix, writePath, writeSeconds } from "../fault.ts";
import { findPattern, type Pattern, type ZeroDtChange } from "../judge/zero-dt.ts";
import type { FieldSpread } from "../runs/compare.ts";
import type { Experiments } from "../runs/experiments.ts";
import type { Field } from "../runs/fields.ts";
import type { Setup } from "../runs/subject-run.ts";
import { findLimit } from "./limits.ts";

/** This many other fields are pushed, each by this fraction, to see whether the line reads them. */
const PROBED = { fields: 40, push: 1e-3 };
/** A field is the lerp's target, and the model matches a frame, within these fractions of the range. */
const MATCH = { target: 1e-4, frame: 1e-6 };
/** A clamp or a wrap may act in this fraction of the frames that the line explains. */
const MAX_UNEXPLAINED_SHARE = 0.1;

interface Model {
  readonly code: string;
  /** The field's value after `frames` sixtieths of a second, given the values of the fields that it reads. */
  predict(value: number, inputs: readonly number[], frames: number): number;
}

/** The other fields that go into this one's change in the frame after a time, with their values then. */
function findInputs(experiments: Experiments, { field }: FieldSpread, time: number): [Field, number][] {
  const { fields, isLarge } = experiments.setup;
  const siblings = [...(field.parent?.named?.values() ?? [])];
  const others = [...new Set([...siblings, ...(isLarge ? [] : fields.all)])].filter(
    (each) => each !== field && each.kind === "number",
  );
  function stepWithPush(pushed?: Field): { value: number; result: number } {
    const run = experiments.startAt(time);
    const [value] = run.get([pushed ?? field]);
    if (pushed) run.set(pushed, value + PROBED.push * (Math.abs(value) || 1));
    return { value, result: run.step(1 / REFERENCE_RATE).get([field])[0] };
  }
  const plain = stepWithPush().result;
  return others.slice(0, PROBED.fields).flatMap((other): [Field, number][] => {
    const { value, result } = stepWithPush(other);
    return result === plain ? [] : [[other, value]];
  });
}

const multiplyAll = (values: readonly number[]): number =>
  values.reduce((product, value) => product * value, 1);

function createModel(
  setup: Setup,
  spread: FieldSpread,
  pattern: Pattern,
  inputs: [Field, number][],
): Model | undefined {
  const path = writePath(setup, spread);
  const dt = writeSeconds(setup);
  const names = inputs.map(([field]) => writePath(setup, { field }));
  const limit = findLimit(setup.signature.source, path);
  const addLimit = (value: string, predict: Model["predict"], shortCode = `${path} = ${value};`): Model => ({
    code: limit ? `${path} = ${limit.wrap(value)};` : shortCode,
    predict: (...args) => predict(...args) % (limit?.period ?? Infinity),
  });
  if ("amount" in pattern) {
    const factor = pattern.amount / multiplyAll(inputs.map(([, value]) => value));
    const sign = factor < 0 ? "-" : "+";
    const amount = [...names, writeNumber(REFERENCE_RATE * Math.abs(factor)), dt].join(" * ");
    return addLimit(
      `${path} ${sign} ${amount}`,
      (value, given, frames) => value + factor * multiplyAll(given) * frames,
      `${path} ${sign}= ${amount};`,
    );
  }
  const { kept, target } = pattern;
  if (
    inputs.length > 1 ||
    (inputs.length === 1 && !isNear(inputs[0][1], target, MATCH.target * spread.range))
  )
    return undefined;
  const predict: Model["predict"] = (value, [goal = target], frames) =>
    goal + (value - goal) * kept ** frames;
  if (target === 0 && inputs.length === 0)
    return addLimit(`damp(${path}, ${writeNumber(kept)}, ${dt})`, predict);
  const halfLife = writeNumber(getHalfLife(kept), 3);
  return kept < 1
    ? addLimit(`smooth(${path}, ${names[0] ?? writeNumber(target)}, ${halfLife}, ${dt})`, predict)
    : undefined;
}

/** In seconds, for a lerp that keeps this fraction of its gap in each frame at 60 fps. */
export const getHalfLife = (kept: number): number =>
  halfLifeFromRate(rateFromLerpFactor(1 - kept, REFERENCE_RATE));

/** `change` is given for a field that counts frames. Only then can the line's own work be told from the rest of a frame's. */
export function writeMotionFix(
  experiments: Experiments,
  spread: FieldSpread,
  change?: ZeroDtChange,
): LineFix | undefined {
  const { setup, reference } = experiments;
  const { field } = spread;
  // The line could belong inside a loop or a condition, or in place of the whole of one.
  if (!change && /\b(if|for|while)\b|\?|&&/.test(setup.signature.source)) return undefined;
  const values = reference.get(spread);
  const firstChange = Math.max(getDifferences(values).findIndex(Boolean), 0);
  const pattern =
    change?.pattern ?? findPattern(values.slice(firstChange), experiments.getResolution(spread));
  const time = change?.time ?? firstChange / REFERENCE_RATE;
  const probe = experiments.startAt(time);
  if (!pattern || field.kind !== "number" || !probe.set(field, probe.get([field])[0])) return undefined;
  const inputs = findInputs(experiments, spread, time);
  const model = createModel(setup, spread, pattern, inputs);
  if (!model) return undefined;

  const read = [field, ...inputs.map(([input]) => input)];
  const margin = MATCH.frame * Math.max(spread.range, spread.magnitude);
  /** What the field would be after a frame of `dt`, if the line explains this frame. Its inputs may change before it or after. */
  const redoFrame = (
    [value, ...before]: number[],
    [result, ...after]: number[],
    dt: number,
  ): number | undefined => {
    const given = [after, before].find((each) => isNear(model.predict(value, each, 1), result, margin));
    return given && model.predict(value, given, REFERENCE_RATE * dt);
  };

  const run = experiments.start();
  const frames = { explained: 0, unexplained: 0, still: 0 };
  let before = run.get(read);
  run.play(reference.times.slice(1), () => {
    const after = run.get(read);
    if (redoFrame(before, after, 1 / REFERENCE_RATE) !== undefined) frames.explained++;
    else if (after[0] === before[0] || Number.isNaN(before[0])) frames.still++;
    else frames.unexplained++;
    before = after;
  });
  const isOnlyMover = change
    ? frames.unexplained <= MAX_UNEXPLAINED_SHARE * frames.explained + 1
    : frames.unexplained + frames.still === 0;
  if (!isOnlyMover) return undefined;

  const aroundUpdate: Setup["aroundUpdate"] = (fixed, dt, update) => {
    const old = fixed.get(read);
    update();
    const updated = fixed.get(read);
    const value = change
      ? redoFrame(old, updated, dt)
      : model.predict(old[0], updated.slice(1), REFERENCE_RATE * dt);
    if (value !== undefined) fixed.set(field, value);
  };
  return {
    code: model.code,
    where: `in place of the line that changes ${writePath(setup, spread)}`,
    imitation: { aroundUpdate },
  };
}
