import { getBOMEncoding } from "@exodus/bytes/encoding-browser.js";
import { formatInteger } from "./format.ts";
import { getMessage, InputError, toPrintable } from "./input-error.ts";

/** For UTF-8, or what a byte order mark at the start says. */
export function createDecoder(start: Uint8Array): {
  decode(bytes?: Uint8Array, options?: { stream: boolean }): string;
} {
  return new TextDecoder(getBOMEncoding(start) ?? "utf-8");
}

/** Refuses, from its start, what is no text at all. */
export function assertIsText(start: string): void {
  if (start.startsWith("PK\x03\x04"))
    throw new InputError("It is a zip archive or a workbook. Save the sheet as CSV.");
  if (start.includes("\0"))
    throw new InputError("It is not a text file, or is UTF-16 with no byte order mark. Save it as UTF-8.");
  if (start.trim() === "") throw new InputError("It is empty.");
}

export function decodeText(bytes: Uint8Array): string {
  return createDecoder(bytes).decode(bytes);
}

export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    // The engine quotes the text round the fault, line breaks and all.
    const fault = toPrintable(getMessage(error).replace(/\s+/g, " ")).slice(0, 160);
    throw new InputError(`It is not valid JSON, and may be cut short: ${fault}.`);
  }
}

export function assertFileSize(bytes: number, limit: number): void {
  if (bytes > limit)
    throw new InputError(
      `It is ${formatInteger(bytes / 2 ** 20)} MB, and the limit is ${limit / 2 ** 20} MB.`,
    );
}
