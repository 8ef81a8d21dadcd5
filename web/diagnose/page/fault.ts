// A fault in a page, before it is put into words.
import type { LineMatch, MotionMatch, Rule } from "../rules/rule.ts";
import type { ServedSite } from "../source/scripts.ts";
import type { Edit } from "../source/site.ts";
import type { Motion } from "./drawing/compare.ts";
import type { ComparedLine, Ratios } from "./lines/compared-line.ts";
import type { ObjectType } from "./recording.ts";

/** A line that a rule has matched, and that the drawing has yet to confirm. */
export interface Candidate extends LineMatch {
  readonly rule: Rule;
  readonly line: ComparedLine;
  /** The line to change, and then any that show the same fault. */
  readonly sites: readonly ServedSite[];
  /** The lines that a trial holds back. For a throttled loop they are the ones that it runs. */
  readonly held: readonly ComparedLine[];
}

export interface PageFault extends Pick<MotionMatch, "predicate" | "comparative" | "explanation"> {
  readonly rule: Rule;
  /** What is drawn wrongly. `property` is a property's name, or "spawns". */
  readonly type: ObjectType;
  readonly property: string;
  readonly isMany: boolean;
  /** It replaces the rule's advice, and no replacement is written. */
  readonly advice?: string;
  /** The series that shows it best, for a chart. */
  readonly motion?: Motion;
  /** A ratio is NaN on a display that shows the fault, if no single ratio fits. */
  readonly ratios: Ratios;
  /** In seconds. */
  readonly at: number;
  readonly sites: readonly ServedSite[];
  /** It is absent if only the drawing shows the fault. */
  readonly candidate?: Candidate;
  /** The ratios are those of the object itself. Otherwise they are the line's. */
  readonly isSeenDirectly: boolean;
  /** Everything counts frames, so the fix belongs at the loop. */
  readonly isWholeGame?: boolean;
  /** The edits that mend the first line. They are set once they have been tried. */
  readonly replacement?: { readonly edits: readonly Edit[]; readonly needsDt: boolean };
}

/** What a player notices most comes first. */
const PROPERTY_ORDER = [
  "position",
  "scroll",
  "angle",
  "size",
  "spawns",
  "opacity",
  "number",
  "sprite frame",
  "colour",
];

export function rankProperty(name: string): number {
  const rank = PROPERTY_ORDER.indexOf(name);
  return rank < 0 ? PROPERTY_ORDER.length : rank;
}

/** The speed ratios that the drawing shows. A display has none if it diverges and no single ratio fits. */
export function getDrawnRatios({ differences }: Motion): Ratios {
  return Object.fromEntries(
    differences.flatMap(({ trace, ratio = NaN, divergesAt }) =>
      Number.isNaN(ratio) && divergesAt === undefined ? [] : [[trace.display.display, ratio]],
    ),
  );
}
