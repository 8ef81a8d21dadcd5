// Converts a log's numbers to frame times in milliseconds. The functions work in place, since a log can have millions of rows.
import { LIMITS } from "../../util/limits.ts";
import { median } from "../../util/statistics.ts";
import { InputError, quote } from "../../util/text/index.ts";
import type { Capture } from "./capture.ts";
import { findUnit, MICROSECONDS, MILLISECONDS, NANOSECONDS, SECONDS, type TimeUnit } from "./units.ts";

/** Says where in the file the value at an index is, for an error message. */
export type Locate = (index: number) => string;

/** Heuristics look at this many rows from the start of a log: about half a minute at 60 fps. */
export const HEURISTIC_ROWS = 2000;
/** A wrong unit would spoil the whole capture, so that guess looks further, past any loading screen. */
const UNIT_GUESS_ROWS = 100 * HEURISTIC_ROWS;

/** A median frame time above this is in microseconds, since in milliseconds it would be under 0.5 fps. */
const MIN_MEDIAN_MICROSECONDS = 2000;
/** A median frame time above this is in nanoseconds, since in microseconds it would be under 1 fps. */
const MIN_MEDIAN_NANOSECONDS = 1e6;

/** Frame times can rise a few times in a row by chance, so it takes this many rises to call the numbers timestamps. */
const MIN_RISES = 7;
/** Fewer are enough under a header such as "Time". */
const MIN_RISES_UNDER_TIME_HEADER = 2;
/** Timestamps may fall once in this many rises. A row out of order is then reported, not misread as a frame time. */
const RISES_PER_FALL = 20;

/** Keeps the digits that a log has, and drops the floating-point error of subtracting two timestamps. */
const DIFFERENCE_DIGITS = 12;

export const READ_AS_TIMESTAMPS = "The numbers were read as timestamps, not frame times.";

export function toFrameMs(values: number[], unit: TimeUnit, locate: Locate): number[] {
  for (let index = 0; index < values.length; index++) {
    values[index] *= unit.ms;
    if (!(values[index] >= 0 && values[index] <= LIMITS.maxFrameMs))
      throw new InputError(
        `${locate(index)}: a frame time must be from 0 to ${LIMITS.maxFrameMs / 1000} s, not ${values[index]} ms.`,
      );
  }
  return values;
}

export function toDifferences(timestamps: number[]): number[] {
  for (let index = 1; index < timestamps.length; index++)
    timestamps[index - 1] = Number(
      (timestamps[index] - timestamps[index - 1]).toPrecision(DIFFERENCE_DIGITS),
    );
  timestamps.pop();
  return timestamps;
}

export function timestampsToFrameMs(timestamps: number[], unit: TimeUnit, locate: Locate): number[] {
  return toFrameMs(toDifferences(timestamps), unit, (index) => locate(index + 1));
}

/** The header decides if it can. Otherwise, numbers that keep rising are timestamps. */
function areTimestamps(values: readonly number[], header: string): boolean {
  if (/stamp|elapsed/i.test(header)) return true;
  if (/frame|delta|duration|\bdt/i.test(header)) return false;
  const differences = toDifferences(values.slice(0, HEURISTIC_ROWS));
  const rises = differences.filter((difference) => difference > 0).length;
  const falls = differences.filter((difference) => difference < 0).length;
  const minRises = /time/i.test(header) ? MIN_RISES_UNDER_TIME_HEADER : MIN_RISES;
  // No frame takes no time, but a clock often starts at 0.
  if (values[0] === 0 && rises > falls && /time/i.test(header)) return true;
  return rises >= minRises && falls <= rises / RISES_PER_FALL;
}

/** Picks the unit in which the median frame time is plausible. */
function guessUnit(frameTimes: readonly number[], header: string): TimeUnit {
  const typical = median(frameTimes.slice(0, UNIT_GUESS_ROWS));
  // Engines give their delta in seconds, so 0.2 there is a slow game and not a very fast one.
  const minFrameMs = /delta|\bdt\b/i.test(header) ? 1 : 1000 / LIMITS.maxRate;
  if (typical > 0 && typical < minFrameMs) return SECONDS;
  if (typical > MIN_MEDIAN_NANOSECONDS) return NANOSECONDS;
  return typical > MIN_MEDIAN_MICROSECONDS ? MICROSECONDS : MILLISECONDS;
}

/** Makes a capture from numbers of no known format. Whatever the header does not say is guessed, with a note. */
export function inferCapture(values: number[], header: string, locate: Locate): Capture {
  const notes: string[] = [];
  const isTimestamps = areTimestamps(values, header);
  if (isTimestamps) notes.push(READ_AS_TIMESTAMPS);
  const frameTimes = isTimestamps ? toDifferences(values) : values;

  let unit = findUnit(header);
  if (!unit) {
    unit = guessUnit(frameTimes, header);
    notes.push(`No header names a unit, so the numbers were read as ${unit.name}.`);
  }
  const frameMs = toFrameMs(frameTimes, unit, (index) => locate(isTimestamps ? index + 1 : index));
  return { format: "list", frameMs, notes };
}

export function requireJsonNumber(value: unknown, location: string): number {
  if (typeof value === "number") return value;
  throw new InputError(`${location}: ${quote(JSON.stringify(value))} is not a number.`);
}
