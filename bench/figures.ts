// The table that the benchmark scripts print: each measured figure, beside the project's target for it.
import { formatTable } from "../cli/io/terminal.ts";

export interface Figure {
  label: string;
  /** It is absent if the measurement was skipped. */
  value?: number;
  unit: "×" | "%" | "ms" | "s" | "fps" | "bytes" | "KB" | "MB";
  /** The target, for a figure where higher is better. */
  min?: number;
  /** The target, for a figure where lower is better. */
  max?: number;
}

function formatRow({ label, value, unit, min, max }: Figure): string[] {
  if (value === undefined) return [label, "skipped", "", ""];
  const suffix = unit === "×" || unit === "%" ? unit : ` ${unit}`;
  const measured = `${Number(value.toPrecision(3))}${suffix}`;
  if (min !== undefined) return [label, measured, `≥ ${min}${suffix}`, value >= min ? "met" : "MISSED"];
  if (max !== undefined) return [label, measured, `≤ ${max}${suffix}`, value <= max ? "met" : "MISSED"];
  return [label, measured, "", ""];
}

export function formatFigures(figures: readonly Figure[]): string {
  return formatTable([["Figure", "Measured", "Target", ""], ...figures.map(formatRow)]);
}
