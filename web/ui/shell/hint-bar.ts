import { h, setText } from "../dom/index.ts";

const PROMPT = "Point at any control or figure, or tab to it, to see what it means.";

/** Shows the `title` of whatever is hovered, touched or focused. A browser's own tooltip needs a mouse, and is slow. */
export function createHintBar(): HTMLElement {
  // Screen readers already announce each control's own description.
  const bar = h("p", { class: "hint-bar idle", "aria-hidden": "true" }, PROMPT);
  const showHint = ({ target }: Event): void => {
    const hint = target instanceof Element ? target.closest<HTMLElement>("[title]")?.title : undefined;
    setText(bar, hint || PROMPT);
    bar.classList.toggle("idle", !hint);
  };
  document.addEventListener("pointerover", showHint);
  document.addEventListener("focusin", showHint);
  return bar;
}
