// Chooses the parts of a long recording that are compared between displays.
import type { Trace } from "./trace.ts";

/** In seconds. It is long enough to measure a slow timer, and too short for most games to drift from their inputs. */
const STRETCH_SECONDS = 6;
/** A recording up to this many seconds long is compared whole. */
export const MAX_UNSPLIT_SECONDS = 8;
/** New code is measured only if a stretch goes on for this many seconds after it first runs. */
const MIN_SECONDS_AFTER = 2;
/** A stretch starts at least this many seconds before its new code, so that it includes the input that led there. */
const SECONDS_BEFORE = 0.5;

/**
 * Each run of a stretch must first replay all that comes before it. So stretches are taken only at the start, where
 * code runs for the first time, and at the end, where a person stops once they have seen the bug.
 */
export function chooseStretches({ newCodeTimes = [], end }: Trace): { from: number; until: number }[] {
  const lastFrom = Math.max(Math.floor(end - STRETCH_SECONDS), 0);
  const starts = [0];
  for (const time of newCodeTimes)
    if (time + MIN_SECONDS_AFTER > starts[starts.length - 1] + STRETCH_SECONDS)
      starts.push(Math.floor(time - SECONDS_BEFORE));
  return [
    ...starts.filter((from) => from < lastFrom).map((from) => ({ from, until: from + STRETCH_SECONDS })),
    { from: lastFrom, until: Number(end.toFixed(3)) },
  ];
}
