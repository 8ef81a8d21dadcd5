// The text of both reports, as the commands print it.
import { capitalise, formatCount, formatDuration, toPrintable } from "../../util/text/index.ts";
import type { SourceLine } from "../core/cause.ts";
import type { AuditCoverage, AuditFinding, AuditReport } from "./audit-report.ts";
import type { CheckReport } from "./check-report.ts";

/** The user's names and code may hold characters that would drive a terminal. */
const joinLines = (lines: readonly string[]): string =>
  lines
    .flatMap((line) => line.split("\n"))
    .map(toPrintable)
    .join("\n");
const formatNote = (note: string): string => `Note: ${note}`;

/** Each line with its place. A replacement is shown under the first. */
function formatSourceLines(lines: readonly SourceLine[], replacement?: string): string[] {
  const rows = lines.map(({ file, line, code }) => [`${file}:${line}`, code]);
  if (replacement) rows.splice(1, 0, ["replace with", replacement]);
  const width = Math.max(...rows.map(([place]) => place.length));
  return rows.map(([place, code]) => `  ${place.padEnd(width)}   ${code.replace(/\s+/g, " ")}`);
}

export function describeAuditCoverage({ seconds, objects, lines, linesRun, inputs }: AuditCoverage): string {
  const code =
    lines > 0
      ? `Of the game's lines that update a value, ${linesRun} of ${lines} ran.`
      : "No line of the game's own code was measured.";
  return `${formatDuration(seconds)} of play with ${inputs.length > 0 ? formatCount(inputs.length, "input") : "no input"}, and ${formatCount(objects, "moving object")}. ${code}`;
}

/** A sentence that starts with a variable's name must keep its case. */
export const capitaliseSentence = (sentence: string): string =>
  sentence.replace(/^(the|a|an|each|two|nothing|no|too|in) /, capitalise);

function formatFinding({ finding, advice, lines, replacement }: AuditFinding, index: number): string[] {
  return [
    ...(index > 0 ? ["", capitaliseSentence(finding)] : []),
    advice,
    ...formatSourceLines(lines.slice(0, 1), replacement),
    ...(lines.length > 1
      ? ["These lines show it too, and need no change:", ...formatSourceLines(lines.slice(1))]
      : []),
  ];
}

/** `playedSeconds` is given if the audit chose the inputs itself, which are then printed. */
export function formatAuditReport(
  { verdict, finding, findings, notes, coverage }: Omit<AuditReport, "message">,
  playedSeconds?: number,
): string {
  const flags =
    playedSeconds &&
    coverage.inputs.length > 0 &&
    `--seconds ${Number(playedSeconds.toFixed(3))} ${coverage.inputs.join(" ")}`;
  return joinLines([
    `${verdict}: ${finding}`,
    ...findings.flatMap(formatFinding),
    "",
    ...notes.map(formatNote),
    `Covered: ${describeAuditCoverage(coverage)}`,
    ...(flags ? [`To repeat this play: ${flags}`] : []),
  ]);
}

/** `valueTexts` has the shown field's value on each display. */
export function formatCheckReport(
  report: Omit<CheckReport, "message">,
  valueTexts: readonly string[],
): string {
  const { verdict, finding, field, spread, values, diagnoses, notes, coverage } = report;
  const showsValues = finding.startsWith(`${field} `) && spread > 0;
  return joinLines([
    `${verdict}: ${finding}`,
    ...(showsValues
      ? values.map(
          ({ display }, i) => `  on ${Number(display) ? `${display} fps` : display}: ${valueTexts[i]}`,
        )
      : []),
    ...diagnoses.flatMap(({ message, lines = [] }, i) => [
      diagnoses.length > 1 ? `${i + 1}. ${message}` : message,
      ...(lines.length > 0
        ? [lines.length > 1 ? "The lines are:" : "The line is:", ...formatSourceLines(lines)]
        : []),
    ]),
    ...notes.map(formatNote),
    `Covered: ${coverage}`,
  ]);
}
