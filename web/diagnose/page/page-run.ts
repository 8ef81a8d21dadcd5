// What the analysis asks of the browser, and what comes back from one run of a page.
import type { Scripts } from "../source/scripts.ts";
import type { Lane } from "./options.ts";
import type { Recording, SiteTrial } from "./recording.ts";

export interface Plan {
  readonly lane: Lane;
  readonly seconds: number;
  /** Frames of almost no length after each real one. */
  readonly padding?: number;
  /** Such frames before the start, which use up an engine's cautious first frames. */
  readonly runIn?: number;
  /** When to take pictures. */
  readonly pictures?: readonly number[];
  /** When given, the page's scripts are instrumented as they are served. */
  readonly scripts?: Scripts;
  /** Ends by trying the rewritten lines, a counter for so many frames. */
  readonly trialSpan?: number;
}

export interface Picture {
  readonly jpeg: string;
  readonly placements: readonly number[][];
}

export interface Run extends Recording {
  readonly lane: Lane;
  /** When its frames came. */
  readonly frames: readonly number[];
  readonly pictures: readonly Picture[];
  readonly trials: readonly SiteTrial[];
  readonly missing: ReadonlyMap<string, string>;
}
