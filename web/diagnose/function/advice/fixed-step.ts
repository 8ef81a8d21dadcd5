// The fix for whatever has no exact one-line fix: the subject's own update, unchanged, run in fixed steps.
import type { Setup } from "../runs/subject-run.ts";
import { isNextState } from "../subject.ts";

export interface FixedStep {
  readonly rate: number;
  /** The unit that the update is written for. */
  readonly unitsPerSecond: number;
}

/** The subject as it would be with the code from `writeFixedStep` pasted in. */
export function wrapInFixedSteps(setup: Setup, { rate, unitsPerSecond }: FixedStep): Setup {
  const { subject } = setup;
  const countSteps = (time: number): number => Math.floor((time / setup.unitsPerSecond) * rate + 1e-6);
  function update(given: unknown, dt: number, time: number): unknown {
    let state = given;
    for (let step = countSteps(time - dt) + 1; step <= countSteps(time); step++) {
      const result = subject.update(state, unitsPerSecond / rate, (step * unitsPerSecond) / rate);
      if (isNextState(result, state)) state = result;
    }
    return state;
  }
  const { init, read, input } = subject;
  return {
    ...setup,
    subject: { update, init: init.bind(subject), read: read?.bind(subject), input: input?.bind(subject) },
  };
}

/** The code calls the old update `step`. */
export function writeFixedStep(setup: Setup, { rate, unitsPerSecond }: FixedStep): string {
  const { state, dt, time, takesTimeFirst } = setup.signature;
  const stepLength = `${unitsPerSecond} / ${rate}`;
  const writeArguments = (dtText: string, timeText?: string): string =>
    (takesTimeFirst ? [timeText, dtText] : [state, dtText, timeText]).filter(Boolean).join(", ");
  const [root] = setup.fields.all;
  const { returnsState } = setup.seen;
  const canStoreRemainder =
    !returnsState && root.named && !root.items && !root.named.has("accumulator") && !setup.subject.read;
  if (time || !canStoreRemainder) {
    const now = time ?? "time";
    const stepTime = time && `${unitsPerSecond === 1 ? "n" : `(${unitsPerSecond} * n)`} / ${rate}`;
    return [
      `function update(${writeArguments(dt, now)}) {`,
      `  const stepsUntil = (t) => Math.floor(t * ${rate / setup.unitsPerSecond} + 1e-6);`,
      `  for (let n = stepsUntil(${now} - ${dt}) + 1; n <= stepsUntil(${now}); n++)`,
      `    ${returnsState ? `${state} = ` : ""}step(${writeArguments(stepLength, stepTime)});`,
      ...(returnsState ? [`  return ${state};`] : []),
      "}",
    ].join("\n");
  }
  const accumulator = state ? `${state}.accumulator` : "accumulator";
  const stepInFrameUnits = `${setup.unitsPerSecond} / ${rate}`;
  return [
    ...(state ? [] : ["let accumulator = 0;"]),
    `function update(${writeArguments(dt)}) {`,
    state ? `  ${accumulator} = (${accumulator} ?? 0) + ${dt};` : `  accumulator += ${dt};`,
    `  for (; ${accumulator} > ${stepInFrameUnits} - 1e-9; ${accumulator} -= ${stepInFrameUnits})`,
    `    step(${writeArguments(stepLength)});`,
    "}",
  ].join("\n");
}
