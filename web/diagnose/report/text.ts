// The text of both reports, as the commands print it.
import { capitalise, formatCount, formatDuration, toPrintable } from "../../util/text/index.ts";
import type { SourceLine } from "../core/cause.ts";
import type { AuditCoverage, AuditFinding, AuditReport } from "./audit-report.ts";
import type { CheckReport } from "./check-report.ts";

/** The user's names and code may hold characters that would drive a terminal. */
export const joinLines = (lines: readonly string[]): string =>
  lines
    .flatMap((line) => line.split("\n"))
    .map(toPrintable)
    .join("\n");
const formatNote = (note: string): string => `Note: ${note}`;

/** Each line with its place. A replacement is shown under the first. */
export function formatSourceLines(lines: readonly SourceLine[], replacement?: string): string[] {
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

function formatFinding(
  { finding, advice, lines, replacement }: AuditFinding,
  isInHeadline: boolean,
): string[] {
  return [
    ...(isInHeadline ? [] : ["", capitaliseSentence(finding)]),
    advice,
    ...formatSourceLines(lines.slice(0, 1), replacement),
    ...(lines.length > 1
      ? ["These lines show it too, and need no change:", ...formatSourceLines(lines.slice(1))]
      : []),
  ];
}

/** With more inputs than this, the flags that repeat a play would fill the screen. */
const MAX_PRINTED_INPUTS = 10;

function describeRepeat({ inputs }: AuditCoverage, seconds: number): string {
  return inputs.length > MAX_PRINTED_INPUTS
    ? "save this report with --json, and give that file to --inputs."
    : `--seconds ${Number(seconds.toFixed(3))} ${inputs.join(" ")}`;
}

/** Findings that a baseline has are only listed, so that the new ones stand out. */
function formatAgainstBaseline(findings: readonly AuditFinding[]): string[] {
  const fresh = findings.filter(({ isNew }) => isNew);
  const old = findings.filter(({ isNew }) => !isNew);
  return [
    `dependent: ${fresh.length > 0 ? formatCount(fresh.length, "new finding") : "no new finding"}, and ${old.length} that the baseline accepts.`,
    ...fresh.flatMap((finding) => formatFinding(finding, false)),
    ...(old.length > 0 ? ["", "Accepted by the baseline:"] : []),
    ...old.flatMap(({ finding, lines }) =>
      lines.length > 0 ? formatSourceLines(lines.slice(0, 1)) : `  ${finding}`,
    ),
  ];
}

/** `playedSeconds` is given if the audit chose the inputs itself. The report then says how to repeat them. */
export function formatAuditReport(
  { verdict, finding, findings, notes, coverage }: Omit<AuditReport, "message">,
  playedSeconds?: number,
): string {
  const hasBaseline = findings[0]?.isNew !== undefined;
  const canRepeat = playedSeconds && coverage.inputs.length > 0;
  return joinLines([
    ...(hasBaseline
      ? formatAgainstBaseline(findings)
      : [`${verdict}: ${finding}`, ...findings.flatMap((each, i) => formatFinding(each, i === 0))]),
    "",
    ...notes.map(formatNote),
    `Covered: ${describeAuditCoverage(coverage)}`,
    ...(canRepeat ? [`To repeat this play: ${describeRepeat(coverage, playedSeconds)}`] : []),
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
