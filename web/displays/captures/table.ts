import Papa from "papaparse";
import { InputError } from "../../util/text/index.ts";
import type { Capture } from "./capture.ts";
import { Column, isNumeric } from "./column.ts";
import { toKey } from "./column-names.ts";
import type { TextStream } from "./text-stream.ts";

/** The header row must be among this many first lines. That leaves room for the statistics that gfxinfo prints above it. */
const MAX_HEADER_LINE = 2000;
/** A last row counts as cut short only if at least this many rows came before it to show the full width. */
const MIN_ROWS_FOR_WIDTH = 2;

const DELIMITERS = ["\t", ";", ",", "|"];
/** A row may start with # too: a spreadsheet's error such as #N/A, its ### for a narrow cell, or a number such as #1. */
const COMMENT = /^"?(\/\/|#(?!(N\/A|NV|[A-Z/0]+[!?]|#+|\d+)"?([\t;,|]|$)))/i;
/** A quote that is still open after this many lines is a stray one. */
const MAX_LINES_IN_CELL = 100;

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

/** Whether a line ends inside a quoted cell, which then goes on in the next line. */
function endsInsideQuotes(text: string): boolean {
  return (
    text.includes('"') &&
    /(^|[\t;,|])"([^"]|"")*$/.test(text.replace(/(^|[\t;,|])"([^"]|"")*"(?=[\t;,|]|$)/g, "$1"))
  );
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
    return lines.flatMap((first, index) => {
      if (!/[a-z]{2}/i.test(first)) return [];
      let text = first;
      let last = index;
      while (endsInsideQuotes(text) && last + 1 < Math.min(lines.length, index + MAX_LINES_IN_CELL))
        text += ` ${lines[++last]}`;
      const { data, meta } = Papa.parse<string[]>(text, { delimitersToGuess: DELIMITERS });
      const table = new Table(file, data[0], meta.delimiter, lines.slice(0, last));
      const namedColumns = table.names.filter((name, column) => table.keys[column] || name === "#");
      return namedColumns.length > 1 ? [table] : [];
    });
  }

  private constructor(file: TextStream, names: string[], delimiter: string, preamble: string[]) {
    this.names = names.map((name) => name.trim());
    this.keys = names.map(toKey);
    this.preamble = preamble;
    this.#file = file;
    this.#delimiter = delimiter;
  }

  get isCommented(): boolean {
    return COMMENT.test(this.names[0]);
  }

  get isDirectlyAboveRows(): boolean {
    const below = this.#file.headLines.slice(this.preamble.length + 1).find((text) => /\w/.test(text)) ?? "";
    return !COMMENT.test(below) && below.split(this.#delimiter).length >= this.keys.length;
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

    /** A row whose quoted cell has yet to end. */
    let open: { text: string; line: number } | undefined;
    const failOpenQuote = (line: number): never => {
      throw new InputError(`Line ${line}: a quote is opened, and is not closed in that row.`);
    };
    const joinLine = (text: string, line: number, isUnterminated: boolean): void => {
      if (!open && (line <= headerLine || COMMENT.test(text) || !endsInsideQuotes(text))) {
        readLine(text, line, undefined, isUnterminated);
        return;
      }
      if (!open && shouldSkip?.(text)) return;
      // Two stray quotes would otherwise swallow the rows between them.
      const cells = text.split(this.#delimiter);
      const isRow = cells.length === keys.length && cells.filter((cell) => isNumeric(cell.trim())).length > 1;
      if (open && (isRow || line - open.line >= MAX_LINES_IN_CELL)) failOpenQuote(open.line);
      open = open ? { ...open, text: `${open.text} ${text}` } : { text, line };
      const isCutShort = isUnterminated && open.line === line;
      if (endsInsideQuotes(open.text) && !isCutShort) return;
      readLine(open.text, open.line, undefined, isCutShort);
      open = undefined;
    };

    await this.#file.forEachBatch((lines, firstLine, isUnterminated) => {
      // Parsing a whole batch is faster, but a quote can join lines. Then each line is parsed alone.
      const { data, errors } = this.#parse(lines.join("\n"));
      const isBatchValid = !open && errors.length === 0 && data.length === lines.length;
      for (const [index, text] of lines.entries())
        if (isBatchValid) readLine(text, firstLine + index, data[index], isUnterminated);
        else joinLine(text, firstLine + index, isUnterminated);
    });
    if (open) failOpenQuote(open.line);
  }

  #parse(text: string): Papa.ParseResult<string[]> {
    return Papa.parse<string[]>(text, { delimiter: this.#delimiter, newline: "\n" });
  }
}
