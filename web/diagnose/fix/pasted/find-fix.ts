// Repairs the editor's text with the edits that `fix` makes to a game. A fix is offered only after it has been run.
import { getRange } from "../../../util/statistics.ts";
import { FUNCTION_TOLERANCE, isNear, REFERENCE_RATE } from "../../core/thresholds.ts";
import { writeFixedStep } from "../../function/advice/fixed-step.ts";
import { checkSetup } from "../../function/check.ts";
import type { CheckOptions } from "../../function/options.ts";
import { createPastedSetup } from "../../function/pasted/load.ts";
import { tryExperiment } from "../../function/runs/experiments.ts";
import type { Reading } from "../../function/runs/fields.ts";
import { listSteadyFrames } from "../../function/runs/frames.ts";
import { type Setup, SubjectRun } from "../../function/runs/subject-run.ts";
import type { CheckReport, Diagnosis } from "../../report/check-report.ts";
import { getRule } from "../../rules/index.ts";
import { isStableAtReferenceRate } from "../../rules/instability.ts";
import { applyEdits } from "../../source/site.ts";
import { getLastName, isDtName } from "../../source/vocabulary.ts";
import { type FaultyLine, writeLinePatch } from "../rewrite/lines.ts";
import { insertAtTop, readStyle } from "../rewrite/style.ts";
import { wrapInFixedSteps } from "./fixed-step.ts";
import { type PastedProgram, readPastedProgram } from "./pasted-program.ts";

/** Fixing the line behind one key may reveal the one behind the next. Each round costs a whole check. */
const MAX_ROUNDS = 8;

export interface PastedFix {
  readonly text: string;
  /** What it does, as a sentence. */
  readonly summary: string;
}

function traceFields(setup: Setup): Map<string, number[]> {
  const run = new SubjectRun(setup);
  const readings: Reading[] = [];
  run.play(listSteadyFrames(REFERENCE_RATE, setup.seconds), () => readings.push(run.read()));
  const fields = setup.fields.all.filter(({ kind }) => kind && kind !== "text");
  return new Map(fields.map(({ name, index }) => [name, readings.map((reading) => reading[index] ?? 0)]));
}

/** Whether two subjects agree in every field, frame by frame at 60 fps. */
export function behaveAlike(before: Setup, after: Setup): boolean {
  const edited = traceFields(after);
  return [...traceFields(before)].every(([name, values]) => {
    const margin = FUNCTION_TOLERANCE * getRange(values);
    return values.every((value, i) =>
      isNear(edited.get(name)?.[i] ?? 0, value, margin + 1e-9 * Math.abs(value)),
    );
  });
}

function listFaultyLines(
  { code, file }: PastedProgram,
  diagnosis: Diagnosis,
  { unitsPerSecond }: Setup,
): FaultyLine[] {
  const { kind, lines = [], fields = [], interval } = diagnosis;
  if (kind === "none") return [];
  const rule = getRule(kind);
  return lines.flatMap(({ line }) => {
    const onLine = file.nodes
      .filter((each) => file.findPosition(each).line === line)
      .map((each) => ({ node: each.node, ...file.describe(each).syntax }))
      .filter((syntax) => rule.canBlame(syntax));
    const named = onLine.filter(({ target }) =>
      fields.some((field) => getLastName(field) === getLastName(target)),
    );
    return (named.length > 0 ? named : onLine.slice(0, 1)).map(({ node, operands }) => ({
      place: { code, node },
      rule,
      dtOperand: { index: operands.findIndex(({ text }) => isDtName(text)), unitsPerSecond },
      interval: interval && interval * unitsPerSecond,
    }));
  });
}

/** It is undefined unless every diagnosis has a line that can be rewritten. */
function rewriteLines(
  text: string,
  { diagnoses }: CheckReport,
  setup: Setup,
  keepsIntervals: boolean,
): string | undefined {
  const program = readPastedProgram(text, setup);
  if (!program) return undefined;
  const [{ kind, code = "" }] = diagnoses;
  const body = program.entries[0]?.body;
  if (kind === "wrong-units" && body?.type === "BlockStatement" && !code.includes("\n")) {
    const edit = insertAtTop(program.code.tree, readStyle(program.code), body, [code.replace(/;$/, "")]);
    return edit && applyEdits(text, [edit]);
  }
  const lines = diagnoses.map((each) =>
    listFaultyLines(program, keepsIntervals ? each : { ...each, interval: undefined }, setup),
  );
  const { writer, skipped } = writeLinePatch(program, program.observations, lines.flat());
  const isComplete = skipped.size === 0 && lines.every(({ length }) => length > 0);
  return isComplete ? applyEdits(text, writer.authored.get(program.code.file) ?? []) : undefined;
}

/**
 * The text with every fault repaired, if it then has none and behaves as before at 60 fps. Call it inside
 * `withFakeGlobals`.
 *
 * @param shown The setup of the run that showed the faults, which may be longer or have dt in another unit.
 */
export function findPastedFix(
  text: string,
  options: CheckOptions,
  shown: Setup,
  report: CheckReport,
): PastedFix | undefined {
  const { diagnoses } = report;
  if (diagnoses.every(({ code }) => !code)) return undefined;
  const wasBrokenAt60 = diagnoses.some(
    ({ kind, safeDt = Infinity }) => kind === "wrong-units" || !isStableAtReferenceRate(safeDt),
  );
  const { seconds, unitsPerSecond } = shown;
  const load = (source: string): Setup => ({
    ...createPastedSetup(source, options),
    seconds,
    unitsPerSecond,
  });
  /** It is undefined if the edit has changed the behaviour at 60 fps. */
  const recheck = (edited: string): CheckReport | undefined =>
    wasBrokenAt60 || behaveAlike(load(text), load(edited))
      ? checkSetup(createPastedSetup(edited, options))
      : undefined;

  function tryLines(keepsIntervals: boolean): string | undefined {
    let edited: string | undefined = text;
    let latest: CheckReport | undefined = report;
    for (let round = 0; edited && latest && round < MAX_ROUNDS; round++) {
      edited = rewriteLines(edited, latest, load(edited), keepsIntervals);
      latest = edited ? recheck(edited) : undefined;
      if (latest?.diagnosis.kind === "none") return edited;
    }
    return undefined;
  }

  function tryFixedSteps(): string | undefined {
    const program = readPastedProgram(text, shown);
    // The advice has the step rate that an unstable update needs.
    const advised = diagnoses.find(({ code = "" }) =>
      /^(function )?update\(|^lockFrameRate/m.test(code),
    )?.code;
    const code = advised ?? writeFixedStep(shown, { rate: REFERENCE_RATE, unitsPerSecond });
    const edited = program && applyEdits(text, wrapInFixedSteps(program, code));
    return edited && recheck(edited)?.diagnosis.kind === "none" ? edited : undefined;
  }

  const hasTimers = diagnoses.some(({ interval }) => interval);
  const rewritten =
    tryExperiment(() => tryLines(false)) ?? (hasTimers ? tryExperiment(() => tryLines(true)) : undefined);
  const kept = wasBrokenAt60 ? "" : ", and the code behaves as before at 60 fps";
  if (rewritten) return { text: rewritten, summary: `With this change the check finds no fault${kept}.` };
  const wrapped = tryExperiment(tryFixedSteps);
  return wrapped
    ? {
        text: wrapped,
        summary: `This change runs your code in fixed steps. The check then finds no fault${kept}.`,
      }
    : undefined;
}
