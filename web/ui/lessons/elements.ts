// The building blocks of a lesson's text.
import { h } from "../dom/index.ts";

/** Matches the space between a number and its unit, where a line should not break. */
const SPACE_BEFORE_UNIT = /(?<=\d) (?=(m|s|ms|fps|Hz)\b)/g;

/** Splits text into paragraphs at its blank lines. */
export function createParagraphs(text: string): HTMLElement[] {
  return text
    .replace(SPACE_BEFORE_UNIT, "\u00a0")
    .split(/\n\s*\n/)
    .map((paragraph) => h("p", { class: "prose" }, paragraph));
}

export interface ListingOptions {
  label?: string;
  /** The path of the file that the code comes from. */
  file?: string;
  /** Colours the label. */
  tone?: "right" | "wrong";
}

export function createCodeListing(code: string, { label, file, tone }: ListingOptions = {}): HTMLElement {
  return h(
    "figure",
    { class: tone ? `listing ${tone}` : "listing" },
    h("figcaption", {}, h("strong", {}, label), file),
    h("pre", {}, ...code.split("\n").map((line) => h("span", {}, `${line}\n`))),
  );
}

/** Creates a section that stays collapsed until the student opens it. `hint` is its tooltip. */
export function createCollapsible(summary: string, hint: string, ...contents: HTMLElement[]): HTMLElement {
  return h("details", { class: "collapsible" }, h("summary", { title: hint }, summary), ...contents);
}
