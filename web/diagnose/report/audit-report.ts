// What `audit` returns.
import type { Cause, SourceLine } from "../core/cause.ts";

/**
 * One faulty line, or one loop where the whole game counts frames.
 *
 * @example
 * for (const { what, ratio, display, lines } of (await audit("index.html")).findings)
 *   console.log(`${what}: ${ratio}× on ${display}`, lines[0]?.file, lines[0]?.line);
 */
export interface AuditFinding {
  /** The object that it affects, such as "the ball (a circle on #game)". The `ignore` option accepts words from this. */
  what: string;
  /** The display on which it differs most from the 60 Hz run, such as "144". */
  display: string;
  /** Its speed on that display divided by its speed at 60 Hz. It is null if no single ratio fits. */
  ratio: number | null;
  /** The same ratio for each display, by name. */
  ratios: Record<string, number | null>;
  /** When it first shows, in seconds. */
  at: number;
  /** The type of mistake, such as `dt-missing`. */
  cause: Cause;
  /** What goes wrong, in one sentence. */
  finding: string;
  /** Why it does, and what to change. */
  advice: string;
  /** The line to change comes first, and up to four that show the same fault follow. It is empty if no line was found. */
  lines: SourceLine[];
  /** The first line as it should read. It is given only if the game was run with it, and the fault went away. */
  replacement?: string;
  /** With a `baseline`: whether that report lacks this finding. */
  isNew?: boolean;
}

/**
 * What an audit tested.
 *
 * @example
 * const { coverage } = await audit("index.html");
 * console.log(`${coverage.linesRun} of ${coverage.lines} lines ran in ${coverage.seconds} s.`);
 */
export interface AuditCoverage {
  seconds: number;
  /** How many moving objects were compared frame by frame. */
  objects: number;
  /** How many of the game's own lines update a value, and how many of those ran. */
  lines: number;
  linesRun: number;
  /** The inputs, as the flags that repeat them, such as `--key Space@0.5+0.1`. */
  inputs: string[];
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
   * - `close`: the game was played, and it runs at the same speed on every display.
   * - `dependent`: something does not. See `findings`.
   * - `inconclusive`: no fault was found, but the game was not fully tested. `finding` says why, and what to do.
   */
  verdict: "close" | "dependent" | "inconclusive";
  /** The verdict is `close`, or the game was played and the `baseline` has every finding. */
  passed: boolean;
  /** The result in a sentence: the first finding, or what was compared, or why there is no verdict. */
  finding: string;
  /** What the player controls comes first. It is empty unless the verdict is `dependent`. */
  findings: AuditFinding[];
  /** Further lines that count frames, which were not tested one by one. A baseline accepts these too. */
  unconfirmed: SourceLine[];
  coverage: AuditCoverage;
  /** What could not be tracked, loaded or reproduced, and what was ignored. */
  notes: string[];
  /** The whole report as text, as the `audit` command prints it. */
  message: string;
}
