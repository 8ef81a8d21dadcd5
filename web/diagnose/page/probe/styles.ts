// Turns text and colours into the numbers of an object's row.
import { getOrCreate } from "../../../util/objects.ts";
import { sum } from "../../../util/statistics.ts";

/** Enough of a text is read to reach the numbers of a status line, and enough is kept to name it. */
const MAX_TEXT = { read: 200, kept: 60 };
const MAX_CACHED_COLOURS = 10_000;

/** The text with # for each number, and three numbers: its first, its last, and the sum of those between. */
export function readText(text: string): { pattern: string; numbers: number[] } {
  const found: number[] = [];
  const pattern = text.slice(0, MAX_TEXT.read).replace(/-?\d+(?:,\d{3})*(?:\.\d+)?/g, (digits) => {
    found.push(Number(digits.replaceAll(",", "")));
    return "#";
  });
  const [first = 0, ...others] = found;
  const last = others.pop() ?? 0;
  return { pattern: pattern.trim().slice(0, MAX_TEXT.kept), numbers: [first, last, sum(others)] };
}

const colours = new Map<string, number[]>();
const OPAQUE_BLACK = [0, 0, 0, 1];

/** Red, green, blue and alpha, from a colour as the browser writes it. A gradient or a pattern counts as black. */
export function readColour(style: unknown): number[] {
  if (typeof style !== "string") return OPAQUE_BLACK;
  if (colours.size > MAX_CACHED_COLOURS) colours.clear();
  return getOrCreate(colours, style, () => {
    const channels =
      style[0] === "#"
        ? style.match(/\w\w/g)?.map((pair) => Number.parseInt(pair, 16))
        : style.match(/\d*\.?\d+/g)?.map(Number);
    return OPAQUE_BLACK.map((fallback, i) => channels?.[i] ?? fallback);
  });
}
