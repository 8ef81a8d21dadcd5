import "prism-code-editor/layout.css";
import "prism-code-editor/prism/languages/javascript";
import "prism-code-editor/languages/clike";
import "../styles/editor.css";
import { createEditor, type PrismEditor } from "prism-code-editor";
import { defaultKeymap, editHistory, editorCommands } from "prism-code-editor/commands";
import { insertText } from "prism-code-editor/utils";
import type { Diagnostic } from "../../sim/compiler/index.ts";
import { createButton, h } from "../dom/index.ts";
import { createDraftsButton } from "./draft-picker.ts";
import { type Draft, DraftStore } from "./drafts.ts";

/** One keystroke changes a line's length by no more than this, even if it deletes a word. */
const MAX_TYPED_CHARACTERS = 20;

/** The user either typed in the editor, or replaced all of its text by opening an example or a draft. */
export type ChangeKind = "typed" | "opened";

export interface EditorOptions {
  /** Part of the storage key of this editor's drafts. Changing it would hide the drafts that users have. */
  readonly storageName: string;
  /** The editor's name for screen readers. */
  readonly label: string;
  /** The code of each example, by its name in the Examples menu. */
  readonly examples: Record<string, string>;
  /** The code that New starts from. */
  readonly blank: string;
  /** Says when the code runs, if that is not as the user types. */
  readonly hint?: string;
  /** Returns the extra state to save with a draft. */
  getDraftNote(): string;
  /** Called when the user changes the text. `draftNote` is the extra state that belongs with the new text. */
  onChange(kind: ChangeKind, draftNote: string): void;
}

/** Names a draft by its first comment or, if it has none, by its last line that is more than punctuation. */
function getDraftName(code: string): string {
  const firstComment = /\/\/ *(.+)/.exec(code)?.[1];
  const lastLine = code.split("\n").findLast((line) => /\w/.test(line));
  return (firstComment ?? lastLine ?? "").trim();
}

/** Whether one change drops over half of the lines, as when other code is pasted over them. That is a new piece of work. */
function replacesMost(before: string, after: string): boolean {
  const lines = before.split("\n").filter((line) => /\w/.test(line));
  const kept = new Set(after.split("\n").map((line) => line.trim()));
  const droppedCount = lines.filter((line) => !kept.has(line.trim())).length;
  // Typing changes one line at a time, and may be in the only line.
  return (
    droppedCount > lines.length / 2 &&
    (droppedCount > 1 || Math.abs(before.length - after.length) > MAX_TYPED_CHARACTERS)
  );
}

/** Tab normally indents, which would trap a keyboard user. Straight after Escape, it moves the focus instead. */
function allowEscapeThenTab(editorElement: HTMLElement): void {
  let wasEscapePressed = false;
  function onKeyDown(event: KeyboardEvent): void {
    if (wasEscapePressed && event.key === "Tab") event.stopPropagation();
    // Shift is ignored, so that Shift+Tab also works.
    if (event.key !== "Shift") wasEscapePressed = event.key === "Escape";
  }
  editorElement.addEventListener("keydown", onKeyDown, { capture: true });
}

