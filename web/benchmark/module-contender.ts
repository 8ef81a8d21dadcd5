// A contender for a user's scene that is a JavaScript module: a generated one, or their own.
import { collectNodes, compileProgram, getColumnName, type Program } from "../sim/compiler/index.ts";
import type { Simulation } from "../sim/index.ts";
import { joinSentences } from "../util/text/index.ts";
import { type BenchmarkCase, DT } from "./case.ts";
import { compareFields, type Difference } from "./compare-fields.ts";
import { type ContenderConfig, isBaseline } from "./contenders.ts";
import { generateBaseline, isTimeAtEnd } from "./generated/index.ts";
import { VERIFICATION_STEPS } from "./protocol.ts";
import { type Fields, loadStepFunction } from "./step-module.ts";

/** The user's code is checked for five seconds of game time, since a bounce or a respawn may come late. */
const MAX_CHECKED_STEPS = 300;
/** A large world is checked for fewer steps, so that this many bodies × steps are. */
const CHECKED_BODY_STEPS = 600_000;

function mapFields(fields: Fields, copy: (values: Fields[string], name: string) => Fields[string]): Fields {
  return Object.fromEntries(Object.entries(fields).map(([name, values]) => [name, copy(values, name)]));
}

function describeLikelyCause({ force, update }: Program): string | false {
  const usesRandom = collectNodes([...(force ?? []), ...update.values()]).some(({ op }) => op === "random");
  return (
    usesRandom &&
    "The scene calls random() in its steps, so yours needs the same numbers: copy them from js-tuned."
  );
}

/** Checks the contender against the world's kernel, and returns its step. It throws if the user's own code differs. */
export function prepareModule(
  world: Simulation,
  { source = "", against = "", integrator, contender, floatBits }: BenchmarkCase & ContenderConfig,
): { takeStep(): void; rewind(): void; warnings: string[] } {
  const { count } = world;
  const program = compileProgram(source);
  const step = loadStepFunction(
    isBaseline(contender) ? generateBaseline(program, integrator, contender) : against,
  );
  const columns: Fields = Object.fromEntries(
    program.fields.map((name) => [name, world.arrays[getColumnName(name) as "x"]]),
  );
  const fields = Object.freeze(
    mapFields(columns, (values) => new (floatBits === 64 ? Float64Array : Float32Array)(values)),
  );
  const clock = { time: isTimeAtEnd(program) ? DT : 0 };

  function takeStep(): void {
    step(fields, count, DT, clock.time);
    clock.time += DT;
  }

  /** The kernel starts each step from the contender's state, rounded to f32, so that no error builds up. */
  function checkStep(): Difference | undefined {
    const { time } = clock;
    for (const name of program.fields) {
      columns[name].set(fields[name]);
      fields[name].set(columns[name]);
    }
    const before = mapFields(fields, (values) => values.slice());
    // A sum starts from 0 in each step, so all of it counts as that step's change.
    for (const { field } of program.neighbours?.sums ?? []) before[program.fields[field]].fill(0);
    world.dynamics.moved?.();
    world.step(DT);
    takeStep();
    step.copyBack?.();
    const difference = compareFields(before, fields, columns);
    if (!difference || contender !== "yours") return difference;
    // A formula can be so sensitive that f32 and f64 disagree, as a hash made from Math.sin is.
    const inF64 = mapFields(before, (values) => values.slice());
    loadStepFunction(generateBaseline(program, integrator, "js-arrays"))(inF64, count, DT, time);
    return compareFields(before, fields, columns, inF64);
  }

  const stepsThatFit = Math.min(Math.floor(CHECKED_BODY_STEPS / count), MAX_CHECKED_STEPS);
  const stepCount = contender === "yours" ? Math.max(stepsThatFit, VERIFICATION_STEPS) : VERIFICATION_STEPS;
  let warning: string | undefined;
  for (let index = 1; index <= stepCount; index++) {
    const difference = checkStep();
    if (!difference) continue;
    const where = `In step ${index}, ${difference.description}`;
    if (contender === "yours" && !difference.isBorderline)
      throw new Error(
        joinSentences(["It does not compute what the scene does.", where, describeLikelyCause(program)]),
      );
    if (contender === "yours")
      warning ??= `yours differs from the scene in a few bodies, perhaps only by rounding at a branch. ${where}`;
    else if (!difference.isBorderline)
      warning ??=
        "This scene gives another result in 64-bit JavaScript than in 32-bit WebAssembly, so the contenders may not be doing exactly the same work.";
  }
  const startTime = clock.time;
  const startState = mapFields(fields, (values) => values.slice());
  function rewind(): void {
    for (const name of program.fields) fields[name].set(startState[name]);
    clock.time = startTime;
  }
  return { takeStep, rewind, warnings: warning ? [warning] : [] };
}
