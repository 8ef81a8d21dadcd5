import type { Controller, GUI } from "lil-gui";
import { getMessage, labelError, parseNumber, quote } from "../../util/text/index.ts";
import { h, setText } from "../dom/index.ts";
import { onNumberTyped } from "./number-field.ts";

interface Row {
  label: string;
  /** One line that explains it to a beginner. */
  hint: string;
  /** Without this, the row is always shown. */
  isVisible?(): boolean;
}

export interface Control<Value> extends Row {
  get(): Value;
  /** Without this, the control is read-only. If it throws a `SettingError`, that is shown under the control's label. */
  set?(value: Value): void;
  range?: readonly [min: number, max: number, step: number];
  choices?: readonly Value[] | Record<string, Value>;
  /** It is a count, so "2m" can only mean two million. */
  isCount?: boolean;
  /** The change is too slow to make all through a drag, so it is made on release. */
  setsOnRelease?: boolean;
}

/** A slider shows this many significant digits, so that a computed default fits in its field. */
function roundForSlider(value: number): number {
  return Number(value.toPrecision(value < 1 ? 3 : 6));
}

/** Creates lil-gui controllers that read their values from getters, so that `refresh` updates them all. */
export class Controls {
  readonly #refreshers: (() => void)[] = [];
  readonly #showError: (text: string) => void;
  #isDisposed = false;

  constructor(showError: (text: string) => void) {
    this.#showError = showError;
  }

  add<Value extends string | number | boolean>(folder: GUI, control: Control<Value>): Controller {
    const { label, get, set, range, choices } = control;
    const state: { value: string | number | boolean } = { value: get() };
    const controller = choices
      ? folder.add(state, "value", choices)
      : folder.add(state, "value", ...(range ?? []));
    this.#setUpRow(controller, control);
    controller.disable(!set);
    controller.domElement.classList.toggle("readout", !set);
    const commit = (value: Value): void => this.#commit(control, value);
    if (control.setsOnRelease) controller.onFinishChange(commit);
    else controller.onChange(commit);
    if (typeof state.value === "number" && !choices) {
      onNumberTyped(controller, (text) => {
        const value = parseNumber(text, control.isCount);
        if (Number.isNaN(value)) this.#showError(`${label} must be a number, not ${quote(text)}.`);
        else commit(value as Value);
      });
    }
    for (const input of controller.domElement.querySelectorAll("input, select")) input.ariaLabel = label;
    this.#refreshers.push(() => {
      const value = get();
      state.value = range && typeof value === "number" ? roundForSlider(value) : value;
      controller.updateDisplay();
    });
    return controller;
  }

  addButton(folder: GUI, row: Row, onPress: () => void): void {
    this.#setUpRow(folder.add({ onPress }, "onPress"), row);
  }

  /** Adds a row that shows a value, and opens a dialog for choosing another. */
  addDialogButton(folder: GUI, control: Row & { get(): string }, openDialog: () => void): void {
    const controller = folder.add({ text: "" }, "text");
    const nameId = controller.$name.id;
    const value = h("span", { id: `${nameId}-value` });
    const attributes = {
      type: "button",
      class: "chooser",
      onclick: openDialog,
      "aria-haspopup": "dialog",
      "aria-label": control.label,
      "aria-labelledby": `${nameId} ${value.id}`,
    };
    controller.$widget.replaceChildren(h("button", attributes, value));
    this.#setUpRow(controller, control);
    this.#refreshers.push(() => setText(value, control.get()));
  }

  /** Adds a line or two of text, which is hidden while it is empty. */
  addNote(folder: GUI, getText: () => string): void {
    const controller = folder.add({ text: "" }, "text");
    const note = h("p", { class: "note" });
    controller.domElement.replaceChildren(note);
    this.#refreshers.push(() => {
      const text = getText();
      setText(note, text);
      controller.show(text !== "");
    });
  }

  /** A destroyed controller still reports the rest of a drag, or its loss of focus. After this, those are ignored. */
  dispose(): void {
    this.#isDisposed = true;
  }

  refresh(): void {
    for (const refresh of this.#refreshers) refresh();
  }

  #setUpRow(controller: Controller, { label, hint, isVisible }: Row): void {
    controller.name(label);
    controller.domElement.title = hint;
    for (const input of controller.domElement.querySelectorAll("input, select, button"))
      input.ariaDescription = hint;
    if (isVisible) this.#refreshers.push(() => controller.show(isVisible()));
  }

  #commit<Value>(control: Control<Value>, value: Value): void {
    if (this.#isDisposed) return;
    try {
      control.set?.(value);
    } catch (error) {
      this.#showError(`${getMessage(labelError(error, () => control.label))} Nothing was changed.`);
      this.refresh();
    }
  }
}

/** Adds a closed folder, for controls that are seldom needed. */
export function addAdvancedFolder(parent: GUI, title: string): GUI {
  const folder = parent.addFolder(title).close();
  folder.domElement.classList.add("more");
  return folder;
}
