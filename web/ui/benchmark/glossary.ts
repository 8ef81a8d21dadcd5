import type { GlossaryEntry } from "../../benchmark/index.ts";
import { createTable, h } from "../dom/index.ts";
import "./glossary.css";

export function createGlossary(entries: readonly GlossaryEntry[]): HTMLElement {
  const items = entries.flatMap(([term, explanation]) => [h("dt", {}, term), h("dd", {}, explanation)]);
  return h("dl", { class: "benchmark-glossary" }, ...items);
}

/** A table in which each column's heading has its explanation as a tooltip. */
export function createExplainedTable(
  columns: readonly GlossaryEntry[],
  rows: readonly (readonly string[])[],
  label: string,
): HTMLElement {
  const element = createTable([columns.map(([heading]) => heading), ...rows], label);
  element.querySelectorAll("th").forEach((heading, column) => {
    const [, explanation] = columns[column];
    heading.title = explanation;
  });
  return element;
}
