// Presenter mode has large type and no panel, for a projector.
import type { Page } from "../page/index.ts";

export function isPresenting(): boolean {
  return document.body.classList.contains("presenting");
}

export function setPresenting({ address }: Page, on: boolean): void {
  document.body.classList.toggle("presenting", on);
  address.setPresenting(on);
  // A focused button would take Space, and a field that has just been hidden would take letters.
  if (on && document.activeElement instanceof HTMLElement) document.activeElement.blur();
}
