import "prism-code-editor/layout.css";
import "prism-code-editor/prism/languages/javascript";
import "prism-code-editor/languages/clike";
import "../styles/editor.css";
import { createEditor, type PrismEditor } from "prism-code-editor";
import { defaultKeymap, editHistory, editorCommands } from "prism-code-editor/commands";
import type { Remark } from "../../sim/compiler/index.ts";
import { button, h } from "../dom/index.ts";
import { draftPicker } from "./draft-picker.ts";
import { type Draft, Drafts } from "./drafts.ts";

export interface EditorOptions {
  /** Names its drafts in storage. */
  readonly kind: string;
  readonly label: string;
  readonly examples: Record<string, string>;
  /** The user changed the text: by typing, or by choosing an example or a draft, whose note comes with it. */
  changed(how: "typed" | "chosen", note: string): void;
  /** What to store beside the text. */
  note(): string;
}

/** A draft's first comment or, with none, its last line of any substance. */
function nameOf(text: string): string {
  return (/\/\/ *(.+)/.exec(text)?.[1] ?? text.split("\n").findLast((line) => /\w/.test(line)) ?? "").trim();
}

/** JavaScript with highlighting, line numbers, undo and a mark in place; and its examples and drafts. */
export class Editor {
  readonly tools: HTMLElement;
  readonly element = h("div", { class: "editor" });
  readonly drafts: Drafts;
  readonly #options: EditorOptions;
  readonly #prism: PrismEditor;
  readonly #back: HTMLButtonElement;
  readonly #unkept = h(
    "p",
    { class: "remark error", hidden: true },
    "This browser will not store the text, so copy it before you leave.",
  );
  #text = "";
  #marked: HTMLElement | undefined;

  constructor(options: EditorOptions) {
    this.#options = options;
    this.drafts = new Drafts(options.kind);
    const examples = h(
      "select",
      { "aria-label": "Examples" },
      h("option", { value: "" }, "Examples…"),
      ...Object.keys(options.examples).map((name) => h("option", {}, name)),
    );
    examples.addEventListener("change", () => {
      this.show(options.examples[examples.value]);
      examples.value = "";
      options.changed("chosen", "");
    });
    this.#back = button("Back to my code", () => this.drafts.latest && this.#open(this.drafts.latest));
    const picker = draftPicker(
      this.drafts,
      nameOf,
      (draft) => this.#open(draft),
      () => this.#offerBack(),
    );
    this.tools = h("div", { class: "row" }, examples, picker, this.#back, this.#unkept);

    const onUpdate = (text: string): void => {
      if (text === this.#text) return;
      this.#text = text;
      this.keep();
      options.changed("typed", options.note());
    };
    this.#prism = createEditor(
      this.element,
      { language: "javascript", value: "", wordWrap: true, onUpdate },
      editorCommands(defaultKeymap),
      editHistory(),
    );
    const { textarea } = this.#prism;
    textarea.ariaLabel = options.label;
    textarea.ariaDescription = "Tab indents. After Escape, it leaves the editor.";
    let leaving = false;
    const letTabOut = (event: KeyboardEvent): void => {
      if (leaving && event.key === "Tab") event.stopPropagation();
      if (event.key !== "Shift") leaving = event.key === "Escape";
    };
    this.element.addEventListener("keydown", letTabOut, { capture: true });
  }

  get text(): string {
    return this.#text;
  }

  /** Shows a text that the user did not just type. */
  show(text: string): void {
    this.#text = text.replace(/\r\n?/g, "\n");
    if (this.#text !== this.drafts.latest?.text) this.drafts.leave();
    this.mark(undefined);
    this.#prism.setOptions({ value: this.#text });
    this.#offerBack();
  }

  keep(): void {
    this.#unkept.hidden = this.drafts.keep(this.#text, this.#options.note());
    this.#offerBack();
  }

  mark(remark: Remark | undefined, kind: "error" | "warning" = "error"): void {
    this.#marked?.remove();
    const line = remark && this.#prism.lines[remark.line];
    if (!line) return;
    // The line's text again, unseen, so that the mark wraps as it does.
    const text = this.#text.split("\n")[remark.line - 1];
    const [from, to] = [remark.column - 1, remark.column - 1 + remark.length];
    this.#marked = h(
      "span",
      { class: `marked ${kind}`, "aria-hidden": "true" },
      text.slice(0, from),
      h("u", {}, text.slice(from, to) || " "),
      text.slice(to),
    );
    line.append(this.#marked);
  }

  goTo({ line, column }: Remark): void {
    const offset = this.#text.split("\n", line - 1).reduce((sum, { length }) => sum + length + 1, column - 1);
    this.#prism.textarea.focus();
    this.#prism.textarea.setSelectionRange(offset, offset);
    this.#prism.lines[line]?.scrollIntoView({ block: "nearest" });
  }

  #open(draft: Draft): void {
    this.drafts.resume(draft);
    this.show(draft.text);
    this.#options.changed("chosen", draft.note);
  }

  #offerBack(): void {
    this.#back.hidden = (this.drafts.latest?.text ?? this.#text) === this.#text;
  }
}
