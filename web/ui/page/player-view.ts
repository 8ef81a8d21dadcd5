import { h } from "../dom/index.ts";
import type { Player } from "../player/index.ts";
import { Pointer, Viewport } from "../viewport/index.ts";
import { Headline } from "./headline.ts";
import { transport } from "./transport.ts";

/** The picture with its headline and transport: all of an embed, and the middle of the full page. */
export class PlayerView {
  readonly element: HTMLElement;
  readonly viewport: Viewport;
  readonly headline: Headline;
  readonly pointer: Pointer;
  readonly transport: HTMLElement;

  readonly #player: Player;
  #watcher: IntersectionObserver | undefined;

  constructor(player: Player, embedded: boolean) {
    this.#player = player;
    this.viewport = new Viewport(player);
    this.headline = new Headline(player);
    this.pointer = new Pointer(player, this.viewport, embedded);
    this.transport = transport(player);
    this.transport.append(this.pointer.chooser);
    const front = h("div", { class: "front" }, this.headline.element, this.viewport.area, this.transport);
    this.element = h("div", { class: "player" }, ...this.viewport.canvases, front);
  }

  playWhileVisible(): void {
    this.#watcher = new IntersectionObserver((entries) =>
      this.#player.setActive(!!entries.at(-1)?.isIntersecting),
    );
    this.#watcher.observe(this.element);
  }

  dispose(): void {
    this.#watcher?.disconnect();
    this.viewport.dispose();
    this.element.remove();
  }
}
