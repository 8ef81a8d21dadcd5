// The calls that the audit makes to the probe in the page.
import type { InputEvent } from "./presses.ts";
import type { LineId, Snapshot } from "./recording.ts";

/** A frame's time, and what the display's timer reads then, in milliseconds. */
export type Frame = readonly [atMs: number, timerMs: number];

/** A rectangle in CSS pixels of the window. */
export interface Box {
  readonly left: number;
  readonly top: number;
  readonly width: number;
  readonly height: number;
}

/**
 * A line that a trial holds back, so that it has no effect. One that runs in every frame is let go in the frame at
 * each checkpoint, so that only a lasting effect shows in a snapshot. A rare one is held `always`.
 */
export interface HeldLine extends LineId {
  readonly always: boolean;
}

export interface RunSetup {
  /** CSS selectors, among other words, for elements to leave out. */
  readonly ignore: readonly string[];
  /** Whether to paint 2D canvases. That is slow, and only screenshots need it. */
  readonly paints: boolean;
  readonly held: readonly HeldLine[];
  /** Only snapshots are needed, so objects are not tracked and lines are not logged. */
  readonly isBrief: boolean;
  /** The places in the code that get other random numbers than in other runs. */
  readonly reseeded: readonly number[];
}

/** Something that a player might click. */
export interface ClickTarget {
  readonly x: number;
  readonly y: number;
  /** Its text, or its name in the page. */
  readonly label: string;
  /** It is a button or has a click listener. Otherwise it is only drawn in the size of one. */
  readonly isControl: boolean;
}

export type Device = "keyboard" | "mouse" | "touch" | "gamepad";

/** What a player could see and do at a checkpoint. */
export interface Observation {
  /** The devices that the page listens to. */
  readonly devices: readonly Device[];
  readonly targets: readonly ClickTarget[];
  /** The largest canvas, or else the window. */
  readonly stage: Box;
  /** How many lines have updated something since the last checkpoint. */
  readonly activeLines: number;
  /** How many groups of objects have been drawn so far. */
  readonly groups: number;
}

export interface Probe {
  /** Runs one frame at 60 Hz before the run begins, and says whether a canvas is still blank. */
  warmUp(): Promise<{ isBlank: boolean }>;
  /** From now on, no message is sent on a WebSocket. */
  blockSockets(): void;
  /** The URLs of the WebSockets whose messages were held back. */
  listBlockedSockets(): string[];
  /** Lets `play` take the game to a later moment before `begin`. Nothing is measured until then. */
  beginLeadIn(paints: boolean): void;
  begin(setup: RunSetup): void;
  /** Runs these frames, and the timers up to `until`. With `paints`, they are painted for a screenshot. It returns false once the page has tried to leave. */
  play(frames: readonly Frame[], until: Frame, paints: boolean): Promise<boolean>;
  takeSnapshot(): Snapshot;
  /** The sites that have run for the first time since the last call. */
  takeNewSites(): number[];
  observe(): Observation;
  /** The centre of the first visible element that matches a CSS selector, which is scrolled into view. */
  locate(selector: string): { x: number; y: number } | "missing" | "invalid";
  /** What a person has pressed since the last call. */
  takeLiveInputs(): InputEvent[];
  waitForRealFrame(): Promise<void>;
  touch(isDown: boolean, x: number, y: number): void;
  pressGamepad(isDown: boolean, button: number): void;
  /** For each surface, the mapping from its own pixels to the window's: left, top, and a scale for each axis. */
  getPlacements(): number[][];
  /** Paints 2D canvases in every frame from now on. */
  paintIn2D(): void;
  /** Where the picture is expected to have changed since a time: tracked objects, images and ignored elements. */
  listExplainedBoxes(since: number): Box[];
  /** Returns a `Recording` as JSON, which crosses to Node far faster than objects do. */
  finish(): string;
}
