// The building blocks of a lesson's text.
import { h } from "../dom/index.ts";

/** Matches the space between a number and its unit, where a line should not break. */
const SPACE_BEFORE_UNIT = /(?<=\d) (?=(m|s|ms|fps|Hz)\b)/g;

/** As in Markdown, a block of code lies between two lines of three backticks. One that is not closed runs to the end. */
const CODE_BLOCK = /^[ \t]*```[\w ]*\r?\n([\s\S]*?)(?:\r?\n[ \t]*```[ \t]*$|(?![\s\S]))/m;
const INLINE_CODE = /`([^`\n]+)`/;

/** Text between backticks becomes code. */
export function formatInline(text: string): (HTMLElement | string)[] {
  return text
    .split(INLINE_CODE)
    .map((part, i) => (i % 2 ? h("code", {}, part) : part.replace(SPACE_BEFORE_UNIT, "\u00a0")));
}

/** Splits text into blocks of code and, at its blank lines, into paragraphs. */
export function createParagraphs(text: string): HTMLElement[] {
  return text.split(CODE_BLOCK).flatMap((part, i) => {
    if (i % 2) return [createCodeListing(part)];
    return part
      .split(/\n\s*\n/)
      .map((paragraph) => paragraph.trim())
      .filter(Boolean)
      .map((paragraph) => h("p", { class: "prose" }, ...formatInline(paragraph)));
  });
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
