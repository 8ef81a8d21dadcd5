import { createButton, h } from "../dom/index.ts";
import type { Player } from "../player/index.ts";

/** A message stays long enough to be noticed, and then to be read at about 200 words a minute. */
const NOTICE_MS = 3000;
const READING_MS_PER_CHARACTER = 50;

/** Shows the player's messages. An error stays until it is dismissed, or until the next change succeeds. */
export function createToast(player: Player): HTMLElement {
  const contents = h("span");
  const toast = h("div", { class: "toast", role: "status", hidden: true }, contents);
  const hide = (): void => {
    toast.hidden = true;
    if (toast.popover) toast.togglePopover(false);
  };
  toast.append(createButton("×", hide, { "aria-label": "Dismiss" }));
  let hideTimer = 0;
  player.on("hideMessage", hide);
  player.on("message", ({ text, isError, action }) => {
    hide();
    toast.hidden = false;
    if (toast.popover) toast.showPopover();
    toast.classList.toggle("error", isError);
    contents.replaceChildren(text);
    if (action) contents.append(" ", createButton(action.label, action.run, { class: "action" }));
    clearTimeout(hideTimer);
    if (!isError) hideTimer = window.setTimeout(hide, NOTICE_MS + READING_MS_PER_CHARACTER * text.length);
  });
  return toast;
}
