// A site is a place in the source that could make a game depend on the frame rate. These types are plain data.
import type { SourceLine } from "../core/cause.ts";

export type SiteKind =
  /** Changes a value by its own old value: `x += 2`, `v *= 0.9`, `x = lerp(x, goal, 0.1)`. */
  | "update"
  /** A sum that may be stored back later: `setX(getX() + 2)`, `{ x: x + 2 }`. */
  | "sum"
  /** Restarts a timer that a condition tests: `timer = 0`, `last = now`. */
  | "timer"
  /** Sets a value to a multiple of dt: `speed = 600 * dt`. */
  | "set"
  /** Clears a flag: `pressed = false`. */
  | "flag"
  /** Limits a value from above: `Math.min(dt, 0.02)`. */
  | "limit"
  | "append"
  | "chance"
  | "rounding"
  | "call";

/** A piece of a file, by its offsets. */
export interface Span {
  readonly start: number;
  readonly end: number;
  readonly text: string;
}

/** Replaces a range of a file with `text`. */
export type Edit = Span;

/** What the rules need to know about a site's code. Each part is absent if the code has no such form. */
export interface SiteSyntax {
  readonly kind: SiteKind;
  readonly whole: Span;
  /** The value that it changes, or the function that it calls. */
  readonly target: string;
  /** What the code calls the object that the target belongs to, such as "ball". */
  readonly owner?: string;
  /** What is added or subtracted: the `2` of `x += 2`. */
  readonly amount?: Span;
  /** What the target is multiplied by: the `0.9` of `v *= 0.9`. */
  readonly factor?: Span;
  /** The fraction of the gap that a lerp closes. If `isDivisor`, the gap is divided by it instead. */
  readonly lerpFactor?: Span & { readonly isDivisor: boolean };
  /** The two weights of `x = x * 0.9 + goal * 0.1`. */
  readonly blend?: { readonly kept: Span; readonly gained: Span };
  /** What is rounded, or the probability of a chance, or the new value of a timer. */
  readonly value?: Span;
  /** For a timer, the two sides of its condition. For a chance, `operator` alone. */
  readonly condition?: { readonly left: string; readonly operator: string; readonly right: string };
  /** The right-hand side of a timer's condition. */
  readonly bound?: Span;
  /** The variables that the change is calculated from, in the order in which the probe logs their values. */
  readonly operands: readonly Span[];
  /** An expression in scope whose name suggests that it holds dt. */
  readonly dtName?: string;
  /** The arguments of a call that are plain numbers. */
  readonly numbers: readonly Span[];
  /** It is the body of a function such as a vector's `add`, so the call is to blame for what it does. */
  readonly isHelper: boolean;
  readonly usesRandom: boolean;
  /** It is all that is assigned or passed, so a replacement needs no brackets. */
  readonly standsAlone: boolean;
  /** Its result is not used. */
  readonly isStatement: boolean;
  /** The target is tested with `%` or `===`, or is an index, so it must stay a whole number. */
  readonly needsWholeNumbers: boolean;
}

/** A site in a file that the user can open. */
export interface Site extends SourceLine {
  readonly syntax: SiteSyntax;
  /** The offset at which `code` starts in its file. It is absent if the line is too long to show in full. */
  readonly codeStart?: number;
  /** A few lines around it, and the number of the first. */
  readonly context: { readonly from: number; readonly lines: readonly string[] };
}

export function toSourceLine({ file, line, code, library }: SourceLine): SourceLine {
  return { file, line, code, library };
}

/** Edits that start at one place are made in the order given, except that an insertion comes before a replacement. */
export function applyEdits(text: string, edits: readonly Edit[]): string {
  let result = "";
  let copiedUntil = 0;
  for (const edit of edits.toSorted((a, b) => a.start - b.start || a.end - b.end)) {
    result += text.slice(copiedUntil, edit.start) + edit.text;
    copiedUntil = edit.end;
  }
  return result + text.slice(copiedUntil);
}

export const shiftEdit = ({ start, end, text }: Edit, by: number): Edit => ({
  start: start + by,
  end: end + by,
  text,
});

/** The site's line as it reads after some edits, or undefined if one goes beyond that line. */
export function applyToLine({ code, codeStart }: Site, edits: readonly Edit[]): string | undefined {
  if (
    codeStart === undefined ||
    edits.some(({ start, end }) => start < codeStart || end > codeStart + code.length)
  )
    return undefined;
  return applyEdits(
    code,
    edits.map((edit) => shiftEdit(edit, -codeStart)),
  );
}
