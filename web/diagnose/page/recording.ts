// What the probe in the page records. It is plain data. Times are in seconds from the end of the warm-up.

/** The size of the browser window, in CSS pixels. */
export const WINDOW = { width: 1280, height: 720 };

/** A run pauses this often. At 30, 60 and 144 Hz a frame ends at each of these checkpoints. */
export const CHECKPOINTS_PER_SECOND = 6;

/** Of each type, this many objects are tracked frame by frame at once. The others get a `FirstSecond`. */
export const MAX_TRACKED_OF_A_TYPE = 8;

/** Stands for the caller of a line that is not inside a call, and for a line that is not known. */
export const NO_SITE = -1;

/** Some of an object's numbers that have one meaning together, such as x and y. */
export interface Property {
  /** Such as "position", "size", "angle", "opacity", "colour", "sprite frame", "number", "scroll" or "visibility". */
  readonly name: string;
  /** Its columns in an object's row. */
  readonly from: number;
  readonly to: number;
  /** A smaller difference cannot be seen. */
  readonly resolution: number;
}

/** Objects that look alike. */
export interface ObjectType {
  /** It is the same in every run. */
  readonly key: string;
  /** Types that the same code draws share a group. */
  readonly group: string;
  readonly surface: number;
  /** Such as "circle", "text" or "element". */
  readonly shape: string;
  /** An image's file name, a selector, or a text with # for each number. */
  readonly label: string;
  /** The functions that drew it, innermost first. An element has its own selector and its parent's. */
  readonly stack: readonly string[];
  /** For an element, the text in the small box around it. */
  readonly caption?: string;
  /** The first is its position, and the last its visibility. */
  readonly properties: readonly Property[];
}

/** A canvas, or the document. */
export interface Surface {
  readonly name: string;
  /** It is small enough to be an FPS meter and nothing else. */
  readonly isSmall: boolean;
  /** The text in the small box around it, if it has one. */
  readonly caption?: string;
  readonly isVisible: boolean;
}

/** One object through a run, with a row for each change. */
export interface Track {
  readonly type: number;
  /** An object that was there at the start has the same number in every run. One that spawned later has -1. */
  readonly serial: number;
  readonly times: number[];
  readonly rows: number[][];
  /** When the recording of it stopped, if that was before the end. */
  until?: number;
}

/** How far an object that is not tracked moved in its first second of motion. */
export interface FirstSecond {
  readonly type: number;
  readonly serial: number;
  readonly from: number;
  distance: number;
}

/** An object that appeared during the run. */
export interface Spawn {
  readonly type: number;
  readonly at: number;
  /** It is absent if the object is still there at the end. */
  until?: number;
  hasMoved?: boolean;
}

/** What was drawn at a checkpoint, by type: a weighted sum of all its objects' rows. It has no limit on their number. */
export type Snapshot = Record<string, number[]>;

/** Which line a log is about. A helper's body has a log for each of its callers. */
export interface LineId {
  readonly site: number;
  readonly caller: number;
}

/** What an instrumented line did. It has a sample for each frame in which it changed something, for the first seconds of those. */
export interface LineLog extends LineId {
  /** How many calls it ran inside. */
  readonly depth: number;
  /** The calls that it ran directly inside. A fix passes dt through these. */
  readonly seenIn: number[];
  readonly times: number[];
  /** How many frames had begun. */
  readonly frames: number[];
  /**
   * An update's value before and after the frame, for the first object that it changed. A rounding or a limit has its
   * input and its result, and a chance has the two sides of its comparison.
   */
  readonly before: number[];
  readonly after: number[];
  /** The fraction of its gap that a lerp or a friction kept. It is 1 for a line that only adds. */
  readonly kept: number[];
  /** How often it ran in all those frames. */
  runs: number;
  /** In how many of the frames it went on from a value that it had produced earlier. A scratch value never does. */
  carriedFrames: number;
  /** The most of those frames that came in a row. */
  longestCarry: number;
  /** Recent values of the site's `dtName`, and then of each of its `operands`. */
  readonly operands: number[][];
}

/** A translucent fill over a canvas that was not cleared, which fades what earlier frames drew. */
export interface Wash {
  readonly surface: number;
  readonly site: number;
  readonly times: number[];
  readonly alphas: number[];
}

export interface Recording {
  readonly surfaces: Surface[];
  readonly types: ObjectType[];
  readonly tracks: Track[];
  readonly firstSeconds: FirstSecond[];
  readonly spawns: Spawn[];
  readonly washes: Wash[];
  readonly lines: LineLog[];
  /** For each frame, how many different updates ran. It dips in a frame that takes no fixed step. */
  readonly updatesPerFrame: number[];
  /** How many random numbers each place in the code has drawn. */
  readonly randomDraws: Record<number, number>;
  readonly end: number;
  /** It is true if the run ended because the page reloaded or went elsewhere. */
  readonly hasLeft: boolean;
  /** The first other page that it tried to open. */
  readonly nextPage?: string;
  /** When the page last drew something or ran a frame. */
  readonly lastActive: number;
  /** The call that requests the most animation frames, unless an engine does that by itself. */
  readonly loopSite: number;
  readonly usesAnimationFrames: boolean;
  /** How many steps `lockFrameRate` ran. It is 0 unless every animation frame went through the lock. */
  readonly lockedSteps: number;
  readonly errors: { readonly time: number; readonly text: string }[];
  /** Ways of drawing that the probe cannot follow. */
  readonly untrackable: string[];
  readonly listensForInput: boolean;
}
