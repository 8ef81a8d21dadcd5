import { SCREEN } from "../../displays/index.ts";
import { fitLanesToScene, type LaneSpec } from "../../lab/experiment/index.ts";
import { getMessage } from "../../util/text/index.ts";
import { createButton, h } from "../dom/index.ts";
import type { Page, Tab } from "../page/index.ts";

interface TabDefinition {
  readonly label: string;
  readonly hint: string;
  /** Whether the tab goes beside the picture, where the panel was, or instead of the picture. */
  readonly placement: "beside" | "instead";
  load(page: Page): Promise<Tab>;
}

/** By their names in a link. */
const TABS: Record<string, TabDefinition> = {
  lessons: {
    label: "Lessons",
    hint: "Short guided lessons, each about one frame-rate bug and its fix.",
    placement: "beside",
    load: async (page) => new (await import("../lessons/lessons-tab.ts")).LessonsTab(page),
  },
  benchmark: {
    label: "Benchmark",
    hint: "Time WebAssembly against JavaScript on this machine.",
    placement: "instead",
    load: async (page) => new (await import("../benchmark/benchmark-tab.ts")).BenchmarkTab(page),
  },
  code: {
    label: "Your code",
    hint: "Check your own update function for frame-rate bugs.",
    placement: "instead",
    load: async () => new (await import("../code/code-tab.ts")).CodeTab(),
  },
};

/** The name that stands for the picture and its panel, with no tab open. */
export const NO_TAB = "";

/** The tabs in the top bar. Playground and Compare are the same view, with one lane or with several. */
export class Navigation {
  readonly element: HTMLElement;
  readonly #page: Page;
  readonly #buttons = new Map<string, HTMLButtonElement>();
  readonly #loadedTabs = new Map<string, Promise<Tab>>();
  /** The tab that was last asked for, which may still be loading. */
  #requestedName = NO_TAB;
  #shownTab: Tab | undefined;
  /** The tab whose `enter` has been called, and whose `leave` has not. */
  #enteredTab: Tab | undefined;
  /** The lanes that Playground and Compare last had, to go back to. */
  #playgroundLanes: readonly LaneSpec[] = [{ display: SCREEN }];
  #compareLanes: readonly LaneSpec[] = [{ display: "30" }, { display: "144" }];

  constructor(page: Page) {
    this.#page = page;
    this.#buttons.set(
      "playground",
      createButton("Playground", () => this.#showLanes(false), {
        title: "Run the scene once, and play with it.",
      }),
    );
    this.#buttons.set(
      "compare",
      createButton("Compare", () => this.#showLanes(true), {
        title: "Run the scene at several frame rates at once.",
      }),
    );
    for (const [name, { label, hint }] of Object.entries(TABS)) {
      const open = (): void => {
        page.player.hideMessage();
        void this.openTab(name);
      };
      this.#buttons.set(name, createButton(label, open, { title: hint }));
    }
    this.element = h("nav", { "aria-label": "Views" }, ...this.#buttons.values());
    page.player.on("request", () => this.#highlightCurrent());
  }

  get tab(): Tab | undefined {
    return this.#shownTab;
  }

  get showsPicture(): boolean {
    return TABS[this.#requestedName]?.placement !== "instead";
  }

  /** An unknown name, as from an edited link, is the same as `NO_TAB`. */
  async openTab(requestedName: string, fragment?: URLSearchParams): Promise<void> {
    const { player, address, playerView } = this.#page;
    const name = Object.hasOwn(TABS, requestedName) ? requestedName : NO_TAB;
    this.#requestedName = name;
    let tab: Tab | undefined;
    try {
      tab = name ? await this.#load(name) : undefined;
    } catch (error) {
      this.#loadedTabs.delete(name);
      player.showMessage(`${TABS[name].label} could not be loaded: ${getMessage(error)}`, true);
      return this.openTab(NO_TAB);
    }
    // The user may have chosen another tab while this one was loading.
    if (this.#requestedName !== name) return;

    if (this.#shownTab) this.#shownTab.element.hidden = true;
    this.leaveTab();
    this.#shownTab = tab;
    this.#enteredTab = tab;
    if (tab) tab.element.hidden = false;
    document.body.dataset.view = TABS[name]?.placement ?? "lanes";
    playerView.element.hidden = !this.showsPicture;
    player.setActive(this.showsPicture);
    // A tab that has several screens writes its own route.
    if (!tab?.turnPage) address.setRoute(name ? { view: name } : {});
    this.#highlightCurrent();
    await tab?.enter(fragment);
  }

  /** Makes the current tab give up control of the player. `openTab` does this too. */
  leaveTab(): void {
    this.#enteredTab?.leave?.();
    this.#enteredTab = undefined;
  }

  #load(name: string): Promise<Tab> {
    const loading =
      this.#loadedTabs.get(name) ??
      TABS[name].load(this.#page).then((tab) => {
        tab.element.hidden = true;
        this.#page.playerView.element.before(tab.element);
        return tab;
      });
    this.#loadedTabs.set(name, loading);
    return loading;
  }

  #showLanes(compares: boolean): void {
    const { player } = this.#page;
    void this.openTab(NO_TAB);
    const { displays } = player.requested;
    const isComparing = displays.length > 1;
    if (compares === isComparing) return;
    if (isComparing) this.#compareLanes = displays;
    else this.#playgroundLanes = displays;
    const lanes = compares ? this.#compareLanes : this.#playgroundLanes;
    void player.update({ displays: fitLanesToScene(player.requested, lanes) });
  }

  #highlightCurrent(): void {
    const laneView = this.#page.player.requested.displays.length > 1 ? "compare" : "playground";
    const current = this.#requestedName || laneView;
    for (const [name, element] of this.#buttons) element.ariaCurrent = name === current ? "page" : null;
  }
}
