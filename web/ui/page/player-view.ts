import { createButton, h, ignoreStrayDoubleClicks } from "../dom/index.ts";
import type { Player } from "../player/index.ts";
import { Pointer, Viewport } from "../viewport/index.ts";
import { Headline } from "./headline.ts";
import { createTransport } from "./transport.ts";

/** The picture, with the headline above it and the playback controls below. An embed shows only this. */
export class PlayerView {
  readonly element: HTMLElement;
  readonly viewport: Viewport;
  readonly headline: Headline;
  readonly pointer: Pointer;
  readonly transport: HTMLElement;
  readonly #detailsButton = createButton("Details", () => this.toggleDetails(), {
    "aria-pressed": "false",
    title: "Show or hide each lane's judder, backend, state hash and time ledger.",
  });
  readonly #player: Player;
  #visibilityObserver: IntersectionObserver | undefined;

  constructor(player: Player, isEmbedded: boolean) {
    this.#player = player;
    this.viewport = new Viewport(player);
    this.headline = new Headline(player);
    this.pointer = new Pointer(player, this.viewport, isEmbedded);
    this.transport = createTransport(player);
    this.transport.append(this.pointer.toolMenu, this.#detailsButton);
    const front = h("div", { class: "front" }, this.headline.element, this.viewport.area, this.transport);
    this.element = h("div", { class: "player" }, ...this.viewport.canvases, front);
    ignoreStrayDoubleClicks(this.element);
  }

  /** Shows or hides the figures under each lane's name that a beginner does not need. */
  toggleDetails(showsDetails = !this.viewport.showsDetails): void {
    this.#detailsButton.ariaPressed = String(showsDetails);
    this.viewport.showsDetails = showsDetails;
  }

  playWhileVisible(): void {
    this.#visibilityObserver = new IntersectionObserver((entries) =>
      this.#player.setActive(!!entries.at(-1)?.isIntersecting),
    );
    this.#visibilityObserver.observe(this.element);
  }

  dispose(): void {
    this.#visibilityObserver?.disconnect();
    this.viewport.dispose();
    this.element.remove();
  }
}
