// The cure for whatever has no exact local one: the subject's own update, untouched, in fixed steps.
import type { Setup } from "../runs/trial.ts";
import { isNextState } from "../subject.ts";

export interface Steps {
  readonly rate: number;
  /** What a second is in the unit that the update is written for. */
  readonly second: number;
}

/** The subject as it would be with the wrapper pasted. */
export function wrapped(setup: Setup, { rate, second }: Steps): Setup {
  const { subject } = setup;
  function update(given: unknown, dt: number, time: number): unknown {
    const [from, to] = [time - dt, time].map((moment) => Math.floor((moment / setup.second) * rate + 1e-6));
    let state = given;
    for (let step = from + 1; step <= to; step++) {
      const result = subject.update(state, second / rate, (step * second) / rate);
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

/** It calls the old update `step`. */
export function wrapperCode(setup: Setup, { rate, second }: Steps): string {
  const { state, dt, time } = setup.signature;
  const [length, given] = [second, setup.second].map((unit) => `${unit} / ${rate}`);
  const list = (...names: (string | undefined)[]): string => names.filter(Boolean).join(", ");
  const [{ named, items }] = setup.fields.all;
  const returns = setup.seen.returnsState;
  // With no object to keep a remainder in, or where the update reads the time, the steps are counted from that.
  if (returns || time || !named || items || named.has("accumulator") || setup.subject.read) {
    const now = time ?? "time";
    const call = `step(${list(state, length, time && `${second === 1 ? "n" : `(${second} * n)`} / ${rate}`)})`;
    return [
      `function update(${list(state, dt, now)}) {`,
      `  const stepsUntil = (t) => Math.floor(t * ${rate / setup.second} + 1e-6);`,
      `  for (let n = stepsUntil(${now} - ${dt}) + 1; n <= stepsUntil(${now}); n++)`,
      `    ${returns ? `${state} = ` : ""}${call};`,
      ...(returns ? [`  return ${state};`] : []),
      "}",
    ].join("\n");
  }
  const owed = state ? `${state}.accumulator` : "accumulator";
  return [
    ...(state ? [] : ["let accumulator = 0;"]),
    `function update(${list(state, dt)}) {`,
    state ? `  ${owed} = (${owed} ?? 0) + ${dt};` : `  accumulator += ${dt};`,
    `  for (; ${owed} > ${given} - 1e-9; ${owed} -= ${given})`,
    `    step(${list(state, length)});`,
    "}",
  ].join("\n");
}
