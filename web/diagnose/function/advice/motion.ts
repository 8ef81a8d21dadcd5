// Writes the line that moves a field as it moves at 60 fps now, but by dt.
import { halfLifeFromRate, rateFromLerpFactor } from "../../../time/index.ts";
import { type Line, literal, pathOf, secondsIn } from "../causes/finding.ts";
import type { Gap } from "../runs/compare.ts";
import { changesIn, type Evidence, near } from "../runs/evidence.ts";
import type { Field } from "../runs/fields.ts";
import { steady } from "../runs/frames.ts";
import { type Restlessness, type Shape, shapeOf } from "../verdict/instants.ts";
import { limitIn } from "./limits.ts";

const MOST_TRIED = 40;

/** A field's next value after `frames` sixtieths of a second, given it and the fields that it reads. */
type Model = (value: number, inputs: readonly number[], frames: number) => number;

/** The other fields that go into this one's change in the frame after a time, with their values then. */
function inputsOf(evidence: Evidence, { field }: Gap, time: number): [Field, number][] {
  const { fields, large } = evidence.setup;
  const siblings = [...(field.parent?.named?.values() ?? [])];
  const others = [...new Set([...siblings, ...(large ? [] : fields.all)])].filter(
    (each) => each !== field && each.kind === "number",
  );
  const next = (other?: Field): [now: number, next: number] => {
    const trial = evidence.begin().play(steady(60, time));
    const [value] = trial.get([other ?? field]);
    if (other) trial.set(other, value + 1e-3 * (Math.abs(value) || 1));
    return [value, trial.step(1 / 60).get([field])[0]];
  };
  const [, plain] = next();
  return others.slice(0, MOST_TRIED).flatMap((other) => {
    const [value, result] = next(other);
    return result === plain ? [] : [[other, value] as [Field, number]];
  });
}

function modelOf(
  evidence: Evidence,
  gap: Gap,
  shape: Shape,
  inputs: [Field, number][],
): { code: string; model: Model } | undefined {
  const { setup } = evidence;
  const [path, dt] = [pathOf(setup, gap), secondsIn(setup)];
  const names = inputs.map(([field]) => pathOf(setup, { field }));
  const product = (values: readonly number[]): number => values.reduce((all, value) => all * value, 1);
  const limit = limitIn(setup.signature.source, path);
  const made = (
    step: string,
    model: Model,
    short = `${path} = ${step};`,
  ): { code: string; model: Model } => ({
    code: limit ? `${path} = ${limit.around(step)};` : short,
    model: (...given) => model(...given) % (limit?.period ?? Infinity),
  });
  if ("by" in shape) {
    const share = shape.by / product(inputs.map(([, value]) => value));
    const [sign, move] = [
      share < 0 ? "-" : "+",
      [...names, literal(60 * Math.abs(share), 6), dt].join(" * "),
    ];
    const model: Model = (value, given, frames) => value + share * product(given) * frames;
    return made(`${path} ${sign} ${move}`, model, `${path} ${sign}= ${move};`);
  }
  const { kept, target } = shape;
  if (inputs.length > 1 || (inputs.length === 1 && !near(inputs[0][1], target, 1e-4 * gap.scale)))
    return undefined;
  const model: Model = (value, [to = target], frames) => to + (value - to) * kept ** frames;
  if (target === 0 && inputs.length === 0) return made(`damp(${path}, ${literal(kept, 6)}, ${dt})`, model);
  const halfLife = literal(halfLifeFromRate(rateFromLerpFactor(1 - kept, 60)), 3);
  return kept < 1
    ? made(`smooth(${path}, ${names[0] ?? literal(target, 6)}, ${halfLife}, ${dt})`, model)
    : undefined;
}

/** `restless` is for a field that counts frames. Only there can the line's own work be told from the rest of a frame's. */
export function motionLine(evidence: Evidence, gap: Gap, restless?: Restlessness): Line | undefined {
  const { field } = gap;
  // It could belong inside a loop or a test, or in the place of the whole of one.
  if (!restless && /\b(if|for|while)\b|\?|&&/.test(evidence.setup.signature.source)) return undefined;
  const values = evidence.at(60).of(gap);
  const first = Math.max(changesIn(values).findIndex(Boolean), 0);
  const shape = restless?.shape ?? shapeOf(values.slice(first), evidence.grain(gap));
  const time = restless?.time ?? first / 60;
  const settable = evidence.begin().play(steady(60, time));
  if (!shape || field.kind !== "number" || !settable.set(field, settable.get([field])[0])) return undefined;
  const inputs = inputsOf(evidence, gap, time);
  const made = modelOf(evidence, gap, shape, inputs);
  if (!made) return undefined;

  const read = [field, ...inputs.map(([input]) => input)];
  const within = Math.max(1e-6 * gap.scale, 1e-6 * gap.size);
  /** What the field would be after a frame of `dt`, if this frame was the line's doing. What it reads may have moved before it or after. */
  const redone = (
    [value, ...before]: number[],
    [result, ...after]: number[],
    dt: number,
  ): number | undefined => {
    const given = [after, before].find((each) => near(made.model(value, each, 1), result, within));
    return given && made.model(value, given, 60 * dt);
  };

  // At 60 fps the line must be all that moves it, but for the odd clamp or wrap.
  const trial = evidence.begin();
  let [before, fitted, other, still] = [trial.get(read), 0, 0, 0];
  trial.play(evidence.at(60).times.slice(1), () => {
    const after = trial.get(read);
    if (redone(before, after, 1 / 60) !== undefined) fitted++;
    else if (after[0] === before[0] || Number.isNaN(before[0])) still++;
    else other++;
    before = after;
  });
  if (restless ? other > 0.1 * fitted + 1 : other + still > 0) return undefined;

  const mend: Line["trial"]["mend"] = (run, dt, update) => {
    const was = run.get(read);
    update();
    const is = run.get(read);
    const value = restless ? redone(was, is, dt) : made.model(was[0], is.slice(1), 60 * dt);
    if (value !== undefined) run.set(field, value);
  };
  return {
    code: made.code,
    where: `in place of the line that changes ${pathOf(evidence.setup, gap)}`,
    trial: { mend },
  };
}
