import { InputError, quote } from "../../../util/text/index.ts";
import type { Capture } from "../capture.ts";
import { Column, looksNumeric } from "../column.ts";
import { framesFrom } from "../frames.ts";
import { refuseSummaries } from "../refusals.ts";
import type { Source } from "../source.ts";
import { unitIn } from "../units.ts";

const HEADING =
  /^(frame|delta|dt|time)[\s_-]?(times?|stamps?)?[\s_([-]*(in )?(ms|[uµμ]s|ns|s|secs?|\w*seconds)?[)\]]?$/i;
const CELL_GONE_WRONG =
  /^([+-]?[\d.,]+[^\s-]*( ?ms)?|[+-]?(nan|inf|infinity|∞)|null|#?n\/?a|#[A-Z/0]+[!?]|\p{Nd}[\p{Nd}.．]*)$/iu;

const cellIn = (line: string): string =>
  line.replace(/^[\s;|"]+/, "").replace(/(?<![\s,;|"])[\s,;|"]+$|^,[\s,;|"]*$/, "");

/** One number a line, perhaps under a title and a heading. */
export async function readList(source: Source): Promise<Capture> {
  const rows = source.headLines
    .map((line, index) => ({ line: index + 1, text: cellIn(line) }))
    .filter((row) => row.text !== "" && !/^sep=?$/i.test(row.text));
  // Whatever follows a true heading is data, so that a bad first cell is not taken for a title.
  const firstCell = rows.findIndex((row) => looksNumeric(row.text) || CELL_GONE_WRONG.test(row.text));
  const named = rows.slice(0, Math.max(firstCell, 0)).findLastIndex((row) => HEADING.test(row.text));
  const first = named >= 0 && !/^\W*[a-zµμ]+\W*$/i.test(rows[named + 1].text) ? named + 1 : firstCell;
  const headings = rows.slice(0, first < 0 ? 20 : first).map((row) => row.text);
  const heading = headings.at(-1) ?? "";
  refuseSummaries(headings.join("\n"));
  const body = rows.slice(first, first + 1000);
  if (first < 0 || first > 20 || /[,;\t].*[,;\t]/.test(body[0].text.replace(/,\d{3}/g, ""))) {
    throw new InputError(
      `No frame times were found; it starts ${quote(rows[0]?.text ?? "")}. A capture has a column such as MsBetweenPresents or FrameTime, or one number a line.`,
    );
  }
  const counts =
    body.length > 2 &&
    body.every(
      (row, index) =>
        row.text.includes(",") && Number.parseInt(row.text, 10) === Number.parseInt(body[0].text, 10) + index,
    );
  if (counts) {
    throw new InputError(
      `Line ${body[0].line}: ${quote(body[0].text)} could be one number or two columns. Head the frame times "FrameTime".`,
    );
  }

  const column = new Column();
  await source.eachBatch((lines, firstLine) => {
    for (const [index, text] of lines.entries()) {
      const cell = firstLine + index < body[0].line ? "" : cellIn(text);
      if (cell !== "") column.add(cell, firstLine + index);
    }
  });
  const capture = framesFrom(column.numbers((unitIn(heading) ?? 1) < 1), heading, column.placeOf);
  if (heading !== "" && unitIn(heading) === undefined)
    capture.notes.unshift(`${quote(heading)} was taken as a heading.`);
  return capture;
}
