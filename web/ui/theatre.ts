import { h, setText } from "./dom.ts";
import { Headline } from "./headline.ts";
import type { Player } from "./player.ts";
import { Pointer } from "./pointer.ts";
import { Stage } from "./stage.ts";
import { transport } from "./transport.ts";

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
    setText(text, message.text);
    clearTimeout(timer);
    if (!message.error) timer = window.setTimeout(hide, 3000 + 50 * message.text.length);
  });
  return element;
}

/** The picture with its headline and transport: all of an embed, and the middle of the full page. */
export class Theatre {
  readonly element: HTMLElement;
  readonly stage: Stage;
  readonly headline: Headline;
  readonly pointer: Pointer;
  readonly transport: HTMLElement;

  readonly #player: Player;
  #watcher: IntersectionObserver | undefined;

  constructor(player: Player, embedded: boolean) {
    this.#player = player;
    this.stage = new Stage(player);
    this.headline = new Headline(player);
    this.pointer = new Pointer(player, this.stage, embedded);
    this.transport = transport(player);
    this.transport.append(this.pointer.chooser);
    const front = h("div", { class: "front" }, this.headline.element, this.stage.area, this.transport);
    this.element = h("div", { class: "theatre" }, ...this.stage.canvases, front);
  }

  playWhileSeen(): void {
    this.#watcher = new IntersectionObserver((entries) =>
      this.#player.setActive(!!entries.at(-1)?.isIntersecting),
    );
    this.#watcher.observe(this.element);
  }

  dispose(): void {
    this.#watcher?.disconnect();
    this.stage.dispose();
    this.element.remove();
  }
}
