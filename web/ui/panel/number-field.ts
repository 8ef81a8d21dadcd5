import type { Controller } from "lil-gui";

/** A number as people type it, with thousands grouped or a decimal comma. NaN for anything else. */
function readNumber(typed: string): number {
  const text = typed.trim();
  if (/^[1-9]\d{0,2}([,_\s]\d{3})+$/.test(text)) return Number(text.replace(/\D/g, ""));
  return text === "" ? NaN : Number(text.replace(",", "."));
}

/** lil-gui reads only as far as it can, so "2,000" and "2k" would both be 2. This reads the first and refuses the second. */
export function readWholeText(controller: Controller, complain: (typed: string) => void): void {
  const input = controller.domElement.querySelector("input") as HTMLInputElement;
  let before: unknown = controller.getValue();
  let unreadable = "";
  input.addEventListener("focus", () => {
    before = controller.getValue();
  });
  // On the way down, to come ahead of lil-gui.
  controller.domElement.addEventListener(
    "input",
    (event) => {
      const value = readNumber(input.value);
      unreadable = Number.isNaN(value) ? input.value.trim() : "";
      if (value === Number.parseFloat(input.value)) return;
      event.stopPropagation();
      if (!Number.isNaN(value)) controller.setValue(value);
    },
    { capture: true },
  );
  controller.domElement.addEventListener("blur", () => unreadable && controller.setValue(before), {
    capture: true,
  });
  input.addEventListener("blur", () => {
    if (unreadable) complain(unreadable);
    unreadable = "";
  });
}
