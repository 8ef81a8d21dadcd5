// Puts a piece of advice into the editor's text. Where it goes is a guess, so an edit is offered only after it has been run.
import { getRange } from "../../../util/statistics.ts";
import { FUNCTION_TOLERANCE, isNear, REFERENCE_RATE } from "../../core/thresholds.ts";
import type { CheckReport } from "../../report/check-report.ts";
import { isStableAtReferenceRate } from "../../rules/instability.ts";
import { escapeRegExp } from "../../source/syntax-tree.ts";
import { checkSetup } from "../check.ts";
import type { CheckOptions } from "../options.ts";
import { tryExperiment } from "../runs/experiments.ts";
import type { Reading } from "../runs/fields.ts";
import { listSteadyFrames } from "../runs/frames.ts";
import { type Setup, SubjectRun } from "../runs/subject-run.ts";
import { createPastedSetup } from "./load.ts";

/** Each placement costs a whole check. */
const MAX_PLACEMENTS = 6;
/** Where update is declared, up to the end of its parameters: as a function, a const, a method or a property. */
const UPDATE_HEAD =
  /(\bexport\s+)?(\bfunction\s+|\b(?:const|let)\s+)?(?<![.\w$])update(\s*[:=]\s*(?:function\s*)?|\s*)\(([^)]*)\)/;

/** A method needs a comma after it in an object, and none in a class, so there may be two texts to try. */
function addFixedStep(text: string, code: string): string[] {
  const match = UPDATE_HEAD.exec(text);
  if (!match) return [];
  const [head, exported = "", keyword] = match;
  const step = /\bstep\b/.test(text) ? "fixedStep" : "step";
  const oldHead = head.slice(exported.length).replace("update", step);
  const before = text.slice(0, match.index);
  const after = oldHead + text.slice(match.index + head.length);
  if (keyword)
    return [
      `${before}${code.replace(/\bstep\(/, `${step}(`).replace("function", `${exported}function`)}\n\n${after}`,
    ];
  const indent = /[ \t]*$/.exec(before)?.[0] ?? "";
  const method = code.replace("function ", "").replace(/\b(this\.)?step\(/, `this.${step}(`);
  return [",", ""].map(
    (comma) => `${before}${method.replaceAll("\n", `\n${indent}`)}${comma}\n${indent}${after}`,
  );
}

/** The text with a line in each place where it might belong. */
function listPlacements(text: string, line: string): string[] {
  const [, target, operator] = /^(\S+) (\S+)/.exec(line) ?? [];
  const convertsUnits = operator === "*=" || operator === "/=";
  if (convertsUnits)
    return [
      text.replace(
        new RegExp(`${UPDATE_HEAD.source}[^{]*\\{(\\s*)`),
        (head, ...groups) => `${head}${line}${groups[4] || " "}`,
      ),
    ];
  // A method may call its own object `this`.
  const name = `(?:${escapeRegExp(target)}|${escapeRegExp(target.replace(/^[\w$]+\./, "this."))})`;
  let pattern = `(?<![.\\w$])${name}\\s*(?:(?:[-+*/]?=)(?![=>])[^;\\n}]*|\\+\\+|--);?`;
  if (operator === "<") pattern = `${escapeRegExp(target)}\\s*<=?\\s*[\\d.]+`;
  else if (/^[\w$]+$/.test(target)) pattern += "|\\breturn [^;\\n]*;?";
  const updateAt = text.search(UPDATE_HEAD);
  return [...text.matchAll(new RegExp(pattern, "g"))]
    .sort((a, b) => Number(b.index > updateAt) - Number(a.index > updateAt))
    .map(
      ({ 0: old, index }) =>
        text.slice(0, index) +
        (old.startsWith("return") ? `${line} return ${target};` : line) +
        text.slice(index + old.length),
    );
}

function listEditedTexts(text: string, { signature }: Setup, code: string): string[] {
  if (/^(function )?update\(/m.test(code)) return addFixedStep(text, code);
  const withDt = signature.hasDt
    ? text
    : text.replace(UPDATE_HEAD, (head) => head.replace(/\)$/, head.endsWith("()") ? "dt)" : ", dt)"));
  return code
    .split("\n")
    .reduce(
      (texts, line) => texts.flatMap((each) => listPlacements(each, line)).slice(0, MAX_PLACEMENTS),
      [withDt],
    );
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

/** The text with the first piece of advice applied, if that removes its cause, adds none and keeps the behaviour at 60 fps. */
export function applyFirstFix(
  text: string,
  options: CheckOptions,
  before: Setup,
  { diagnoses }: CheckReport,
): string | undefined {
  const [{ code, kind, safeDt = Infinity, lines = [] }, ...others] = diagnoses;
  const wasBrokenAt60 = kind === "wrong-units" || !isStableAtReferenceRate(safeDt);
  if (!code) return undefined;
  return listEditedTexts(text, before, code).find((edited) =>
    tryExperiment(() => {
      const after = createPastedSetup(edited, options);
      const report = checkSetup(after);
      const left = report.diagnoses.filter((each) => each.kind !== "none");
      // Fixing the line behind one key may reveal the one behind the next.
      const isOnOtherLine = ({ lines: own = [] }: (typeof left)[0]): boolean =>
        own.length > 0 && own.every(({ code: text }) => lines.every((old) => old.code !== text));
      const isNextKey =
        left.length > 0 &&
        left.every(
          (each) => each.kind === kind && isOnOtherLine(each) && text.includes(each.lines?.[0].code ?? ""),
        );
      const hasFewer =
        left.length < diagnoses.length && left.every((each) => others.some((old) => old.kind === each.kind));
      return (
        report.verdict !== "inconclusive" &&
        (hasFewer || isNextKey) &&
        (wasBrokenAt60 || behaveAlike(before, after))
      );
    }),
  );
}
