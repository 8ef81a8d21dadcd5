import Papa from "papaparse";
import type { Chart } from "./charts.ts";

/** A cell that a spreadsheet would run as a formula is written as text. */
export function toCsv(fields: string[], data: (string | number | boolean | null)[][]): string {
  return `${Papa.unparse({ fields, data }, { escapeFormulae: true, newline: "\n" })}\n`;
}

export function chartToCsv({ xLabel, x, series }: Chart): string {
  return toCsv(
    [xLabel, ...series.map(({ label }) => label)],
    x.map((at, row) => [at, ...series.map(({ values }) => values[row])]),
  );
}
