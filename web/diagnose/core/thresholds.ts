// The thresholds that several rules share. A threshold that only one rule uses is named in that rule's file.

/** Games are usually tuned at this frame rate. Other displays are compared with it, and a fix keeps its behaviour. */
export const REFERENCE_RATE = 60;

/** The default tolerance for a page. Few players notice a speed error under 5%, and drawing is only exact to a pixel. */
export const PAGE_TOLERANCE = 0.05;

/** The default tolerance for a function. Its state is read exactly, so it can be held to a tighter limit than a page. */
export const FUNCTION_TOLERANCE = 0.01;

/**
 * A measured ratio matches a predicted one, such as 2.4 at 144 Hz, if it is within this fraction of it. That allows
 * for timestamps in whole milliseconds, and still tells apart the predictions of different causes.
 */
export const RATIO_MATCH = 0.1;

/** A value has blown up when it strays this many times as far as it does with short frames. */
export const BLOW_UP_FACTOR = 10;

/** If nothing has happened by the end of a default run, it is extended to at most this long. */
export const MAX_SEARCH_SECONDS = 24;

/** Whether `value` is within `margin` of `expected`. */
export function isNear(value: number, expected: number, margin: number): boolean {
  return Math.abs(value - expected) <= margin;
}

/** Whether `value` is within a fraction of `expected`. */
export function matchesRatio(value: number, expected: number, fraction = RATIO_MATCH): boolean {
  return isNear(value / expected, 1, fraction);
}
