import type { Controller, GUI } from "lil-gui";
import { parseNumber, quote } from "../../util/text/index.ts";
import { h, setText } from "../dom/index.ts";
import { takeFinishedText } from "./number-field.ts";

export interface Control<Value> {
  label: string;
  get(): Value;
  set?(value: Value): void;
  /** Least, most and step. */
  range?: readonly [number, number, number];
  choices?: readonly Value[] | Record<string, Value>;
  /** Without it the control is always shown. */
  applies?(): boolean;
  counts?: boolean;
  /** For a change too heavy to make all through a drag. */
  whenFinished?: boolean;
  hint?: string;
}

/** lil-gui controllers that show an experiment's values, and hide when they do not apply. */
export class Controls {
  readonly #refreshers: (() => void)[] = [];
  readonly #complain: (text: string) => void;
  #retired = false;

  constructor(complain: (text: string) => void) {
    this.#complain = complain;
  }

  add<Value extends string | number | boolean>(folder: GUI, control: Control<Value>): Controller {
    const { get, set, range, choices } = control;
    const state: { value: string | number | boolean } = { value: get() };
    const controller = choices
      ? folder.add(state, "value", choices)
      : folder.add(state, "value", ...(range ?? []));
    controller.name(control.label).disable(!set);
    controller.domElement.title = control.hint ?? "";
    controller.domElement.classList.toggle("readout", !set);
    controller[control.whenFinished ? "onFinishChange" : "onChange"](
      (value: Value) => this.#retired || set?.(value),
    );
    if (typeof state.value === "number" && !choices) {
      takeFinishedText(controller, (typed) => {
        const value = parseNumber(typed, control.counts);
        if (Number.isNaN(value)) this.#complain(`${control.label} must be a number, not ${quote(typed)}.`);
        else if (!this.#retired) set?.(value as Value);
      });
    }
    for (const input of controller.domElement.querySelectorAll("input, select"))
      input.ariaLabel = control.label;
    this.#refreshers.push(() => {
      const value = get();
      state.value = range && typeof value === "number" ? Number(value.toPrecision(value < 1 ? 3 : 6)) : value;
      controller.show(control.applies?.() ?? true).updateDisplay();
    });
    return controller;
  }

  button(folder: GUI, label: string, press: () => void, applies?: () => boolean): void {
    const controller = folder.add({ press }, "press").name(label);
    this.#refreshers.push(() => controller.show(applies?.() ?? true));
  }

  /** A row that shows a value, and opens a chooser of its own. */
  chooser(folder: GUI, { label, get }: Pick<Control<string>, "label" | "get">, choose: () => void): void {
    const { $name, $widget } = folder.add({ text: "" }, "text").name(label);
    const value = h("span", { id: `${$name.id}-value` });
    const names = { "aria-label": label, "aria-labelledby": `${$name.id} ${value.id}` };
    $widget.replaceChildren(
      h(
        "button",
        { type: "button", class: "chooser", onclick: choose, "aria-haspopup": "dialog", ...names },
        value,
      ),
    );
    this.#refreshers.push(() => setText(value, get()));
  }

  /** A line or two of text, hidden while empty. */
  note(folder: GUI, text: () => string): void {
    const controller = folder.add({ text: "" }, "text");
    const words = h("p", { class: "note" });
    controller.domElement.replaceChildren(words);
    this.#refreshers.push(() => {
      setText(words, text());
      controller.show(text() !== "");
    });
  }

  /** A destroyed controller still reports a drag under way, or the loss of its focus. From now on that is ignored. */
  retire(): void {
    this.#retired = true;
  }

  refresh(): void {
    for (const refresh of this.#refreshers) refresh();
  }
}

/** A closed folder for the controls that are seldom needed. */
export function moreIn(folder: GUI, title: string): GUI {
  const more = folder.addFolder(title).close();
  more.domElement.classList.add("more");
  return more;
}
