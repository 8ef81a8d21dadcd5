import type { Controller } from "lil-gui";

/**
 * Takes a number field's text once it is finished, on Enter or on leaving it. lil-gui would act on
 * every key, so that "30" passed through 3, and would round or clamp what it read without a word.
 */
export function takeFinishedText(controller: Controller, take: (typed: string) => void): void {
  const input = controller.domElement.querySelector("input") as HTMLInputElement;
  let typed: string | undefined;
  // On the way down, to come ahead of lil-gui.
  const listen = (type: string, listener: (event: Event) => void): void =>
    controller.domElement.addEventListener(type, listener, { capture: true });
  listen("input", (event) => {
    typed = input.value;
    event.stopPropagation();
  });
  listen("keydown", (event) => {
    const { key } = event as KeyboardEvent;
    if (key === "Escape" || key === "ArrowUp" || key === "ArrowDown") typed = undefined;
    if (key === "Escape") input.blur();
  });
  input.addEventListener("blur", () => {
    const text = typed?.trim();
    typed = undefined;
    if (text) take(text);
  });
}
