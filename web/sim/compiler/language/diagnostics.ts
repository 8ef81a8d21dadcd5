// Compile errors and warnings. Beginners read them, so each says what is wrong and what to write instead.
import { formatInteger, InputError, toPrintable } from "../../../util/text/index.ts";
import { SOURCE_LIMITS } from "../limits.ts";

/** A range of the source, as character offsets. Every syntax node is one. */
export interface Span {
  readonly start: number;
  readonly end: number;
}

/** An error or a warning, with the characters to underline. Lines and columns count from 1. */
export interface Diagnostic {
  readonly text: string;
  readonly line: number;
  readonly column: number;
  readonly length: number;
}

/** Of a span over several lines, only the first line is underlined. */
export function createDiagnostic(source: string, { start, end }: Span, text: string): Diagnostic {
  const linesBefore = source.slice(0, start).split(/\r\n?|\n/);
  const [underlined] = source.slice(start, end).split(/[\r\n]/);
  return {
    text,
    line: linesBefore.length,
    column: (linesBefore.at(-1)?.length ?? 0) + 1,
    length: Math.max(underlined.length, 1),
  };
}

export function formatDiagnostic({ line, column, text }: Diagnostic): string {
  return `Line ${line}, column ${column}: ${text}`;
}

/** Thrown inside the compiler, where only offsets are known. Callers get it as a `SourceError`. */
export class CompileError extends Error {
  readonly span: Span;

  constructor(span: Span, message: string) {
    super(message);
    this.span = span;
  }
}

/** A compile error with its line and column, ready to show to the user. */
export class SourceError extends InputError {
  override name = "SourceError";
  readonly diagnostic: Diagnostic;

  constructor(diagnostic: Diagnostic) {
    // The message may quote the user's source.
    super(toPrintable(formatDiagnostic(diagnostic)));
    this.diagnostic = diagnostic;
  }
}

export const TOO_DEEP = `This code is nested more than ${SOURCE_LIMITS.nesting} levels deep, which is the limit. Split it up, and keep each part in a const.`;
export const TOO_LARGE = `This code needs more than ${formatInteger(SOURCE_LIMITS.operations)} operations, which is the limit. Every call of a function and every turn of a loop counts in full, so keep a result in a const, or take fewer turns.`;
