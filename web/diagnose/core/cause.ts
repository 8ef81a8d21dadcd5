/** A type of frame-rate bug. docs/causes.md describes each, and `rules/` has a file for each. */
export type Cause =
  | "dt-missing"
  | "dt-twice"
  | "dt-clamped"
  | "per-frame-smoothing"
  | "per-frame-chance"
  | "per-frame-difference"
  | "impulse-times-dt"
  | "wrong-units"
  | "dropped-remainder"
  | "no-catch-up"
  | "rounding"
  | "input-per-frame"
  | "tunnelling"
  | "first-order"
  | "higher-order"
  | "instability"
  | "nondeterministic"
  | "unknown";

/**
 * A line of source code that a finding blames.
 *
 * @example
 * const line: SourceLine = { file: "game.js", line: 172, code: "x += dx;", library: false };
 */
export interface SourceLine {
  file: string;
  /** It counts from 1. */
  line: number;
  code: string;
  /** True for third-party code, such as an engine's. */
  library: boolean;
}
