// What the page's probe and the audit say to each other. Times are in seconds from when the displays part.

/** The global by which the audit and rewritten scripts reach the probe. */
export const PROBE = "__timestepLab";

export const WINDOW = { width: 1280, height: 720 };

/** Of each kind, so many things are followed at once. */
export const AT_ONCE = 8;

/** Some of a mark's numbers that mean one thing together. */
export interface Aspect {
  /** "position", "size", "angle", "opacity", "colour", "picture", "number", "presence", or a name from a shader. */
  readonly name: string;
  readonly from: number;
  readonly to: number;
  /** A difference that nobody could see. */
  readonly grain: number;
}

/** Things that look alike. */
export interface Kind {
  /** The same in every run. */
  readonly key: string;
  /** Shared by kinds that the same code draws. */
  readonly family: string;
  readonly surface: number;
  /** Such as "circle" or "div element". */
  readonly shape: string;
  /** An image's name, a selector, or text with # for its numbers. */
  readonly label: string;
  /** The functions that drew it, innermost first. */
  readonly stack: readonly string[];
  /** For an element: the words in the small box round it. */
  readonly caption?: string;
  /** The first is its position, and the last its presence. */
  readonly aspects: readonly Aspect[];
}

/** A canvas, or the document. */
export interface Surface {
  readonly name: string;
  /** Small enough to be a meter and nothing else. */
  readonly small: boolean;
  readonly seen: boolean;
}

/** One thing through a run, with a sample for each change. */
export interface Track {
  readonly kind: number;
  /** Equal in every run for a thing that was there at the start, and otherwise -1. */
  readonly serial: number;
  readonly times: number[];
  /** How many frames had begun. */
  readonly frames: number[];
  readonly rows: number[][];
}

/** A thing that appeared during the run. */
export interface Life {
  readonly kind: number;
  readonly born: number;
  readonly frame: number;
  died: number;
}

/** What a rewritten line did: in each frame that it changed something, its first change. */
export interface SiteLog {
  readonly site: number;
  /** The call in the user's own code that it ran inside, or -1. */
  readonly caller: number;
  /** When it first ran. */
  readonly since: number;
  readonly times: number[];
  readonly before: number[];
  readonly after: number[];
}

/** Frames of no length in which one line alone was let run or, for a call, alone held back. */
export interface SiteTrial {
  /** -1 for the trial in which none is. */
  readonly site: number;
  readonly caller: number;
  readonly held: boolean;
  readonly from: number;
  readonly to: number;
  /** How many calls it ran inside. */
  readonly depth: number;
}

export interface Recording {
  readonly surfaces: Surface[];
  readonly kinds: Kind[];
  readonly tracks: Track[];
  readonly lives: Life[];
  /** When the run ended, and where the page was going if that ended it. */
  readonly end: number;
  readonly leftFor?: string;
  /** When the page last drew or ran a frame. */
  readonly lastActive: number;
  readonly errors: { readonly time: number; readonly text: string }[];
  /** Drawing that cannot be watched. */
  readonly unseen: string[];
  readonly dialogs: number;
  readonly listensForInput: boolean;
  readonly sites: SiteLog[];
}

/** A frame's time, and what the page's timer reads then, in milliseconds. */
export type Frame = readonly [atMs: number, stampMs: number];

export interface Probe {
  /** Runs one frame at 60 Hz before the displays part, and says whether a canvas is still blank. */
  warm(): Promise<{ blank: boolean }>;
  /** `painted` is for a run of which pictures are taken. */
  begin(ignore: readonly string[], painted: boolean): void;
  /** Runs these frames, and the timers up to a time. False once the page tries to leave, or the record is full. */
  play(frames: readonly Frame[], until: Frame, how: { padding: number; shown: boolean }): Promise<boolean>;
  /** For each surface that is in view, from its units to the window's: left, top, and a scale for each. */
  placements(): number[][];
  /** Runs frames of almost no length. */
  idle(count: number): Promise<void>;
  /** Tries, one at a time, the rewritten lines that go on working in such frames. A counter gets `span` of them. */
  trySites(span: number): Promise<SiteTrial[]>;
  /** A Recording, as JSON, which crosses far faster than objects do. */
  finish(): string;
}
