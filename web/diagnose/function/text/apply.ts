// Puts a piece of advice into the editor's text. Where it goes is a guess, so an edit is offered only after it has been run.
import { escaped } from "../advice/limits.ts";
import { type CheckReport, reportOn } from "../check.ts";
import { tentatively } from "../runs/evidence.ts";
import { steady } from "../runs/frames.ts";
import type { CheckOptions } from "../runs/setup.ts";
import type { Setup } from "../runs/trial.ts";
import { Trial } from "../runs/trial.ts";
import { setupFrom } from "./load.ts";

const MOST_TRIED = 6;
/** Where update is declared, up to the end of its parameters: as a function, a const, a method or a property. */
const HEAD =
  /(\bexport\s+)?(\bfunction\s+|\b(?:const|let)\s+)?(?<![.\w$])update(\s*[:=]\s*(?:function\s*)?|\s*)\(([^)]*)\)/;

function withWrapper(text: string, code: string): string {
  const step = /\bstep\b/.test(text) ? "fixedStep" : "step";
  return text.replace(
    HEAD,
    (head: string, exported = "", keyword: string | undefined, ...rest: unknown[]) => {
      const old = head.slice(exported.length).replace("update", step);
      if (keyword)
        return `${code.replace(/\bstep\(/, `${step}(`).replace("function", `${exported}function`)}\n\n${old}`;
      const indent = /[ \t]*$/.exec(text.slice(0, rest[2] as number))?.[0] ?? "";
      const method = code.replace("function ", "").replace(/\bstep\(/, `this.${step}(`);
      return `${method.replaceAll("\n", `\n${indent}`)},\n${indent}${old}`;
    },
  );
}

/** The text with a line in each place that it might belong. */
function withLine(text: string, line: string): string[] {
  const [, target, operator] = /^(\S+) (\S+)/.exec(line) ?? [];
  if (operator === "*=" || operator === "/=")
    return [
      text.replace(
        new RegExp(`${HEAD.source}[^{]*\\{(\\s*)`),
        (head, ...parts) => `${head}${line}${parts[4] || " "}`,
      ),
    ];
  const assigned = `(?<![.\\w$])${escaped(target)}\\s*(?:(?:[-+*/]?=)(?![=>])[^;\\n}]*|\\+\\+|--);?`;
  const pattern =
    operator === "<"
      ? `${escaped(target)}\\s*<=?\\s*[\\d.]+`
      : /^[\w$]+$/.test(target)
        ? `${assigned}|\\breturn [^;\\n]*;?`
        : assigned;
  const after = text.search(HEAD);
  return [...text.matchAll(new RegExp(pattern, "g"))]
    .sort((a, b) => Number(b.index > after) - Number(a.index > after))
    .map(
      ({ 0: old, index }) =>
        text.slice(0, index) +
        (old.startsWith("return") ? `${line} return ${target};` : line) +
        text.slice(index + old.length),
    );
}

function editsFor(text: string, { signature }: Setup, code: string): string[] {
  if (code.includes("function update")) return [withWrapper(text, code)];
  const start = signature.hasDt
    ? text
    : text.replace(HEAD, (head) => head.replace(/\)$/, signature.state ? ", dt)" : "dt)"));
  return code
    .split("\n")
    .reduce((texts, line) => texts.flatMap((each) => withLine(each, line)).slice(0, MOST_TRIED), [start]);
}

/** Whether every field of one subject stays within 1% of its range of the other's, frame by frame at 60 fps. */
export function movesAlike(before: Setup, after: Setup): boolean {
  const [was, is] = [before, after].map((setup) => {
    const [trial, readings] = [new Trial(setup), [] as (number | undefined)[][]];
    trial.play(steady(60, setup.seconds), () => readings.push(trial.read()));
    const series = setup.fields.all.filter(({ kind }) => kind && kind !== "text");
    return new Map(series.map(({ name, index }) => [name, readings.map((reading) => reading[index] ?? 0)]));
  });
  return [...was].every(([name, values]) => {
    const range = Math.max(...values) - Math.min(...values);
    return values.every(
      (value, i) => Math.abs(value - (is.get(name)?.[i] ?? 0)) <= 0.01 * range + 1e-9 * Math.abs(value),
    );
  });
}

/** The text with the first piece of advice applied, if that removes its cause, adds none and keeps what it does at 60 fps. */
export function applied(
  text: string,
  options: CheckOptions,
  before: Setup,
  { diagnoses }: CheckReport,
): string | undefined {
  const [{ code, kind, safeDt = Infinity }] = diagnoses;
  const brokenAt60 = kind === "wrong-units" || safeDt < 1 / 55;
  if (!code) return undefined;
  return editsFor(text, before, code).find((edited) =>
    tentatively(() => {
      const after = setupFrom(edited, options);
      const report = reportOn(after);
      const left = report.diagnoses.filter((each) => each.kind !== "none");
      const known = left.every((each) => diagnoses.slice(1).some((old) => old.kind === each.kind));
      return left.length < diagnoses.length && known && (brokenAt60 || movesAlike(before, after));
    }),
  );
}
