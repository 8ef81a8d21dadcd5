import { InvalidArgumentError } from "commander";
import type { Verdict } from "../../web/lab/comparison/index.ts";
import { parseNumber } from "../../web/util/text/index.ts";

export enum ExitCode {
  Success,
  Dependent,
  BadInput,
  Inconclusive,
}

export function getExitCode(verdict: Verdict): ExitCode {
  if (verdict === "inconclusive") return ExitCode.Inconclusive;
  return verdict === "identical" || verdict === "close" ? ExitCode.Success : ExitCode.Dependent;
}

export function toNumber(text: string): number {
  const value = parseNumber(text);
  if (Number.isNaN(value)) throw new InvalidArgumentError("It must be a number.");
  return value;
}

/** For an option that may be given several times. */
export function repeated<T>(parse: (text: string) => T): (text: string, earlier: T[] | undefined) => T[] {
  return (text, earlier = []) => [...earlier, parse(text)];
}

export function printJson(value: unknown): void {
  console.log(JSON.stringify(value, null, 2));
}

/** The first `textColumns` align left and the rest right. */
export function formatTable(rows: readonly (readonly string[])[], textColumns = 1): string {
  const widths = rows[0].map((_, column) => Math.max(...rows.map((row) => row[column].length)));
  const pad = (cell: string, column: number): string =>
    column < textColumns ? cell.padEnd(widths[column]) : cell.padStart(widths[column]);
  return rows.map((row) => `  ${row.map(pad).join("   ")}`.trimEnd()).join("\n");
}

/** Shows a fraction done on standard error, once a run has proved long. */
export function createProgress(label: string): { show(done: number, detail?: string): void; end(): void } {
  const { stderr } = process;
  let dueMs = performance.now() + 1000;
  const end = (): void => {
    if (stderr.isTTY) stderr.write("\r\x1b[K");
  };
  return {
    end,
    show(done, detail = "") {
      if (performance.now() < dueMs) return;
      dueMs = performance.now() + (stderr.isTTY ? 100 : 2000);
      end();
      stderr.write(`${label} ${Math.floor(100 * done)}% ${detail}${stderr.isTTY ? "" : "\n"}`);
    },
  };
}
