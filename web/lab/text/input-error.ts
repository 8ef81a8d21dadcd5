/** Something wrong with what a user gave us. Its message is for them, and needs no stack trace. */
export class InputError extends Error {
  override name = "InputError";
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** A user's text, cut short and made safe to print inside one of our sentences. */
export function quoted(text: string): string {
  return `"${printable(text.length > 60 ? `${text.slice(0, 57)}…` : text)}"`;
}

/** Control characters in a file could otherwise drive the terminal. */
export function printable(text: string): string {
  return text.replace(/\p{Cc}/gu, "�");
}
