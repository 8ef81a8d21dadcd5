// Cells into numbers and units, as spreadsheets in any locale write them.

import { LIMITS } from "../limits.ts";
import { InputError, quoted } from "../text/index.ts";

/** A column's cells, and how to name the place of one in an error. */
export interface Cells {
  readonly texts: readonly string[];
  placeOf(index: number): string;
}

const PATTERNS = {
  ".": /^[+-]?(\d+\.?\d*|\.\d+|[1-9]\d{0,2}([,\s'’]\d{3})+(\.\d*)?)(e[+-]?\d+)?$/i,
  ",": /^[+-]?(\d+,?\d*|,\d+|[1-9]\d{0,2}([.\s'’]\d{3})+(,\d*)?)(e[+-]?\d+)?$/i,
};
type Mark = keyof typeof PATTERNS;

export function looksNumeric(text: string): boolean {
  return PATTERNS["."].test(text) || PATTERNS[","].test(text);
}

/** Decided for the whole column, because "1,016" alone could be either. */
function decimalMark({ texts, placeOf }: Cells, wholeNumbersLikely: boolean): Mark {
  const proofs = { ".": 0, ",": 0 };
  const doubts = { ".": 0, ",": 0 };
  for (const text of texts) {
    const [point, comma] = [PATTERNS["."].test(text), PATTERNS[","].test(text)];
    if (point !== comma) proofs[point ? "." : ","]++;
    else if (point && /[.,]/.test(text)) doubts[text.includes(".") ? "." : ","]++;
    if (proofs["."] + proofs[","] > 500) break;
  }
  if (proofs["."] !== proofs[","]) return proofs["."] > proofs[","] ? "." : ",";
  const common = doubts[","] > doubts["."] ? "," : ".";
  if (doubts[common] === 0 || proofs["."] > 0) return ".";
  if (wholeNumbersLikely) return common === "," ? "." : ",";
  if (common === "." || 2 * doubts[","] >= texts.length) return common;
  const index = texts.findIndex((text) => text.includes(","));
  throw new InputError(
    `${placeOf(index)}: the comma in ${quoted(texts[index])} could mark decimals or thousands. Save the file without thousands separators.`,
  );
}

/** `wholeNumbersLikely` is for units so small that "16,667" is surely thousands. */
export function toNumbers(cells: Cells, wholeNumbersLikely = false): number[] {
  const mark = decimalMark(cells, wholeNumbersLikely);
  const grouping = mark === "." ? /[,\s'’]/g : /[.\s'’]/g;
  return cells.texts.map((text, index) => {
    if (PATTERNS[mark].test(text)) return Number(text.replace(grouping, "").replace(",", "."));
    const fault =
      text === ""
        ? "the cell is empty"
        : looksNumeric(text)
          ? `${quoted(text)} has another decimal mark than the rest`
          : `${quoted(text)} is not a number`;
    throw new InputError(`${cells.placeOf(index)}: ${fault}.`);
  });
}

export function checkFrameTimes(frameMs: number[], placeOf: Cells["placeOf"]): number[] {
  const index = frameMs.findIndex((ms) => !(ms >= 0 && ms <= LIMITS.longestFrameMs));
  if (index < 0) return frameMs;
  throw new InputError(
    `${placeOf(index)}: a frame of ${frameMs[index]} ms is not between 0 and ${LIMITS.longestFrameMs / 1000} s.`,
  );
}

export function differences(times: readonly number[]): number[] {
  return times.slice(1).map((time, index) => Number((time - times[index]).toPrecision(12)));
}

const UNITS: [RegExp, number][] = [
  [/^(ms|msecs?|millis|milliseconds?)$/, 1],
  [/^([uµμ]s|usecs?|micros|microseconds?)$/, 1e-3],
  [/^(ns|nanos|nanoseconds?)$/, 1e-6],
  [/^(s|secs?|seconds?)$/, 1000],
];

/** Milliseconds to the unit that a heading names, as in "Frame time (s)", "dt_us" or "frameMs". */
export function unitIn(heading: string): number | undefined {
  const spaced = heading.replace(/([a-z])([A-Z])/g, "$1 $2").toLowerCase();
  const words = spaced
    .replace(/['’]s\b/g, "")
    .replace(/(time|frame|delta|dt)(ms|us|ns)\b/, "$1 $2")
    .split(/[^a-zµμ]+/);
  return UNITS.find(([pattern]) => words.some((word) => pattern.test(word)))?.[1];
}
