// The one verdict policy, for `audit`, `check`, the Vitest matcher and the Your code tab.
import { formatList } from "../../util/text/index.ts";
import type { SourceLine } from "./cause.ts";

/**
 * A fault always fails the run. Without one, the run passes only if nothing stood in the way of testing it.
 *
 * @param obstacles Each says what could not be tested, and what to do next. The most important comes first.
 */
export function decideVerdict(
  faults: readonly unknown[],
  obstacles: readonly string[],
): "dependent" | "inconclusive" | "close" {
  if (faults.length > 0) return "dependent";
  return obstacles.length > 0 ? "inconclusive" : "close";
}

/** A longer list would bury the sentence that it is in. */
const MAX_LISTED = 4;

/** "a, b and c", or "a, b, c and 7 more". */
export function formatShortList(items: readonly string[]): string {
  const distinct = [...new Set(items)];
  if (distinct.length <= MAX_LISTED) return formatList(distinct);
  return formatList([...distinct.slice(0, MAX_LISTED - 1), `${distinct.length - MAX_LISTED + 1} more`]);
}

/** The obstacle of lines that look as if they count frames, but that the run never reached. */
export function describeUnreachedLines(lines: readonly SourceLine[], howToReach: string): string {
  const [{ file, line, code }, ...others] = lines;
  const places = formatShortList(others.map((other) => `${other.file}:${other.line}`));
  const more = others.length > 0 ? ` The same goes for ${places}.` : "";
  return `${file}:${line} looks as if it counts frames, but it never ran: ${code}${more} ${howToReach}`;
}
