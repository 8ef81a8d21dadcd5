import { LESSON_LIMITS } from "../../lessons/custom-lesson.ts";
import { h } from "../dom/index.ts";

export interface TextFieldOptions {
  label: string;
  /** A one-line explanation, shown as the tooltip. */
  hint: string;
  value: string;
  /** The height in lines. Without it, the field takes a single line of text. */
  rows?: number;
  onInput(value: string): void;
}

/** Creates a labelled field for the lesson builder, which takes no more text than a lesson can hold. */
export function createTextField({ label, hint, value, rows, onInput }: TextFieldOptions): HTMLElement {
  const input = rows
    ? h("textarea", { rows, maxlength: LESSON_LIMITS.textLength, title: hint })
    : h("input", { type: "text", maxlength: LESSON_LIMITS.lineLength, title: hint });
  input.value = value;
  input.addEventListener("input", () => onInput(input.value));
  return h("label", {}, label, input);
}
