// What `checkFrameRate` returns.
import type { Verdict } from "../../lab/comparison/comparison.ts";
import type { Cause, SourceLine } from "../core/cause.ts";

/**
 * One cause of frame-rate dependence, with its fix.
 *
 * @example
 * const { diagnosis } = checkFrameRate({ init: () => 0, update: (x) => x + 2 });
 * diagnosis.kind; // "dt-missing"
 * diagnosis.code; // "x += 120 * dt;"
 */
export interface Diagnosis {
  /** The type of mistake, such as `dt-missing` or `per-frame-smoothing`. It is `none` if nothing is wrong. */
  kind: Cause | "none";
  /** What is wrong and what to change, followed by any `code` on lines of its own. */
  message: string;
  /** The start of `message`, which says only what is wrong. */
  problem?: string;
  /** The state's fields that have this mistake. Fields that only depend on them are not listed. */
  fields?: string[];
  /** The source lines to blame, where the source can be read. */
  lines?: SourceLine[];
  /** A fix to paste. It keeps the behaviour at 60 fps, unless that is broken too. */
  code?: string;
  /** For per-frame smoothing: the half-life in seconds that matches the behaviour at 60 fps. */
  halfLife?: number;
  /** For a timer that drops its remainder: the seconds that it really takes at 60 fps. */
  interval?: number;
  /** For instability: the longest dt in seconds that does not blow up. */
  safeDt?: number;
}

/**
 * The result of `checkFrameRate`. A field is one value in the state, such as `camera.x`.
 *
 * @example
 * const report = checkFrameRate({ init: () => ({ x: 0 }), update: (state) => ({ x: state.x + 2 }) });
 * report.verdict; // "dependent"
 * report.field; // "x"
 */
export interface CheckReport {
  /**
   * - `identical`: every field is exactly the same on every display.
   * - `close`: fields differ within the tolerance, or only by a frame's timing or by chance.
   * - `dependent`: a field depends on the frame rate.
   * - `unstable`: a field blows up, or two runs on the same display differ.
   * - `inconclusive`: the update was not really tested. `finding` says why, and what to do.
   */
  verdict: Verdict;
  /** The largest difference in `field` between displays, as a fraction of the range that it covers in the run. */
  spread: number;
  /** The path of the field that differs most, such as `bullets[3].x`. */
  field: string;
  /** The game time at which it differs most, in seconds. */
  at: number;
  /** Its value at that time on each display. For a boolean, a string or a missing value, read `text`. */
  values: { display: string; value: number; text?: string }[];
  /** The result in one sentence. */
  finding: string;
  /** Every independent cause, worst first. If nothing is wrong, there is one, of kind `none`. */
  diagnoses: Diagnosis[];
  /** The first of `diagnoses`. */
  diagnosis: Diagnosis;
  /** Fields that were not compared, differences that are harmless, and any warnings that the code printed. */
  notes: string[];
  /** What was tested, in a sentence. */
  coverage: string;
  /** The whole report as text, as the `check` command prints it. */
  message: string;
}
