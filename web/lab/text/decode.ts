import { whole } from "./format.ts";
import { InputError, messageOf, printable } from "./input-error.ts";

function encodingOf([first, second, third, fourth]: Uint8Array): string {
  if ((first === 0xff && second === 0xfe) || (second === 0 && fourth === 0)) return "utf-16le";
  if ((first === 0xfe && second === 0xff) || (first === 0 && third === 0)) return "utf-16be";
  return "utf-8";
}

/** A file's text, however Windows or a spreadsheet saved it, with "\n" between lines. */
export function decodeText(bytes: Uint8Array): string {
  let text: string;
  try {
    text = new TextDecoder(encodingOf(bytes), { fatal: true }).decode(bytes);
  } catch {
    text = new TextDecoder("windows-1252").decode(bytes);
  }
  if (text.startsWith("PK\x03\x04"))
    throw new InputError("It is a zip archive or a workbook. Save the sheet as CSV.");
  if (text.includes("\0")) throw new InputError("It is not a text file.");
  if (text.trim() === "") throw new InputError("It is empty.");
  // A DOS editor may end a file with Ctrl-Z.
  return (text.endsWith("\x1a") ? text.slice(0, -1) : text).replace(/\r\n?/g, "\n");
}

export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    // The engine quotes the text round the fault, line breaks and all.
    const fault = printable(messageOf(error).replace(/\s+/g, " ")).slice(0, 160);
    throw new InputError(`It is not valid JSON, and may be cut short: ${fault}.`);
  }
}

export function checkFileSize(bytes: number, limit: number): void {
  if (bytes > limit)
    throw new InputError(`It is ${whole(bytes / 2 ** 20)} MB, and the limit is ${limit / 2 ** 20} MB.`);
}
