import { tsPlugin } from "@sveltejs/acorn-typescript";
import { Parser, type Program, parse } from "acorn";
import { CompileError, TOO_DEEP } from "./diagnostics.ts";
import { eraseTypes } from "./erase-types.ts";

export const UNEXPECTED_END =
  "The code ends unexpectedly. Check whether a bracket is still open, or the last line is unfinished";

/** How acorn and the JavaScript engines report that the parser ran out of stack. */
const STACK_OVERFLOW = /enough stack|call stack|much recursion/;

interface AcornError {
  message: string;
  pos?: number;
  raisedAt?: number;
}

function describeSyntaxError(source: string, { message, pos = 0 }: AcornError): string {
  if (STACK_OVERFLOW.test(message)) return TOO_DEEP;
  if (pos >= source.trimEnd().length) return `${UNEXPECTED_END}.`;
  // Acorn appends "(line:column)", which the diagnostic gives already.
  const cause = message.replace(/ \(\d+:\d+\)$/, "");
  return cause === "Unexpected token"
    ? `${cause}. Check for a missing or extra bracket, operator or value, here or just before.`
    : `${cause}.`;
}

/** Throws a compile error for a syntax error. */
export function parseJavaScript(source: string): Program {
  try {
    return parse(source, { ecmaVersion: "latest", sourceType: "module" });
  } catch (error) {
    const { pos = 0, raisedAt = 0 } = error as AcornError;
    throw new CompileError({ start: pos, end: raisedAt }, describeSyntaxError(source, error as AcornError));
  }
}

/** Parses JavaScript or TypeScript. Of two errors it gives the later, since that parser read the language that was meant. */
export function parseSource(source: string): Program {
  try {
    return parseJavaScript(source);
  } catch (asJavaScript) {
    try {
      return eraseTypes(
        Parser.extend(tsPlugin()).parse(source, {
          ecmaVersion: "latest",
          sourceType: "module",
          locations: true,
        }),
      );
    } catch (error) {
      const { pos = 0, raisedAt = 0 } = error as AcornError;
      if (pos <= (asJavaScript as CompileError).span.start) throw asJavaScript;
      throw new CompileError({ start: pos, end: raisedAt }, describeSyntaxError(source, error as AcornError));
    }
  }
}
