// What the analysis asks of the browser, and what it gets back. Both are plain data, so the analysis needs no browser.
import type { DisplayChoice } from "../../displays/spec.ts";
import type { SourceLine } from "../core/cause.ts";
import type { ServedPatch, ServedSite } from "../source/scripts.ts";
import type { Site } from "../source/site.ts";
import type { InputEvent, Press } from "./presses.ts";
import type { HeldLine } from "./protocol.ts";
import type { Recording, Snapshot } from "./recording.ts";

/** One run of the page. */
export interface Plan {
  readonly display: DisplayChoice;
  /** It may be undefined only if the run plays by itself. */
  readonly seconds: number | undefined;
  /** With "auto", the run chooses its own inputs. */
  readonly presses: readonly Press[] | "auto";
  /** Makes every frame come earlier by this fraction of the first frame. */
  readonly phase?: number;
  readonly reseeded?: readonly number[];
  readonly held?: readonly HeldLine[];
  readonly patch?: ServedPatch;
  /** Play at 60 Hz that comes first, and is not measured. The run's own times count from its end. */
  readonly leadIn?: { readonly seconds: number; readonly presses: readonly Press[] };
  /** The run notes when code first runs, in `newCodeTimes`. */
  readonly listsNewCode?: boolean;
  /** The run is one of those that an HTML report shows. */
  readonly isShown?: boolean;
  /** Ends by comparing two screenshots, to find changes where nothing is tracked. */
  readonly checksPicture?: boolean;
  /** Lets a trial stop as soon as its outcome is known. */
  readonly isDecided?: (snapshots: readonly Snapshot[]) => boolean;
}

/** A plan whose inputs and length have been decided. */
export type FixedPlan = Plan & { presses: readonly Press[]; seconds: number };

export interface Screenshot {
  readonly time: number;
  /** In base 64. */
  readonly jpeg: string;
  readonly placements: readonly number[][];
}

/** A line that looks as if it counts frames, but did not run. */
export interface UnreachedLine extends SourceLine {
  /** Other code in its function ran in every frame. */
  readonly isInFrameLoop: boolean;
}

/** How much of the user's own code a run reached. */
export interface CodeCoverage {
  /** The lines that change a value by its own old value. */
  readonly updates: { readonly ran: number; readonly total: number };
  /** Those of them that change a position, a velocity or the like. */
  readonly motion: { readonly ran: number; readonly total: number };
  readonly unreached: readonly UnreachedLine[];
  /** The call that keeps the game loop going. */
  readonly loop?: Site;
  /** A call of requestAnimationFrame that did not run. */
  readonly unstartedLoop?: SourceLine;
  /** The files whose lines could not be measured. */
  readonly uninstrumented: readonly string[];
}

export interface Trace extends Recording {
  readonly display: DisplayChoice;
  /** When each frame came, in seconds. */
  readonly frames: readonly number[];
  readonly presses: readonly Press[];
  /** One for each checkpoint. */
  readonly snapshots: readonly Snapshot[];
  readonly screenshots: readonly Screenshot[];
  /** The sites that `lines` and `washes` refer to. */
  readonly sites: Readonly<Record<number, ServedSite>>;
  readonly code: CodeCoverage;
  /** For a run that played by itself: how much of it is worth repeating, in seconds. */
  readonly usefulSeconds?: number;
  /** The checkpoints, in seconds, by which some of the user's own code had run for the first time. */
  readonly newCodeTimes?: readonly number[];
  /** The inputs that were not sent, because nothing on the page matched their selector then. */
  readonly missedInputs?: readonly InputEvent[];
  /** For each URL that could not be loaded: an HTTP status, a network error, or "unbuilt". */
  readonly failedRequests: Readonly<Record<string, string>>;
  /** Why the run could not go on, if it hung or crashed after `end`. */
  readonly failure?: string;
  /** Where the picture changed with nothing tracked there. */
  readonly untrackedChange?: { readonly x: number; readonly y: number };
}

/** The page could not be played. This is not bad input, and gives the verdict `inconclusive`. */
export class PageFailure extends Error {}

/** Plays some plans, in parallel where it can. `activity` is for the progress line. */
export type Gatherer = (activity: string, plans: readonly Plan[]) => Promise<Trace[]>;

/** "at 144 Hz", or "on" and the display's name. */
export function describeDisplay({ display }: DisplayChoice): string {
  return Number(display) ? `at ${display} Hz` : `on ${display}`;
}

/** In `failedRequests`, it marks a request that the audit stopped because it could have changed data on a server. */
export const BLOCKED_WRITE = "blocked write";
