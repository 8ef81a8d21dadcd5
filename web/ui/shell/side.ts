import { getMessage } from "../../util/text/index.ts";
import { button, h } from "../dom/index.ts";
import type { Page } from "../page/index.ts";
import { buildPanel } from "../panel/index.ts";
import { meters } from "./meters.ts";

/** What may stand in the controls' place. Each loads on first use. */
const PANES = {
  Code: async ({ player }: Page) =>
    new (await import("../sandbox/source-pane.ts")).SourcePane(player).element,
  Lesson: async (page: Page, close: () => void) =>
    new (await import("../lessons/builder.ts")).LessonBuilder(page, close).element,
};
type Pane = keyof typeof PANES | "Controls";

/** The column beside the picture: the controls and, when there is one, a scene's code or a lesson in the making. */
export class Side {
  readonly element: HTMLElement;
  readonly #page: Page;
  readonly #buttons = new Map<Pane, HTMLButtonElement>();
  readonly #switcher: HTMLElement;
  readonly #panes = new Map<Pane, HTMLElement>();
  readonly #panel = h("div", { class: "panel" });

  constructor(page: Page) {
    this.#page = page;
    for (const name of ["Code", "Controls", "Lesson"] as const)
      this.#buttons.set(
        name,
        button(name === "Controls" ? "All controls" : name, () => this.#show(name), {
          hidden: name !== "Controls",
        }),
      );
    this.#switcher = h("div", { class: "switcher", hidden: true }, ...this.#buttons.values());
    this.element = h(
      "aside",
      { class: "side", "aria-label": "Controls" },
      this.#switcher,
      this.#panel,
      meters(page.player),
    );
    buildPanel(page.player, this.#panel);
    this.#show("Controls");
    const offerCode = (): void => {
      const custom = page.player.requested.source !== undefined;
      if (custom === !!this.#buttons.get("Code")?.hidden) this.offer("Code", custom);
    };
    page.player.on("wanted", offerCode);
    offerCode();
  }

  /** Adds a pane and turns to it, or takes it away. */
  offer(name: keyof typeof PANES, offered = true): void {
    Object.assign(this.#buttons.get(name) ?? {}, { hidden: !offered });
    this.#switcher.hidden = [...this.#buttons.values()].filter(({ hidden }) => !hidden).length === 1;
    document.body.classList.toggle("wide-side", !this.#switcher.hidden);
    if (!offered) {
      if (this.element.dataset.pane === name) this.#show("Controls");
      return;
    }
    document.body.classList.add("controls-open");
    if (!this.#panes.has(name)) this.#load(name);
    this.#show(name);
  }

  #load(name: keyof typeof PANES): void {
    const holder = h("div", { class: "pane" });
    this.#panes.set(name, holder);
    this.#panel.before(holder);
    PANES[name](this.#page, () => this.offer(name, false)).then(
      (element) => holder.append(element),
      (error: unknown) =>
        holder.append(
          h("p", { class: "source" }, `This could not be loaded, so reload the page: ${getMessage(error)}`),
        ),
    );
  }

  #show(shown: Pane): void {
    this.element.dataset.pane = shown;
    for (const [name, element] of this.#buttons) element.ariaPressed = String(name === shown);
    for (const [name, element] of this.#panes) element.hidden = name !== shown;
  }
}
