// The fix for whatever has no exact one-line fix: the subject's own update, unchanged, run in fixed steps.
import { matchPath } from "../../source/syntax-tree.ts";
import { getFrameLengths } from "../runs/frames.ts";
import type { Setup } from "../runs/subject-run.ts";
import { isNextState } from "../subject.ts";

export interface FixedStep {
  readonly rate: number;
  /** The unit that the update is written for. */
  readonly unitsPerSecond: number;
}

/** After a longer frame, such as a hidden tab's, catching up would freeze the game. In seconds. */
const MAX_CATCH_UP = 0.25;

/** The cap on dt, in the unit that dt comes in. It is raised if the user has asked for a display with longer frames. */
function getMaxDt({ displays, seconds, unitsPerSecond }: Setup): number {
  const longest = displays
    .flatMap((display) => getFrameLengths(display.listFrames(seconds)))
    .reduce((a, b) => Math.max(a, b));
  return unitsPerSecond * MAX_CATCH_UP * Math.ceil(longest / MAX_CATCH_UP);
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

/** Lines that measure dt, in seconds, in a loop that has none. */
export const MEASURE_DT = [
  "const now = performance.now(), dt = (now - (lastTime ?? now)) / 1000;",
  "lastTime = now;",
];

/** What to do with the code from `writeFixedStep`. */
export const FIXED_STEP_INSTRUCTIONS = {
  function: "rename update to step and add this:",
  method: "rename update to step and add this method beside it:",
  loop: "put this above the loop:",
};

/** Except for a loop, the code calls the old update `step`. */
export function writeFixedStep(setup: Setup, { rate, unitsPerSecond }: FixedStep): string {
  const { state, dt, hasDt, time, takesTimeFirst, form, source } = setup.signature;
  if (form === "loop")
    return `import { lockFrameRate } from "timestep-lab/time";\nlockFrameRate({ rate: ${rate} });`;
  const cappedDt = `Math.min(${dt}, ${getMaxDt(setup)})`;
  const head = form === "method" ? "update" : "function update";
  const step = form === "method" ? "this.step" : "step";
  const stepLength = `${unitsPerSecond} / ${rate}`;
  const writeArguments = (dtText: string, timeText?: string): string =>
    (takesTimeFirst ? [timeText, dtText] : [state, dtText, timeText]).filter(Boolean).join(", ");
  const [root] = setup.fields.all;
  const { returnsState } = setup.seen;
  const canStoreRemainder =
    !returnsState && root.named && !root.items && !root.named.has("accumulator") && !setup.subject.read;
  const readsTime = time !== undefined && source.split(matchPath(time)).length > 2;
  if (readsTime || !canStoreRemainder) {
    const now = time ?? "time";
    const stepTime = time && `${unitsPerSecond === 1 ? "n" : `(${unitsPerSecond} * n)`} / ${rate}`;
    return [
      `${head}(${writeArguments(dt, now)}) {`,
      "  // This runs each step whose time falls within the frame.",
      `  const stepsUntil = (t) => Math.floor(t * ${rate / setup.unitsPerSecond} + 1e-6);`,
      `  for (let n = stepsUntil(${now} - ${cappedDt}) + 1; n <= stepsUntil(${now}); n++)`,
      `    ${returnsState ? `${state} = ` : ""}${step}(${writeArguments(stepLength, stepTime)});`,
      ...(returnsState ? [`  return ${state};`] : []),
      "}",
    ].join("\n");
  }
  const owner = state || (form === "method" ? "this" : "");
  const accumulator = owner ? `${owner}.accumulator` : "accumulator";
  const stepInFrameUnits = `${setup.unitsPerSecond} / ${rate}`;
  return [
    ...(owner ? [] : ["let accumulator = 0;"]),
    `${head}(${writeArguments(dt, time)}) {`,
    owner ? `  ${accumulator} = (${accumulator} ?? 0) + ${cappedDt};` : `  accumulator += ${cappedDt};`,
    `  for (; ${accumulator} > ${stepInFrameUnits} - 1e-9; ${accumulator} -= ${stepInFrameUnits})`,
    `    ${step}(${hasDt || state || setup.signature.time ? writeArguments(stepLength, time) : ""});`,
    "}",
  ].join("\n");
}
