// Turns a user's file into text or JSON. The caller puts the file's name in front of these errors.
import { getBOMEncoding } from "@exodus/bytes/encoding-browser.js";
import { formatInteger } from "./format.ts";
import { getMessage, InputError, toPrintable } from "./input-error.ts";

/** `JSON.parse` quotes the text around a syntax error, which can be long. */
const MAX_JSON_ERROR_LENGTH = 160;

/** A decoder for the encoding that a file's byte order mark names, or for UTF-8 if it has none. */
export function createDecoder(firstBytes: Uint8Array): {
  decode(bytes?: Uint8Array, options?: { stream: boolean }): string;
} {
  return new TextDecoder(getBOMEncoding(firstBytes) ?? "utf-8");
}

export function decodeText(bytes: Uint8Array): string {
  return createDecoder(bytes).decode(bytes);
}

/** Rejects a binary or empty file, given the start of its decoded contents. */
export function assertIsText(start: string): void {
  if (start.startsWith("PK\x03\x04"))
    throw new InputError(
      "The file is a zip archive or a workbook. Unzip an archive first, and save a sheet as CSV.",
    );
  if (start.includes("\0"))
    throw new InputError("The file is not text, or is UTF-16 with no byte order mark. Save it as UTF-8.");
  if (start.trim() === "") throw new InputError("The file is empty.");
}

export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    const cause = toPrintable(getMessage(error).replace(/\s+/g, " ")).slice(0, MAX_JSON_ERROR_LENGTH);
    throw new InputError(`This is not valid JSON, and may have been cut short: ${cause}.`);
  }
}

export function assertFileSize(bytes: number, maxBytes: number): void {
  if (bytes > maxBytes)
    throw new InputError(
      `The file is ${formatInteger(bytes / 2 ** 20)} MB, and the limit is ${maxBytes / 2 ** 20} MB.`,
    );
}
