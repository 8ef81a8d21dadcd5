import Papa from "papaparse";
import { InputError } from "../text/index.ts";
import type { Cells } from "./numbers.ts";

/** A header is looked for in this much of the start of a file. */
const PREAMBLE = 200_000;

/** Column names are compared without case, spaces or punctuation. */
function keyOf(name: string): string {
  return name.toLowerCase().replace(/[^a-z0-9µμ]/g, "");
}

export interface Header {
  readonly names: readonly string[];
  readonly keys: readonly string[];
  readonly delimiter: string;
  readonly preamble: string;
  /** Where the rows start. */
  readonly end: number;
}

/** The first line that, split one way or another, has columns that `accepts`. */
export function findHeader(text: string, accepts: (keys: readonly string[]) => boolean): Header | undefined {
  for (let start = 0; start < Math.min(text.length, PREAMBLE); ) {
    const end = text.indexOf("\n", start) + 1 || text.length;
    const line = text.slice(start, Math.min(end, start + PREAMBLE)).trimEnd();
    if (/[a-z]{2}/i.test(line) && !/^"?(\/\/|#)/.test(line)) {
      for (const delimiter of ["\t", ";", ",", "|"].filter((mark) => line.includes(mark))) {
        const names = Papa.parse<string[]>(line, { delimiter }).data[0].map((name) => name.trim());
        const keys = names.map(keyOf);
        if (keys.filter(Boolean).length > 1 && accepts(keys))
          return { names, keys, delimiter, preamble: text.slice(0, start), end };
      }
    }
    start = end;
  }
  return undefined;
}

/** Some columns of a delimited file. Only those are kept, since a log can have a hundred. */
export class Table {
  readonly notes: string[] = [];
  readonly #text: string;
  readonly #header: Header;
  readonly #columns = new Map<string, string[]>();
  /** Where each row starts in the text. */
  readonly #starts: number[] = [];

  constructor(text: string, header: Header, wanted: readonly string[]) {
    this.#text = text;
    this.#header = header;
    const kept = wanted
      .filter((key) => header.keys.includes(key))
      .map((key) => ({ key, at: header.keys.indexOf(key), cells: [] as string[] }));
    const widths = [0, 0];
    let cursor = header.end;
    Papa.parse<string[]>(text.slice(header.end), {
      delimiter: header.delimiter,
      newline: "\n",
      step: ({ data: row, errors, meta }) => {
        const start = cursor;
        cursor = header.end + meta.cursor;
        if (errors.length > 0)
          throw new InputError(`Line ${this.#lineAt(start)}: ${errors[0].message.toLowerCase()}.`);
        const width = row.findLastIndex((cell) => cell.trim() !== "") + 1;
        const repeatsHeader = row[kept[0].at]?.trim() === header.names[kept[0].at];
        if (width === 0 || repeatsHeader || /^(\/\/|#)/.test(row[0])) return;
        if (width > header.keys.length) {
          throw new InputError(
            `Line ${this.#lineAt(start)} has ${width} cells and the header has ${header.keys.length}. Are commas both the decimal mark and the separator?`,
          );
        }
        this.#starts.push(start);
        for (const { at, cells } of kept) cells.push(row[at]?.trim() ?? "");
        [widths[0], widths[1]] = [widths[1], row.length];
      },
    });
    if (this.length > 2 && widths[1] < widths[0] && !text.endsWith("\n")) {
      this.notes.push(
        `Line ${this.#lineAt(this.#starts.pop() ?? 0)}, the last, is cut short and was skipped.`,
      );
      for (const { cells } of kept) cells.pop();
    }
    for (const { key, cells } of kept) this.#columns.set(key, cells);
  }

  get length(): number {
    return this.#starts.length;
  }

  column(key: string): readonly string[] | undefined {
    return this.#columns.get(key);
  }

  cells(key: string, rows: readonly number[]): Cells {
    const column = this.#columns.get(key) ?? [];
    const name = this.#header.names[this.#header.keys.indexOf(key)];
    return {
      texts: rows.map((row) => column[row]),
      placeOf: (index) => `Line ${this.#lineAt(this.#starts[rows[index]])}, ${name}`,
    };
  }

  #lineAt(offset: number): number {
    let line = 1;
    for (let at = this.#text.indexOf("\n"); at >= 0 && at < offset; at = this.#text.indexOf("\n", at + 1))
      line++;
    return line;
  }
}
