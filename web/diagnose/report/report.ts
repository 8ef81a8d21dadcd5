// The report that users are given. Its types need none of Node's or Playwright's.
import type { Diagnosis } from "../../check.ts";
import { capitalise, toPrintable } from "../../util/text/index.ts";

export type Cause = Exclude<Diagnosis["kind"], "none">;

export interface AuditFinding {
  /** The thing, in plain words. */
  what: string;
  /** Where it is furthest out, and its speed there over its speed at 60 Hz. Null if it has no one speed. */
  display: string;
  ratio: number | null;
  /** The same for each display. */
  ratios: Record<string, number | null>;
  /** When it first differs, in seconds. */
  at: number;
  /** One of the checker's kinds. */
  cause: Cause;
  /** What it does wrong, and then why and what to change. */
  finding: string;
  advice: string;
  /** Likeliest first. `library` is for code that is not the page's own. */
  lines: { file: string; line: number; code: string; library: boolean }[];
}

export interface AuditReport {
  verdict: "close" | "dependent" | "inconclusive";
  /** The worst finding, or else what was compared, or why there is no verdict and what to try. */
  finding: string;
  /** Worst first. */
  findings: AuditFinding[];
  /** What could not be seen, loaded or repeated. */
  notes: string[];
  /** All of it, as the command prints it. */
  message: string;
}

export function reportOf(
  verdict: AuditReport["verdict"],
  finding: string,
  findings: AuditFinding[] = [],
  notes: string[] = [],
): AuditReport {
  const blocks = findings.flatMap(({ finding: own, advice, lines }, i) => {
    const places = lines.map(({ file, line }) => `${file}:${line}`);
    const width = Math.max(...places.map(({ length }) => length));
    const rows = lines.map(({ code }, k) => `  ${places[k].padEnd(width)}   ${code.replace(/\s+/g, " ")}`);
    return [...(i > 0 ? ["", capitalise(own)] : []), advice, ...rows];
  });
  const rest = notes.map((note) => `Note: ${note}`);
  const message = [
    `${verdict}: ${finding}`,
    ...blocks,
    ...(blocks.length > 0 && rest.length > 0 ? [""] : []),
    ...rest,
  ]
    .map(toPrintable)
    .join("\n");
  return { verdict, finding, findings, notes, message };
}
