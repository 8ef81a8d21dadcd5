// The report that users are given. Its types need none of Node's or Playwright's.
import type { Diagnosis } from "../../check.ts";
import { capitalise, toPrintable } from "../../util/text/index.ts";

export type Cause = Exclude<Diagnosis["kind"], "none">;

/**
 * One object, or one group of similar objects, that behaves differently at different frame rates.
 *
 * @example
 * for (const { what, ratio, display, lines } of (await audit("index.html")).findings)
 *   console.log(`${what}: ${ratio}× on ${display}`, lines[0]?.file, lines[0]?.line);
 */
export interface AuditFinding {
  /** The object, such as "the ball (a circle on #game)". The `ignore` option accepts words from this. */
  what: string;
  /** The display on which it differs most from the 60 Hz run, such as "144". */
  display: string;
  /** Its speed on that display divided by its speed at 60 Hz. It is null if no single ratio fits. */
  ratio: number | null;
  /** The same ratio for each display, by name. */
  ratios: Record<string, number | null>;
  /** When it first diverges from the 60 Hz run, in seconds. */
  at: number;
  /** The type of mistake, such as `dt-missing`. The values are those of the checker's `Diagnosis.kind`. */
  cause: Cause;
  /** What the object does wrong, in one sentence. */
  finding: string;
  /** Why it does so, and what to change. */
  advice: string;
  /** Up to five source lines that may be the cause, likeliest first. `library` marks third-party code. */
  lines: { file: string; line: number; code: string; library: boolean }[];
}

/**
 * The result of `audit`.
 *
 * @example
 * const report = await audit("index.html");
 * expect(report.verdict, report.message).toBe("close");
 */
export interface AuditReport {
  /**
   * - `close`: every tracked object has the same speed on every display.
   * - `dependent`: at least one object does not. See `findings`.
   * - `inconclusive`: nothing moved, or the page failed or could not be tracked. `finding` says which.
   */
  verdict: "close" | "dependent" | "inconclusive";
  /** The result in a sentence: the worst finding, or what was compared, or why there is no verdict. */
  finding: string;
  /** Worst first. It is empty unless the verdict is `dependent`. */
  findings: AuditFinding[];
  /** What could not be tracked, loaded or reproduced, and what was ignored. */
  notes: string[];
  /** The whole report as text, as the `audit` command prints it. */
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
