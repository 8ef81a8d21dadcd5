import { button, h } from "../dom/index.ts";
import type { Player } from "../player/index.ts";

/** A line that says what just happened. An error stays until it is dismissed, or the next change is accepted. */
export function toast(player: Player): HTMLElement {
  const text = h("span");
  const element = h("div", { class: "toast", role: "status", hidden: true }, text);
  const hide = (): void => {
    element.hidden = true;
  };
  element.append(h("button", { type: "button", "aria-label": "Dismiss", onclick: hide }, "×"));
  let timer = 0;
  player.on("unsay", hide);
  player.on("message", (message) => {
    element.hidden = false;
    element.classList.toggle("error", message.error);
    const { offer } = message;
    text.replaceChildren(
      message.text,
      ...(offer ? [" ", button(offer.label, offer.run, { class: "offer" })] : []),
    );
    clearTimeout(timer);
    if (!message.error) timer = window.setTimeout(hide, 3000 + 50 * message.text.length);
  });
  return element;
}
