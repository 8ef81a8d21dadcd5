// What a rule is. Each has one cause: how it is recognised in a page and in a function, its words, and its fix.
import type { Cause } from "../core/cause.ts";
import type { FieldFault } from "../function/fault.ts";
import type { ZeroDtChange } from "../function/judge/zero-dt.ts";
import type { FieldSpread } from "../function/runs/compare.ts";
import type { Experiments } from "../function/runs/experiments.ts";
import type { Motion } from "../page/drawing/compare.ts";
import type { ComparedLine, Ratios } from "../page/lines/compared-line.ts";
import type { Trace } from "../page/trace.ts";
import type { ServedSite } from "../source/scripts.ts";
import type { Edit, SiteSyntax } from "../source/site.ts";
import type { DtVariable } from "../source/write.ts";

/**
 * What the drawing must show before a line is blamed. The less exact a line's own measurements are, the more is needed.
 *
 * - `effect`: holding the line back changes what is drawn.
 * - `divergence`: and what it changes also diverges between displays.
 * - `evidence`: and that has a measurably wrong speed or response.
 */
export type Proof = "effect" | "divergence" | "evidence";

export interface LineMatch {
  readonly ratios: Ratios;
  readonly proof: Proof;
  /** What the ratios are of, as the start of a sentence, and the word that follows them. */
  readonly measured: readonly [clause: string, comparative: "fast" | "often" | "much"];
  /** The line does the same on each tick, however long that is. */
  readonly isPerTick?: boolean;
}

export interface MotionContext {
  /** The 60 Hz run comes first. */
  readonly traces: readonly Trace[];
  readonly lines: readonly ComparedLine[];
  readonly tolerance: number;
  /** When anything first diverges. What diverges later may only be a consequence. */
  readonly firstDivergence: number;
}

export interface MotionMatch {
  /** The default is the speed ratios that were measured. */
  readonly ratios?: Ratios;
  /** What the object does, to follow its name. The default gives the speed ratios. */
  readonly predicate?: string;
  /** The word that follows the ratios. The default is "fast". */
  readonly comparative?: string;
  readonly explanation?: string;
  readonly at?: number;
  readonly site?: ServedSite;
}

export interface Rule {
  readonly cause: Cause;
  /** What is wrong, in a sentence. */
  readonly explanation: string;
  /** What to do if no replacement for the line has been proven. */
  readonly advice: string;
  /** Whether a site's code could have this cause. */
  canBlame(syntax: SiteSyntax): boolean;
  /** A fix that keeps the behaviour at 60 fps. `dtOperand` is the index of the operand that holds dt, or -1. */
  rewrite?(syntax: SiteSyntax, dt: DtVariable, dtOperand: number): Edit | undefined;

  /** In a page, from what a line did on each display. */
  matchLine?(line: ComparedLine, tolerance: number): LineMatch | undefined;
  /** In a page, from what was drawn, where no line explains it. */
  matchMotion?(motion: Motion, context: MotionContext): MotionMatch | undefined;
  /** In a function, for a field that changes in zero-dt frames. */
  matchZeroDt?(experiments: Experiments, spread: FieldSpread, change: ZeroDtChange): FieldFault | undefined;
  /** In a function, for any other field. It makes its own runs, and matches only if they turn out as it predicts. */
  matchField?(experiments: Experiments, spread: FieldSpread): FieldFault | undefined;
}

export const USE_FIXED_STEPS =
  "Run the game in fixed steps, as lockFrameRate from timestep-lab/time does. timestep-lab fix tries that for you.";
export const EVERY_FRAME = "every frame, regardless of dt";
