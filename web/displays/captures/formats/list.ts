// One number per line, perhaps below a title and a header.
import { InputError, quote } from "../../../util/text/index.ts";
import type { Capture } from "../capture.ts";
import { Column, isNumeric } from "../column.ts";
import { toKey, UNIT_ONLY_KEY } from "../column-names.ts";
import { inferCapture } from "../frame-times.ts";
import type { TextStream } from "../text-stream.ts";
import { findUnit, suggestsIntegers } from "../units.ts";
import { assertPerFrameHeader } from "../unsupported.ts";

/** A file with more lines of text than this before its first number is some other kind of document. */
const MAX_HEADER_LINES = 20;
/** How many lines to check for a frame number before the comma. It takes three to show a sequence. */
const NUMBERING_CHECK_LINES = { min: 3, max: 1000 };

const FRAME_TIME_HEADER =
  /^(frame|delta|dt|time)[\s_-]?(times?|stamps?)?[\s_([-]*(in )?(ms|[uµμ]s|ns|s|secs?|\w*seconds)?[)\]]?$/i;
/** A line such as "(ms)", which continues the header above it. */
const SINGLE_WORD = /^\W*[a-zµμ]+\W*$/i;
/** Something that was meant as a number, such as "16 ms", "NaN" or "#DIV/0!". It is reported, not skipped as a title. */
const MALFORMED_NUMBER =
  /^([+-]?[\d.,]+[^\s-]*( ?ms)?|[+-]?(nan|inf|infinity|∞)|null|#?n\/?a|#[A-Z/0]+[!?]|\p{Nd}[\p{Nd}.．]*)$/iu;
/** Excel's way to name a file's delimiter, such as "sep=;", once the delimiter has been trimmed. */
const SEPARATOR_HINT = /^sep=?$/i;

interface Line {
  readonly number: number;
  readonly text: string;
}

/** Removes the quotes and empty cells that a spreadsheet leaves round a value. A leading comma may be a decimal mark. */
function trimCell(text: string): string {
  return text.replace(/^[\s;|"]+/, "").replace(/(?<![\s,;|"])[\s,;|"]+$|^,[\s,;|"]*$/, "");
}

/** The index of the first line of data, or -1 if there is none. */
function findDataStart(lines: readonly Line[]): number {
  const firstNumber = lines.findIndex(({ text }) => isNumeric(text) || MALFORMED_NUMBER.test(text));
  if (firstNumber < 0) return -1;
  // Whatever follows a recognised header is data, so that a bad first value is not mistaken for a title.
  const header = lines.slice(0, firstNumber).findLastIndex(({ text }) => FRAME_TIME_HEADER.test(text));
  return header >= 0 && !SINGLE_WORD.test(lines[header + 1].text) ? header + 1 : firstNumber;
}

function hasThreeOrMoreCells(text: string): boolean {
  const withoutThousands = text.replace(/,\d{3}/g, "");
  return /[,;\t].*[,;\t]/.test(withoutThousands);
}

/** "1,16", "2,17", "3,16" could have decimal commas, but is more likely a frame number and a frame time. */
function assertNotNumbered(data: readonly Line[]): void {
  const [first] = data;
  const firstNumber = Number.parseInt(first.text, 10);
  const isNumbered = data
    .slice(0, NUMBERING_CHECK_LINES.max)
    .every(({ text }, index) => text.includes(",") && Number.parseInt(text, 10) === firstNumber + index);
  if (isNumbered && data.length >= NUMBERING_CHECK_LINES.min)
    throw new InputError(
      `Line ${first.number}: ${quote(first.text)} could be one number or two columns. Add a header row that names the frame time column "FrameTime".`,
    );
}

/** Under a header such as "second,fps", the comma of "1000,60" is no decimal mark. */
function assertNotTwoColumns(header: string, first: Line): void {
  const names = header.replace(/^#\s*/, "").split(",");
  const isColumnName = (name: string): boolean => /^\s*"?[\w.]+( ?\(\w+\))?"?$/.test(name);
  const namesColumns =
    names.length === 2 && names.every(isColumnName) && !UNIT_ONLY_KEY.test(toKey(names[1]));
  if (namesColumns && first.text.includes(","))
    throw new InputError(
      `Neither ${quote(names[0].trim())} nor ${quote(names[1].trim())} is a column of frame times. Name the one that holds each frame's duration "FrameTime".`,
    );
}

export async function readList(file: TextStream): Promise<Capture> {
  const lines = file.headLines
    .map((text, index): Line => ({ number: index + 1, text: trimCell(text) }))
    .filter(({ text }) => text !== "" && !SEPARATOR_HINT.test(text));
  const dataStart = findDataStart(lines);
  const headerLines = lines.slice(0, dataStart < 0 ? MAX_HEADER_LINES : dataStart).map(({ text }) => text);
  assertPerFrameHeader(headerLines);
  if (dataStart < 0 || dataStart > MAX_HEADER_LINES || hasThreeOrMoreCells(lines[dataStart].text))
    throw new InputError(
      `No frame times were found. The file starts with ${quote(lines[0]?.text ?? "")}, but a capture needs a column such as MsBetweenPresents or FrameTime, or one number per line.`,
    );
  assertNotTwoColumns(headerLines.at(-1) ?? "", lines[dataStart]);
  assertNotNumbered(lines.slice(dataStart));

  const firstDataLine = lines[dataStart].number;
  const column = new Column();
  await file.forEachBatch((batch, firstLine) => {
    for (const [index, text] of batch.entries()) {
      const line = firstLine + index;
      const cell = line < firstDataLine ? "" : trimCell(text);
      if (cell !== "") column.add(cell, line);
    }
  });
  const header = headerLines.at(-1) ?? "";
  const values = column.toNumbers({ expectIntegers: suggestsIntegers(header) });
  const capture = inferCapture(values, header, column.locate);
  if (header !== "" && !findUnit(header)) capture.notes.unshift(`${quote(header)} was read as a header.`);
  return capture;
}
