import type { Experiment } from "../../lab/experiment/index.ts";
import type { Part, Side } from "../../lessons/lesson.ts";
import { h } from "../dom/index.ts";

/** One screen of a lesson, ours or a teacher's. */
export interface Screen extends Pick<Side, "caption">, Pick<Part, "charts" | "needsCharts"> {
  /** Its lesson's entry in the chooser. */
  readonly lesson: string;
  /** What names it in the address. */
  readonly place: Record<string, string>;
  readonly phase: "predict" | "bug" | "fix";
  readonly heading: string;
  /** The label of the button that leads on. */
  readonly onward: string;
  /** The screens of one part share this object. */
  readonly question?: { readonly text: string; readonly answers: readonly string[]; readonly right?: number };
  experiment(): Experiment;
  /** What it says, once the question is past. */
  contents(): Promise<(HTMLElement | false)[]>;
}

/** Keeps each number on one line with its unit. */
export function prose(text: string): HTMLElement {
  return h("p", { class: "prose" }, text.replace(/(\d) (?=(m|s|ms|fps|Hz)\b)/g, "$1\u00a0"));
}

export function listing(label: string, code: string, file = "", className = ""): HTMLElement {
  return h(
    "figure",
    { class: `listing ${className}` },
    h("figcaption", {}, h("strong", {}, label), file),
    h("pre", {}, ...code.split("\n").map((line) => h("span", {}, `${line}\n`))),
  );
}
