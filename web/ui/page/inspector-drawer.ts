import { getMessage } from "../../util/text/index.ts";
import { createButton, h } from "../dom/index.ts";
import type { Inspector } from "../inspector/index.ts";
import type { InspectorTab } from "../inspector/view.ts";
import type { Player } from "../player/index.ts";
import type { PlayerView } from "./player-view.ts";

/** The drawer under the picture that shows the running code, one body, or the integrators' error. */
export class InspectorDrawer {
  readonly element = h("div", {
    class: "inspector",
    role: "region",
    "aria-label": "Inspector",
    hidden: true,
  });
  readonly toggle = createButton(
    "Inspect",
    () => void this.show(this.element.hidden ? this.#lastTab : undefined),
    {
      class: "inspect",
      "aria-pressed": "false",
      title: "Show or hide the running code, one body's path, and each integrator's error (I).",
    },
  );
  /** It is called when the drawer opens. */
  onOpen = (): void => {};
  readonly #player: Player;
  readonly #playerView: PlayerView;
  #loading: Promise<Inspector> | undefined;
  #lastTab: InspectorTab = "code";

  constructor(player: Player, playerView: PlayerView) {
    this.#player = player;
    this.#playerView = playerView;
  }

  /** With no tab, it closes. */
  async show(tab: InspectorTab | undefined): Promise<Inspector | undefined> {
    this.element.hidden = !tab;
    this.toggle.ariaPressed = String(!!tab);
    if (tab) {
      this.#lastTab = tab;
      this.#loading ??= this.#load();
      this.onOpen();
    }
    try {
      const inspector = await this.#loading;
      inspector?.show(this.element.hidden ? undefined : this.#lastTab);
      return inspector;
    } catch (error) {
      this.#player.showMessage(
        `The inspector could not be loaded, so reload the page: ${getMessage(error)}`,
        true,
      );
      return undefined;
    }
  }

  async #load(): Promise<Inspector> {
    const { Inspector: Contents } = await import("../inspector/index.ts");
    const inspector = new Contents(this.#player, this.#playerView, (tab) => void this.show(tab));
    this.element.append(...inspector.elements);
    return inspector;
  }
}
