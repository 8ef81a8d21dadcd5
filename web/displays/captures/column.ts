import { LIMITS } from "../../util/limits.ts";
import { InputError, quote } from "../../util/text/index.ts";
import { createTooManyFramesError } from "./errors.ts";

// Both allow thousands separators, as in 1,016.5 and 1.016,5.
const WITH_DECIMAL_POINT = /^[+-]?(\d+\.?\d*|\.\d+|[1-9]\d{0,2}([,\s'’]\d{3})+(\.\d*)?)(e[+-]?\d+)?$/i;
const WITH_DECIMAL_COMMA = /^[+-]?(\d+,?\d*|,\d+|[1-9]\d{0,2}([.\s'’]\d{3})+(,\d*)?)(e[+-]?\d+)?$/i;

export function isNumeric(text: string): boolean {
  return WITH_DECIMAL_POINT.test(text) || WITH_DECIMAL_COMMA.test(text);
}

/** The decimal mark that a cell shows. The mark in "1.016" or "1,016" is ambiguous, since it could separate thousands. */
enum Mark {
  None,
  Point,
  Comma,
  AmbiguousPoint,
  AmbiguousComma,
}

const MARK_BITS = 3;
const MARK_MASK = 2 ** MARK_BITS - 1;

/** Returns undefined if the text is not a number. */
function findMark(text: string): Mark | undefined {
  const fitsPoint = WITH_DECIMAL_POINT.test(text);
  const fitsComma = WITH_DECIMAL_COMMA.test(text);
  if (!fitsComma) return fitsPoint ? Mark.Point : undefined;
  if (!fitsPoint) return Mark.Comma;
  if (text.includes(".")) return Mark.AmbiguousPoint;
  return text.includes(",") ? Mark.AmbiguousComma : Mark.None;
}

/** Cells are stored in blocks of this many, so that a column grows without copying. */
const BLOCK_SIZE = 4096;

/**
 * A column of numbers, as a spreadsheet in any locale writes them. Cells are parsed as they arrive, and
 * the decimal mark is decided at the end, for the whole column.
 */
export class Column {
  length = 0;
  readonly #name: string | undefined;
  /** Each cell's value, with an ambiguous mark read as a decimal mark. */
  readonly #values: Float64Array[] = [];
  /** Each cell's line number, with its `Mark` in the lowest bits. */
  readonly #tags: Uint32Array[] = [];
  readonly #countByMark = [0, 0, 0, 0, 0];
  readonly #firstCellByMark: { text: string; line: number }[] = [];

  constructor(name?: string) {
    this.#name = name;
  }

  add(text: string, line: number): void {
    const mark = findMark(text);
    if (mark === undefined)
      throw this.#createError(line, text === "" ? "the cell is empty" : `${quote(text)} is not a number`);
    // This allows one cell more than the limit, since n + 1 timestamps give n frames.
    if (this.length > LIMITS.captureFrames) throw createTooManyFramesError();
    const usesComma = mark === Mark.Comma || mark === Mark.AmbiguousComma;
    const plain = usesComma ? text.replace(/[.\s'’]/g, "").replace(",", ".") : text.replace(/[,\s'’]/g, "");
    if (this.#countByMark[mark]++ === 0) this.#firstCellByMark[mark] = { text, line };
    const offset = this.length++ % BLOCK_SIZE;
    if (offset === 0) {
      this.#values.push(new Float64Array(BLOCK_SIZE));
      this.#tags.push(new Uint32Array(BLOCK_SIZE));
    }
    this.#values[this.#values.length - 1][offset] = Number(plain);
    this.#tags[this.#tags.length - 1][offset] = (line << MARK_BITS) | mark;
  }

  /** Says where a cell is, as in "Line 5, FrameTime". */
  readonly locate = (index: number): string =>
    this.#formatLocation(this.#tags[Math.floor(index / BLOCK_SIZE)][index % BLOCK_SIZE] >>> MARK_BITS);

  /** With `expectIntegers`, a column whose marks are all ambiguous is read as having thousands separators. */
  toNumbers({ expectIntegers = false } = {}): number[] {
    const usesComma = this.#usesDecimalComma(expectIntegers);
    const inconsistent = this.#firstCellByMark[usesComma ? Mark.Point : Mark.Comma];
    if (inconsistent)
      throw this.#createError(
        inconsistent.line,
        `${quote(inconsistent.text)} has a different decimal mark from the rest of the column`,
      );
    const thousandsMark = usesComma ? Mark.AmbiguousPoint : Mark.AmbiguousComma;
    // Filling with a fraction makes V8 store doubles from the start, so it never has to convert the array.
    const numbers = new Array<number>(this.length).fill(0.5);
    for (let index = 0; index < this.length; index++) {
      const block = Math.floor(index / BLOCK_SIZE);
      const offset = index % BLOCK_SIZE;
      const value = this.#values[block][offset];
      const mark = this.#tags[block][offset] & MARK_MASK;
      numbers[index] = mark === thousandsMark ? Math.round(1000 * value) : value;
    }
    return numbers;
  }

  #usesDecimalComma(expectIntegers: boolean): boolean {
    const [, points, commas, ambiguousPoints, ambiguousCommas] = this.#countByMark;
    if (points + commas > 0) return commas > points;
    if (ambiguousPoints + ambiguousCommas === 0) return false;
    // In integers the commoner mark separates thousands, so the decimal mark is the other one.
    if (expectIntegers) return ambiguousCommas <= ambiguousPoints;
    if (ambiguousCommas <= ambiguousPoints) return false;
    // If most cells have the comma, it is a decimal mark. If only a few do, they could be long frames.
    if (2 * ambiguousCommas >= this.length) return true;
    const { text, line } = this.#firstCellByMark[Mark.AmbiguousComma];
    throw this.#createError(
      line,
      `the comma in ${quote(text)} could mark decimals or thousands. Save the file without thousands separators`,
    );
  }

  #formatLocation(line: number): string {
    return this.#name ? `Line ${line}, ${this.#name}` : `Line ${line}`;
  }

  #createError(line: number, problem: string): InputError {
    return new InputError(`${this.#formatLocation(line)}: ${problem}.`);
  }
}
