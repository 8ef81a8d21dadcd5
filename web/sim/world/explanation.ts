// The part of a scene that says, in words, what it shows and why it behaves as it does.
import type { Layout } from "../runtime/index.ts";
import type { WorldState } from "./physics.ts";
import type { Params, WorldSettings } from "./settings.ts";

/** A sentence that names a problem's cause, and the change of settings that removes it. */
export interface CauseAndFix {
  readonly cause: string;
  readonly fix?: {
    /** The text of the button that applies the fix. */
    readonly label: string;
    readonly changes: Partial<
      Pick<WorldSettings, "smoothing" | "integrator" | "params"> & { source: string }
    >;
  };
}

/** A scene's on-screen text. If an `explain` method is absent, the report uses a general explanation. */
export interface Explanation<P = Params, L extends Layout = Layout> {
  /** One sentence that says what the scene is. */
  readonly about: string;
  /** Returns what to look for with these settings. */
  hint(settings: Omit<WorldSettings<P>, "input">): string;
  /** Likely mistakes in a custom scene's source. */
  readonly warnings?: readonly string[];
  /** A custom scene's source has a bug on purpose, and carries its fix. */
  readonly hasSuggestedFix?: boolean;
  /** Returns read-only values for the panel, by label, such as the longest stable step. */
  derived?(count: number, settings: Omit<WorldSettings<P>, "input">): Record<string, string>;
  /** Returns a result to show in a lane's label, such as "jumped 2.50 m". */
  describeScore?(state: WorldState<P, L>, periods: number): string;
  /** Returns which coordinate of the first body to plot. The default is `y`. */
  plottedAxis?(params: P): "x" | "y";
  /** A metric of all the bodies together. It can still compare lanes after chaos has made individual bodies diverge. */
  readonly aggregate?: {
    readonly name: string;
    readonly unit: string;
    readonly decimals: number;
    /** A difference in its mean over time is given as a fraction of this. */
    readonly scale: number;
    /** Whether it decides the verdict. While the scene's bug is on it must not, since a mean could hide that. */
    decides(params: P): boolean;
  };
  /** A way in which a body goes wrong if steps are too long. `description` follows "half of the bodies". */
  readonly failure?: { readonly description: string; hasFailed(x: number): boolean };
  /** Says why lanes with variable steps diverge. */
  explainDivergence?(settings: WorldSettings<P>): CauseAndFix | undefined;
  /** Describes a frame-rate bug that these settings have, but that comparing lanes may not reveal. */
  findHiddenBug?(settings: WorldSettings<P>): string | undefined;
  /** Says why lanes with variable steps stay close. */
  explainAgreement?(settings: WorldSettings<P>): string | undefined;
  /** Says why steps of `longestStep` seconds are unstable, or returns undefined if they are stable. */
  explainInstability?(settings: WorldSettings<P>, longestStep: number): CauseAndFix | undefined;
}
