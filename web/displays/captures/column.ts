import { LIMITS } from "../../util/limits.ts";
import { formatInteger, InputError, quote } from "../../util/text/index.ts";

const PATTERNS = {
  ".": /^[+-]?(\d+\.?\d*|\.\d+|[1-9]\d{0,2}([,\s'’]\d{3})+(\.\d*)?)(e[+-]?\d+)?$/i,
  ",": /^[+-]?(\d+,?\d*|,\d+|[1-9]\d{0,2}([.\s'’]\d{3})+(,\d*)?)(e[+-]?\d+)?$/i,
};

export function looksNumeric(text: string): boolean {
  return PATTERNS["."].test(text) || PATTERNS[","].test(text);
}

/** What a cell shows of the decimal mark. "1,016" has a comma, but that could mark thousands too. */
enum Mark {
  None,
  Point,
  Comma,
  PointInDoubt,
  CommaInDoubt,
}

/** Numbers are kept in blocks, so that growing copies nothing. */
const BLOCK = 4096;

export function tooManyFrames(): InputError {
  return new InputError(
    `It has more than ${formatInteger(LIMITS.captureFrames)} frames, which is the limit.`,
  );
}

/** Cells read into numbers as they come, as spreadsheets in any locale write them. The decimal mark is decided at the end, for them all. */
export class Column {
  length = 0;
  readonly #name: string;
  readonly #values: Float64Array[] = [];
  /** Each cell's line × 8 + its mark. */
  readonly #notes: Uint32Array[] = [];
  readonly #counts = [0, 0, 0, 0, 0];
  readonly #firsts: { text: string; line: number }[] = [];

  constructor(name = "") {
    this.#name = name && `, ${name}`;
  }

  add(text: string, line: number): void {
    const [point, comma] = [PATTERNS["."].test(text), PATTERNS[","].test(text)];
    if (!point && !comma)
      this.#refuse(line, text === "" ? "the cell is empty" : `${quote(text)} is not a number`);
    // One more than the limit, since timestamps give one frame fewer.
    if (this.length > LIMITS.captureFrames) throw tooManyFrames();
    const doubt = text.includes(".") ? Mark.PointInDoubt : text.includes(",") ? Mark.CommaInDoubt : Mark.None;
    const mark = point && comma ? doubt : point ? Mark.Point : Mark.Comma;
    const usesComma = mark === Mark.Comma || mark === Mark.CommaInDoubt;
    const plain = usesComma ? text.replace(/[.\s'’]/g, "").replace(",", ".") : text.replace(/[,\s'’]/g, "");
    if (this.#counts[mark]++ === 0) this.#firsts[mark] = { text, line };
    const at = this.length++ % BLOCK;
    if (at === 0) {
      this.#values.push(new Float64Array(BLOCK));
      this.#notes.push(new Uint32Array(BLOCK));
    }
    this.#values[this.#values.length - 1][at] = Number(plain);
    this.#notes[this.#notes.length - 1][at] = 8 * line + mark;
  }

  readonly placeOf = (index: number): string =>
    `Line ${this.#notes[Math.floor(index / BLOCK)][index % BLOCK] >>> 3}${this.#name}`;

  /** `wholeNumbersLikely` is for units so small that "16,667" is surely thousands. */
  numbers(wholeNumbersLikely = false): number[] {
    const comma = this.#marksDecimalsByComma(wholeNumbersLikely);
    const [wrong, thousands] = comma ? [Mark.Point, Mark.PointInDoubt] : [Mark.Comma, Mark.CommaInDoubt];
    const stray = this.#firsts[wrong];
    if (stray) this.#refuse(stray.line, `${quote(stray.text)} has another decimal mark than the rest`);
    const numbers = new Array<number>(this.length).fill(0.5);
    for (let index = 0; index < this.length; index++) {
      const [block, at] = [Math.floor(index / BLOCK), index % BLOCK];
      const value = this.#values[block][at];
      numbers[index] = (this.#notes[block][at] & 7) === thousands ? Math.round(1000 * value) : value;
    }
    return numbers;
  }

  #marksDecimalsByComma(wholeNumbersLikely: boolean): boolean {
    const [, points, commas, pointDoubts, commaDoubts] = this.#counts;
    if (points + commas > 0) return commas > points;
    if (pointDoubts + commaDoubts === 0) return false;
    if (wholeNumbersLikely) return commaDoubts <= pointDoubts;
    if (commaDoubts <= pointDoubts || 2 * commaDoubts >= this.length) return commaDoubts > pointDoubts;
    const { text, line } = this.#firsts[Mark.CommaInDoubt];
    return this.#refuse(
      line,
      `the comma in ${quote(text)} could mark decimals or thousands. Save the file without thousands separators`,
    );
  }

  #refuse(line: number, fault: string): never {
    throw new InputError(`Line ${line}${this.#name}: ${fault}.`);
  }
}
