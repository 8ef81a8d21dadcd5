// How every command talks to the terminal: flags' values come in, and results, progress and an exit code go out.
import { InvalidArgumentError } from "commander";
import type { Verdict } from "../../web/lab/comparison/index.ts";
import { parseNumber, toPrintable } from "../../web/util/text/index.ts";

/** Work that finishes sooner than this shows no progress. */
const PROGRESS_DELAY_MS = 1000;
/** A terminal redraws one line, but a log keeps every line, so it gets far fewer. */
const PROGRESS_INTERVAL_MS = { terminal: 100, log: 2000 };
const ERASE_LINE = "\r\x1b[K";

/** Scripts and CI depend on these numbers. All but `BadInput` are verdicts, so a failure must never use them. */
export enum ExitCode {
  /** The verdict is `identical` or `close`, or the command has no verdict. */
  Success = 0,
  /** The verdict is `dependent` or `unstable`. */
  Dependent = 1,
  /** Bad input, or any other failure. */
  BadInput = 2,
  Inconclusive = 3,
}

export function getExitCode(verdict: Verdict): ExitCode {
  if (verdict === "inconclusive") return ExitCode.Inconclusive;
  return verdict === "identical" || verdict === "close" ? ExitCode.Success : ExitCode.Dependent;
}

/** Parses a flag's value as people type it, such as 0.5, 1e6 or 100k. */
export function toNumber(text: string): number {
  const value = parseNumber(text);
  if (Number.isNaN(value)) throw new InvalidArgumentError("It must be a number.");
  return value;
}

/** Makes the parser of a flag that may be given several times. It collects the values in a list. */
export function collectRepeats<Value>(
  parse: (text: string) => Value,
): (text: string, earlier: Value[] | undefined) => Value[] {
  return (text, earlier = []) => [...earlier, parse(text)];
}

/** Keeps line breaks and tabs, and replaces the other control characters, with which a file's name or text could drive the terminal. */
export function toTerminalText(text: string): string {
  return text.replace(/(?!\r\n)[^\t\n]/g, toPrintable);
}

/** Prints a result, to standard output. */
export function print(text: string): void {
  console.log(toTerminalText(text));
}

/** Prints an error or a remark, to standard error. */
export function printMessage(text: string): void {
  console.error(toTerminalText(text));
}

export function printJson(value: unknown): void {
  console.log(JSON.stringify(value, null, 2));
}

/** Prints to standard error, so that standard output can hold nothing but JSON. */
export function printNotes(notes: readonly string[]): void {
  for (const note of notes) printMessage(`Note: ${note}`);
}

/** The first `textColumns` columns are aligned left, and the rest, which hold numbers, are aligned right. */
export function formatTable(rows: readonly (readonly string[])[], textColumns = 1): string {
  const widths = rows[0].map((_, column) => Math.max(...rows.map((row) => row[column].length)));
  const pad = (cell: string, column: number): string =>
    column < textColumns ? cell.padEnd(widths[column]) : cell.padStart(widths[column]);
  return rows.map((row) => `  ${row.map(pad).join("   ")}`.trimEnd()).join("\n");
}

export interface Progress {
  /** `fraction` runs from 0 to 1. It is cheap to call often. */
  show(fraction: number, detail?: string): void;
  /** Erases the line. */
  end(): void;
}

/** Shows a line such as "Running 40%" on standard error. */
export function createProgress(label: string): Progress {
  const { stderr } = process;
  let dueMs = performance.now() + PROGRESS_DELAY_MS;
  function end(): void {
    if (stderr.isTTY) stderr.write(ERASE_LINE);
  }
  function show(fraction: number, detail = ""): void {
    if (performance.now() < dueMs) return;
    dueMs = performance.now() + PROGRESS_INTERVAL_MS[stderr.isTTY ? "terminal" : "log"];
    end();
    stderr.write(`${label} ${Math.floor(100 * fraction)}% ${toPrintable(detail)}${stderr.isTTY ? "" : "\n"}`);
  }
  return { show, end };
}
