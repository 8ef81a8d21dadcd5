/**
 * A button may be replaced as soon as it is clicked, as a fix is by its undo. The second click of a double click would then
 * press something that the user has not seen, so it is ignored.
 */
export function ignoreStrayDoubleClicks(root: HTMLElement): void {
  let first: { button: Element | null; label: string | null | undefined } | undefined;
  function onClick(event: MouseEvent): void {
    const button = event.target instanceof Element ? event.target.closest("button") : null;
    if (event.detail === 1) first = { button, label: button?.textContent };
    const isStray =
      event.detail === 2 && button && (button !== first?.button || button.textContent !== first.label);
    if (!isStray) return;
    event.preventDefault();
    event.stopPropagation();
  }
  root.addEventListener("click", onClick, { capture: true });
}
