// The inspector's contents. They load when it is first opened.
import { nameLane } from "../../lab/experiment/index.ts";
import { createButton, h } from "../dom/index.ts";
import type { Player } from "../player/index.ts";
import { Accuracy } from "./accuracy.ts";
import { OneBody } from "./one-body.ts";
import { RunningCode } from "./running-code.ts";
import type { InspectedPicture, InspectorTab, InspectorView } from "./view.ts";
import "../styles/inspector.css";

const TABS: Record<InspectorTab, readonly [label: string, hint: string]> = {
  code: ["Running code", "The loop and the step that a lane runs. Step through them to see each variable."],
  body: ["One body", "Follow one body: its steps, its velocity, the force on it and its exact path."],
  accuracy: [
    "Error and stability",
    "How each integrator's error depends on the step size, and where it blows up.",
  ],
};

export class Inspector {
  readonly elements: HTMLElement[];
  readonly #player: Player;
  readonly #views: Record<InspectorTab, InspectorView> & { body: OneBody };
  readonly #buttons = new Map<InspectorTab, HTMLElement>();
  readonly #laneMenu = h("select", { "aria-label": "Lane to inspect", title: "The lane to inspect." });
  readonly #controls = h("div", { class: "row" });
  #view: InspectorView | undefined;

  constructor(player: Player, picture: InspectedPicture, open: (tab: InspectorTab) => void) {
    this.#player = player;
    this.#views = {
      code: new RunningCode(player),
      body: new OneBody(player, picture),
      accuracy: new Accuracy(player),
    };
    for (const [tab, [label, title]] of Object.entries(TABS) as [InspectorTab, readonly string[]][])
      this.#buttons.set(
        tab,
        createButton(label, () => open(tab), { title }),
      );
    const bar = h(
      "div",
      { class: "inspector-bar" },
      h("div", { class: "inspector-tabs" }, ...this.#buttons.values()),
      this.#controls,
    );
    this.elements = [bar, ...Object.values(this.#views).map(({ element }) => element)];
    player.on("frameEnd", () => this.#update());
  }

  /** With no tab, it stops following a body. */
  show(tab: InspectorTab | undefined): void {
    const view = tab && this.#views[tab];
    if (view === this.#view) return;
    this.#view?.leave?.();
    this.#view = view;
    for (const [name, button] of this.#buttons) {
      button.ariaPressed = String(name === tab);
      this.#views[name].element.hidden = name !== tab;
    }
    this.#controls.replaceChildren(this.#laneMenu, ...(view?.controls ?? []));
    view?.enter?.();
    this.#update();
  }

  turnBody(direction: 1 | -1): void {
    this.#views.body.turn(direction);
  }

  #update(): void {
    const { run, isMidStep } = this.#player;
    if (!this.#view || isMidStep) return;
    const menu = this.#laneMenu;
    const names = run.lanes.map(({ index }) => nameLane(run.experiment.displays, index));
    const chosen = Math.min(Math.max(menu.selectedIndex, 0), names.length - 1);
    if (names.join("") !== menu.textContent)
      menu.replaceChildren(...names.map((name, index) => h("option", { selected: index === chosen }, name)));
    menu.hidden = names.length === 1 || !!this.#view.ignoresLane;
    this.#view.update(run.lanes[chosen]);
  }
}
