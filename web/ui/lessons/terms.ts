import { findTerms, type GlossaryEntry } from "../../lessons/glossary.ts";
import { h } from "../dom/index.ts";
import type { Screen } from "./screen.ts";

/** Defines each term above the first screen of a lesson on which the student meets it, wherever they came in. */
export class TermDefiner {
  #lessonId = "";
  readonly #definedOn = new Map<GlossaryEntry, Screen>();

  define(screen: Screen, text: string): HTMLElement[] {
    if (screen.lessonId !== this.#lessonId) this.#definedOn.clear();
    this.#lessonId = screen.lessonId;
    const entries = findTerms(text).filter((entry) => (this.#definedOn.get(entry) ?? screen) === screen);
    for (const entry of entries) this.#definedOn.set(entry, screen);
    const rows = entries.flatMap(({ term, definition }) => [h("dt", {}, term), h("dd", {}, definition)]);
    return rows.length > 0 ? [h("dl", { class: "terms", "aria-label": "Terms" }, ...rows)] : [];
  }
}
