import type { Controller } from "lil-gui";

/**
 * Calls `listener` with a number field's text when the user presses Enter or leaves the field. Left alone,
 * lil-gui would act on every key, so that typing "30" first set 3, and would silently round or clamp the value.
 */
export function onNumberTyped(controller: Controller, listener: (text: string) => void): void {
  const row = controller.domElement;
  const input = row.querySelector("input") as HTMLInputElement;
  let typedText: string | undefined;
  const onInput = (event: Event): void => {
    typedText = input.value;
    event.stopPropagation();
  };
  const onKeyDown = ({ key }: KeyboardEvent): void => {
    if (key === "Escape" || key === "ArrowUp" || key === "ArrowDown") typedText = undefined;
    if (key === "Escape") input.blur();
  };
  // These listen in the capture phase, so that they run before lil-gui's own listeners.
  row.addEventListener("input", onInput, { capture: true });
  row.addEventListener("keydown", onKeyDown, { capture: true });
  input.addEventListener("blur", () => {
    const text = typedText?.trim();
    typedText = undefined;
    if (text) listener(text);
  });
}