/** A JavaScript editor that underlines errors, offers examples, and saves drafts as the user types. */
export class Editor {
  readonly toolbar: HTMLElement;
  readonly element = h("div", { class: "editor" });
  readonly drafts: DraftStore;
  readonly #options: EditorOptions;
  readonly #prism: PrismEditor;
  readonly #backButton = createButton("Back to my code", () => this.#openLatestDraft(), {
    title: "Return to the code that you last edited.",
  });
  readonly storageWarning = h(
    "p",
    { class: "diagnostic error", hidden: true },
    "This browser will not store drafts, so copy your code before you leave.",
  );
  #text = "";
  #underline: HTMLElement | undefined;

  constructor(options: EditorOptions) {
    this.#options = options;
    this.drafts = new DraftStore(options.storageName);
    const draftsButton = createDraftsButton(this.drafts, {
      getName: getDraftName,
      onOpen: (draft) => this.#openDraft(draft),
      onDelete: () => this.#updateBackButton(),
    });
    this.toolbar = h(
      "div",
      { class: "row" },
      createButton("New", () => this.#openText(options.blank), {
        title: "Start afresh. Your own code stays under Drafts.",
      }),
      this.#createExamplesMenu(),
      draftsButton,
      this.#backButton,
      this.storageWarning,
    );

    this.#prism = createEditor(
      this.element,
      { language: "javascript", value: "", wordWrap: true, onUpdate: (text) => this.#handleUpdate(text) },
      editorCommands(defaultKeymap),
      editHistory(),
    );
    this.#prism.textarea.ariaLabel = options.label;
    this.#prism.textarea.title = `${options.hint ?? "Your code runs as you type."} Tab indents. To leave the editor, press Escape and then Tab.`;
    allowEscapeThenTab(this.element);
  }

  get text(): string {
    return this.#text;
  }

  /** Replaces the text, without saving a draft or calling `onChange`. */
  setText(text: string): void {
    this.#text = text.replace(/\r\n?/g, "\n");
    if (this.#text !== this.drafts.latest?.text) this.drafts.startNewDraft();
    this.clearUnderline();
    this.#prism.setOptions({ value: this.#text });
    this.#updateBackButton();
  }

  /** Replaces the text as typing would, so that Ctrl+Z undoes it. The old text stays as a draft of its own. */
  edit(text: string): void {
    this.drafts.startNewDraft();
    const firstChange = text.split("").findIndex((character, i) => character !== this.#text[i]);
    insertText(this.#prism, text, 0, this.#text.length, Math.max(firstChange, 0));
  }

  saveDraft(): void {
    const wasSaved = this.drafts.save(this.#text, this.#options.getDraftNote());
    this.storageWarning.hidden = wasSaved;
    this.#updateBackButton();
  }

  clearUnderline(): void {
    this.#underline?.remove();
  }

  /** Underlines the code that a diagnostic is about, in place of any earlier underline. */
  underline({ line, column, length }: Diagnostic, severity: "error" | "warning"): void {
    this.clearUnderline();
    // Prism numbers its lines from 1, as diagnostics do.
    const lineElement = this.#prism.lines[line];
    if (!lineElement) return;
    // The underline is on an invisible copy of the whole line, so that it wraps exactly as the line does.
    const lineText = this.#text.split("\n")[line - 1];
    const start = column - 1;
    const end = start + length;
    this.#underline = h(
      "span",
      { class: `marked ${severity}`, "aria-hidden": "true" },
      lineText.slice(0, start),
      h("u", {}, lineText.slice(start, end) || " "),
      lineText.slice(end),
    );
    lineElement.append(this.#underline);
  }

  moveCursorTo({ line, column }: Diagnostic): void {
    const linesAbove = this.#text.split("\n", line - 1);
    const lineStart = linesAbove.reduce((total, text) => total + text.length + "\n".length, 0);
    const offset = lineStart + column - 1;
    this.#prism.textarea.focus();
    this.#prism.textarea.setSelectionRange(offset, offset);
    this.scrollToLine(line);
  }

  /** Lines count from 1. */
  scrollToLine(line: number): void {
    this.#prism.lines[line]?.scrollIntoView({ block: "center" });
  }

  #createExamplesMenu(): HTMLElement {
    const { examples } = this.#options;
    const menu = h(
      "select",
      { "aria-label": "Examples", title: "Load an example. Your own code stays under Drafts." },
      h("option", { value: "" }, "Examples…"),
      ...Object.keys(examples).map((name) => h("option", {}, name)),
    );
    menu.addEventListener("change", () => {
      this.#openText(examples[menu.value]);
      menu.value = "";
    });
    return menu;
  }

  #openText(text: string): void {
    this.setText(text);
    this.drafts.startNewDraft();
    this.#options.onChange("opened", "");
  }

  #handleUpdate(text: string): void {
    // Prism also reports the changes that `setText` makes.
    if (text === this.#text) return;
    if (replacesMost(this.#text, text)) this.drafts.startNewDraft();
    this.#text = text;
    this.saveDraft();
    this.#options.onChange("typed", this.#options.getDraftNote());
  }

  #openLatestDraft(): void {
    if (this.drafts.latest) this.#openDraft(this.drafts.latest);
  }

  #openDraft(draft: Draft): void {
    this.drafts.resume(draft);
    this.setText(draft.text);
    this.#options.onChange("opened", draft.note);
  }

  #updateBackButton(): void {
    const { latest } = this.drafts;
    this.#backButton.hidden = !latest || latest.text === this.#text;
  }
}
