import { tryOrUndefined } from "../../util/objects.ts";
import { getMessage } from "../../util/text/index.ts";
import { createButton, h } from "../dom/index.ts";
import type { Page } from "../page/index.ts";
import { buildPanel } from "../panel/index.ts";
import { createHintBar } from "./hint-bar.ts";
import { createMeters } from "./meters.ts";

/** It says whether the lesson builder is open in this browser tab, so that a reload brings it back. */
const BUILDER_KEY = "timestep-lab.lesson.builder";

/** The panes that can take the place of the controls. Each one's code is loaded when it is first opened. */
const PANE_LOADERS = {
  Code: async ({ player }: Page) =>
    new (await import("../sandbox/source-pane.ts")).SourcePane(player).element,
  Lesson: async (page: Page, close: () => void) =>
    new (await import("../lessons/builder.ts")).LessonBuilder(page, close).element,
};
type OptionalPane = keyof typeof PANE_LOADERS;
type Pane = OptionalPane | "Controls";

/** The column beside the picture. It has the controls and, when needed, a scene's code or the lesson builder. */
export class Sidebar {
  readonly element: HTMLElement;
  readonly #page: Page;
  readonly #buttons: Record<Pane, HTMLButtonElement> = {
    Code: createButton("Code", () => this.#show("Code"), { hidden: true, title: "Edit the scene's code." }),
    Controls: createButton("All controls", () => this.#show("Controls"), { title: "Show every setting." }),
    Lesson: createButton("Lesson", () => this.#show("Lesson"), {
      hidden: true,
      title: "Edit the lesson that you are making.",
    }),
  };
  readonly #switcher = h("div", { class: "switcher", hidden: true }, ...Object.values(this.#buttons));
  readonly #loadedPanes = new Map<Pane, HTMLElement>();
  readonly #panel = h("div", { class: "panel" });

  constructor(page: Page) {
    const { player } = page;
    this.#page = page;
    this.element = h(
      "aside",
      { class: "side", "aria-label": "Controls" },
      this.#switcher,
      this.#panel,
      createHintBar(),
      createMeters(player),
    );
    buildPanel(player, this.#panel);
    this.#show("Controls");
    player.on("request", () => this.#syncCodePane());
    this.#syncCodePane();
    if (tryOrUndefined(() => sessionStorage.getItem(BUILDER_KEY)) === "true") this.openPane("Lesson");
  }

  /** Adds a pane to the switcher, and shows it. */
  openPane(name: OptionalPane): void {
    this.#setAvailable(name, true);
    document.body.classList.add("controls-open");
    if (!this.#loadedPanes.has(name)) void this.#load(name);
    this.#show(name);
  }

  #closePane(name: OptionalPane): void {
    this.#setAvailable(name, false);
    if (this.element.dataset.pane === name) this.#show("Controls");
  }

  /** The code pane is there exactly while the scene is a custom one. */
  #syncCodePane(): void {
    const hasSource = this.#page.player.requested.source !== undefined;
    const isOpen = !this.#buttons.Code.hidden;
    if (hasSource && !isOpen) this.openPane("Code");
    else if (!hasSource && isOpen) this.#closePane("Code");
  }

  #setAvailable(name: OptionalPane, isAvailable: boolean): void {
    this.#buttons[name].hidden = !isAvailable;
    if (name === "Lesson") tryOrUndefined(() => sessionStorage.setItem(BUILDER_KEY, String(isAvailable)));
    const hasChoice = !this.#buttons.Code.hidden || !this.#buttons.Lesson.hidden;
    this.#switcher.hidden = !hasChoice;
    document.body.classList.toggle("wide-side", hasChoice);
  }

  async #load(name: OptionalPane): Promise<void> {
    const container = h("div", { class: "pane" });
    this.#loadedPanes.set(name, container);
    this.#panel.before(container);
    try {
      container.append(await PANE_LOADERS[name](this.#page, () => this.#closePane(name)));
    } catch (error) {
      const message = `This could not be loaded, so reload the page: ${getMessage(error)}`;
      container.append(h("p", { class: "source" }, message));
    }
  }

  #show(shown: Pane): void {
    this.element.dataset.pane = shown;
    for (const [name, element] of Object.entries(this.#buttons)) element.ariaPressed = String(name === shown);
    for (const [name, element] of this.#loadedPanes) element.hidden = name !== shown;
  }
}
