// Sends key presses to shortcuts, unless the focused control has its own use for the key.
import { isPresenting } from "./presenter-mode.ts";

export interface Shortcut {
  /** Values of `KeyboardEvent.key`, in lower case. */
  keys: readonly string[];
  description: string;
  /** While this gives false, the key is left to the browser. */
  isActive?(): boolean;
  run(event: KeyboardEvent): void;
}

/** Keys that can continue a number, as in "50k" or "1 M", or move the caret in it. */
const NUMBER_FIELD_KEYS = /^([km ]|arrow.+)$/;

/** @param ownsArrows The focus got there by the keyboard. A menu or a slider that was only clicked leaves the arrows to the page. */
function isKeyUsedBy(focused: Element, key: string, isBeingEdited: boolean, ownsArrows: boolean): boolean {
  if (focused.closest("dialog[open], textarea, .lil-string, .builder input")) return true;
  const isNumberField =
    focused instanceof HTMLInputElement && !focused.matches("[type=checkbox], [type=range]");
  if (isNumberField) return !key.startsWith("page") && (isBeingEdited || NUMBER_FIELD_KEYS.test(key));
  if (key.startsWith("arrow"))
    return ownsArrows && focused.matches("select, input[type=range]:not(.timeline *), [role=region]");
  return key === " " && focused.matches("button, input[type=checkbox], summary");
}

export function listenForShortcuts(shortcuts: readonly Shortcut[]): void {
  let editedField: EventTarget | null = null;
  let usedPointerLast = false;
  function trackEditing({ type, target }: Event): void {
    editedField = type === "input" ? target : null;
  }
  function onKeyDown(event: KeyboardEvent): void {
    const { target } = event;
    // Autofill sends key events that have no key.
    const key = event.key?.toLowerCase();
    if (key === "tab") usedPointerLast = false;
    const shortcut = shortcuts.find(({ keys, isActive }) => keys.includes(key) && isActive?.() !== false);
    if (!shortcut || event.ctrlKey || event.metaKey || event.altKey) return;
    if (
      target instanceof Element &&
      isKeyUsedBy(target, key, target === editedField, !usedPointerLast && !isPresenting())
    )
      return;
    event.preventDefault();
    shortcut.run(event);
  }
  // These listen in the capture phase, because lil-gui stops events from bubbling.
  window.addEventListener("input", trackEditing, { capture: true });
  window.addEventListener("focusout", trackEditing, { capture: true });
  window.addEventListener(
    "pointerdown",
    () => {
      usedPointerLast = true;
    },
    { capture: true },
  );
  window.addEventListener("keydown", onKeyDown, { capture: true });
  // A button that was clicked would keep the focus, and Space would press it again instead of pausing.
  window.addEventListener("click", ({ detail: clickCount, target }) => {
    if (clickCount > 0 && target instanceof Element) target.closest("button")?.blur();
  });
}
