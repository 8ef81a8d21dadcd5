import Papa from "papaparse";
import { InputError } from "../../util/text/index.ts";
import type { Capture } from "./capture.ts";
import { Column } from "./column.ts";
import type { Source } from "./source.ts";

/** Column names are compared without case, spaces or punctuation. */
function keyOf(name: string): string {
  return name.toLowerCase().replace(/[^a-z0-9µμ\ufffd]/g, "");
}

/** A tool that writes a delimited table. */
export interface TableFormat {
  accepts(keys: readonly string[]): boolean;
  read(table: Table, process?: string): Promise<Capture>;
}

const COMMENT = /^"?(\/\/|#)/;

/** The rows under a header, read once and not kept. */
export class Table {
  readonly notes: string[] = [];
  readonly names: readonly string[];
  readonly keys: readonly string[];
  /** The lines above the header. */
  readonly preamble: readonly string[];
  readonly #source: Source;
  readonly #delimiter: string;

  /** A table for each of a file's first lines that could be its header. */
  static candidates(source: Source): Table[] {
    const lines = source.headLines.slice(0, 2000);
    return lines.flatMap((text, index) => {
      if (!/[a-z]{2}/i.test(text) || COMMENT.test(text)) return [];
      const { data, meta } = Papa.parse<string[]>(text, { delimitersToGuess: ["\t", ";", ",", "|"] });
      const table = new Table(source, data[0], meta.delimiter, lines.slice(0, index));
      return table.keys.filter(Boolean).length > 1 ? [table] : [];
    });
  }

  private constructor(source: Source, names: string[], delimiter: string, preamble: string[]) {
    this.names = names.map((name) => name.trim());
    this.keys = names.map(keyOf);
    this.preamble = preamble;
    this.#source = source;
    this.#delimiter = delimiter;
  }

  /** Gets a row's cell in the first of some columns that the table has, or "". */
  cell(...keys: string[]): (row: readonly string[]) => string {
    const at = keys.map((key) => this.keys.indexOf(key)).find((index) => index >= 0) ?? -1;
    return at < 0 ? () => "" : (row) => row[at]?.trim() ?? "";
  }

  column(key: string): Column {
    return new Column(this.names[this.keys.indexOf(key)]);
  }

  /**
   * Visits each row that is not blank, a comment or the header again. `skips` sees each line first, and
   * in a `ragged` table rows may be of any width.
   */
  async eachRow(
    visit: (row: readonly string[], line: number) => void,
    { skips, ragged }: { skips?: (text: string) => boolean; ragged?: boolean } = {},
  ): Promise<void> {
    const { names, keys } = this;
    const named = keys.findIndex(Boolean);
    let [rows, lastWidth] = [0, 0];
    const take = (text: string, parsed: string[] | undefined, line: number, unended: boolean): void => {
      if (line <= this.preamble.length + 1 || text === "" || skips?.(text) || COMMENT.test(text)) return;
      const {
        data: [row],
        errors,
      } = parsed ? { data: [parsed], errors: [] } : this.#parse(text);
      const width = row.findLastIndex((cell) => cell.trim() !== "") + 1;
      if (width === 0 || row[named]?.trim() === names[named]) return;
      if (unended && rows >= 2 && row.length < lastWidth) {
        this.notes.push(`Line ${line}, the last, is cut short and was skipped.`);
        return;
      }
      if (errors.length > 0) throw new InputError(`Line ${line}: ${errors[0].message.toLowerCase()}.`);
      if (width > keys.length && !ragged) {
        throw new InputError(
          `Line ${line} has ${width} cells and the header has ${keys.length}. Are commas both the decimal mark and the separator?`,
        );
      }
      rows++;
      lastWidth = row.length;
      visit(row, line);
    };
    await this.#source.eachBatch((lines, first, unended) => {
      // A stray quote would swallow the lines after it, so then each is parsed by itself.
      const { data, errors } = this.#parse(lines.join("\n"));
      const sound = errors.length === 0 && data.length === lines.length;
      for (const [index, text] of lines.entries())
        take(text, sound ? data[index] : undefined, first + index, unended);
    });
  }

  #parse(text: string): Papa.ParseResult<string[]> {
    return Papa.parse<string[]>(text, { delimiter: this.#delimiter, newline: "\n" });
  }

  /** All of one column. */
  async readColumn(key: string, options?: Parameters<Table["eachRow"]>[1]): Promise<Column> {
    const [column, cell] = [this.column(key), this.cell(key)];
    await this.eachRow((row, line) => column.add(cell(row), line), options);
    return column;
  }
}
