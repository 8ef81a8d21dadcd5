import Papa from "papaparse";
import type { Chart } from "./charts.ts";

/** A cell that a spreadsheet would run as a formula is escaped, so that it stays text. */
export function toCsv(fields: string[], data: (string | number | boolean | null)[][]): string {
  return `${Papa.unparse({ fields, data }, { escapeFormulae: true, newline: "\n" })}\n`;
}

export function chartToCsv({ xLabel, x, series }: Chart): string {
  const header = [xLabel, ...series.map(({ label }) => label)];
  const rows = x.map((xValue, row) => [xValue, ...series.map(({ values }) => values[row])]);
  return toCsv(header, rows);
}
