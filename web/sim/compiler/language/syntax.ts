import { type Program, parse } from "acorn";
import { Refusal, TOO_DEEP } from "./source-error.ts";

export const ENDS_TOO_SOON = "It ends too soon: a bracket is still open, or a line is unfinished";

export function parseJavaScript(source: string): Program {
  try {
    return parse(source, { ecmaVersion: "latest", sourceType: "module" });
  } catch (error) {
    const {
      pos: start = 0,
      raisedAt: end = 0,
      message,
    } = error as { pos?: number; raisedAt?: number; message: string };
    const cause = start >= source.trimEnd().length ? ENDS_TOO_SOON : message.replace(/ \(\d+:\d+\)$/, "");
    throw new Refusal(
      { start, end },
      /enough stack|call stack|much recursion/.test(message) ? TOO_DEEP : `${cause}.`,
    );
  }
}
