import Papa from "papaparse";
import { InputError } from "../../util/text/index.ts";
import type { Capture } from "./capture.ts";
import { Column } from "./column.ts";
import type { TextStream } from "./text-stream.ts";

/** The header row must be among this many first lines. That leaves room for the statistics that gfxinfo prints above it. */
const MAX_HEADER_LINE = 2000;
/** A last row counts as cut short only if at least this many rows came before it to show the full width. */
const MIN_ROWS_FOR_WIDTH = 2;

const DELIMITERS = ["\t", ";", ",", "|"];
const COMMENT = /^"?(\/\/|#)/;

export type Row = readonly string[];

/** The reader for one tool's CSV. */
export interface TableFormat {
  /** True if a header row with these column keys is this tool's. */
  matches(keys: readonly string[]): boolean;
  read(table: Table, process?: string): Promise<Capture>;
}

export interface RowOptions {
  /** Sees each line's text before it is checked, and returns true to leave it out. */
  shouldSkip?: (text: string) => boolean;
  /** Allows rows with more cells than the header has. */
  allowExtraCells?: boolean;
}

/** A column's key is its name without case, spaces or punctuation: "Time (ms)" is "timems". */
function toKey(name: string): string {
  return name.toLowerCase().replace(/[^a-z0-9µμ\ufffd]/g, "");
}

/** A header row and the rows below it. The rows are streamed, so they can be read only once. */
export class Table {
  /** Notes for the user about how the table was read. */
  readonly notes: string[] = [];
  readonly names: readonly string[];
  readonly keys: readonly string[];
  /** The lines above the header row. */
  readonly preamble: readonly string[];
  readonly #file: TextStream;
  readonly #delimiter: string;

  /** Returns a table for each line near the start of the file that could be a header row. */
  static findCandidates(file: TextStream): Table[] {
    const lines = file.headLines.slice(0, MAX_HEADER_LINE);
    return lines.flatMap((text, index) => {
      const hasWord = /[a-z]{2}/i.test(text);
      if (!hasWord || COMMENT.test(text)) return [];
      const { data, meta } = Papa.parse<string[]>(text, { delimitersToGuess: DELIMITERS });
      const table = new Table(file, data[0], meta.delimiter, lines.slice(0, index));
      return table.keys.filter(Boolean).length > 1 ? [table] : [];
    });
  }

  private constructor(file: TextStream, names: string[], delimiter: string, preamble: string[]) {
    this.names = names.map((name) => name.trim());
    this.keys = names.map(toKey);
    this.preamble = preamble;
    this.#file = file;
    this.#delimiter = delimiter;
  }

  /** A column's name as the file spells it. */
  getName(key: string): string {
    return this.names[this.keys.indexOf(key)];
  }

  /** Returns a function that gets a row's cell from the first of these columns that exists, or "" if none does. */
  createCellGetter(...keys: string[]): (row: Row) => string {
    const index = keys.map((key) => this.keys.indexOf(key)).find((found) => found >= 0);
    return index === undefined ? () => "" : (row) => row[index]?.trim() ?? "";
  }

  /** An empty column whose errors give this column's name. */
  createColumn(key: string): Column {
    return new Column(this.getName(key));
  }

  /** Reads the whole table, and keeps one column. */
  async readColumn(key: string, options?: RowOptions): Promise<Column> {
    const column = this.createColumn(key);
    const getCell = this.createCellGetter(key);
    await this.forEachRow((row, line) => column.add(getCell(row), line), options);
    return column;
  }

  /** Visits each row, apart from blank rows, comments and repeats of the header. */
  async forEachRow(
    visit: (row: Row, line: number) => void,
    { shouldSkip, allowExtraCells }: RowOptions = {},
  ): Promise<void> {
    const { names, keys } = this;
    const headerLine = this.preamble.length + 1;
    const firstNamedColumn = keys.findIndex(Boolean);
    let rowsVisited = 0;
    let previousLength = 0;

    const readLine = (text: string, line: number, parsed: Row | undefined, isUnterminated: boolean): void => {
      if (line <= headerLine || text === "" || shouldSkip?.(text) || COMMENT.test(text)) return;
      const { data, errors } = parsed ? { data: [parsed], errors: [] } : this.#parse(text);
      const [row] = data;
      const filledLength = row.findLastIndex((cell) => cell.trim() !== "") + 1;
      const isRepeatedHeader = row[firstNamedColumn]?.trim() === names[firstNamedColumn];
      if (filledLength === 0 || isRepeatedHeader) return;
      // A tool that was killed may have written only part of its last row.
      if (isUnterminated && rowsVisited >= MIN_ROWS_FOR_WIDTH && row.length < previousLength) {
        this.notes.push(`The last line (${line}) is incomplete, and was skipped.`);
        return;
      }
      if (errors.length > 0) throw new InputError(`Line ${line}: ${errors[0].message.toLowerCase()}.`);
      if (filledLength > keys.length && !allowExtraCells)
        throw new InputError(
          `Line ${line} has ${filledLength} cells, but the header has ${keys.length}. If the file uses decimal commas, save it with semicolons or tabs between the cells.`,
        );
      rowsVisited++;
      previousLength = row.length;
      visit(row, line);
    };

    await this.#file.forEachBatch((lines, firstLine, isUnterminated) => {
      // Parsing a whole batch is faster, but a stray quote swallows the lines after it. Then each line is parsed alone.
      const { data, errors } = this.#parse(lines.join("\n"));
      const isBatchValid = errors.length === 0 && data.length === lines.length;
      for (const [index, text] of lines.entries())
        readLine(text, firstLine + index, isBatchValid ? data[index] : undefined, isUnterminated);
    });
  }

  #parse(text: string): Papa.ParseResult<string[]> {
    return Papa.parse<string[]>(text, { delimiter: this.#delimiter, newline: "\n" });
  }
}
