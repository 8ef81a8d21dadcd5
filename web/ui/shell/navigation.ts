import { SCREEN } from "../../displays/index.ts";
import { fitLanesToScene, type LaneSpec } from "../../lab/experiment/index.ts";
import { getMessage } from "../../util/text/index.ts";
import { button, h } from "../dom/index.ts";
import type { Page, Tab } from "../page/index.ts";

interface Entry {
  readonly label: string;
  /** Beside the picture, in the panel's place; or instead of the picture. */
  readonly stands: "beside" | "instead";
  load(page: Page): Promise<Tab>;
}

const TABS: Record<string, Entry> = {
  lessons: {
    label: "Lessons",
    stands: "beside",
    load: async (page) => new (await import("../lessons/lessons-tab.ts")).LessonsTab(page),
  },
  benchmark: {
    label: "Benchmark",
    stands: "instead",
    load: async (page) => new (await import("../benchmark/benchmark-tab.ts")).BenchmarkTab(page),
  },
  code: {
    label: "Your code",
    stands: "instead",
    load: async () => new (await import("../code/code-tab.ts")).CodeTab(),
  },
};

/** The tabs. Playground and Compare are one view, with one lane or several. */
export class Navigation {
  readonly element: HTMLElement;
  readonly #page: Page;
  readonly #buttons = new Map<string, HTMLButtonElement>();
  readonly #loaded = new Map<string, Promise<Tab>>();
  #name = "";
  #tab: Tab | undefined;
  #entered: Tab | undefined;
  /** The lanes that each of the two last had. */
  #alone: readonly LaneSpec[] = [{ display: SCREEN }];
  #compared: readonly LaneSpec[] = [{ display: "30" }, { display: "144" }];

  constructor(page: Page) {
    this.#page = page;
    this.#buttons.set(
      "playground",
      button("Playground", () => this.#showLanes(false)),
    );
    this.#buttons.set(
      "compare",
      button("Compare", () => this.#showLanes(true)),
    );
    for (const [name, { label }] of Object.entries(TABS))
      this.#buttons.set(
        name,
        button(label, () => {
          page.player.hideMessage();
          void this.go(name);
        }),
      );
    this.element = h("nav", { "aria-label": "Views" }, ...this.#buttons.values());
    page.player.on("wanted", () => this.#mark());
  }

  get tab(): Tab | undefined {
    return this.#tab;
  }

  /** Whether the picture is on screen. */
  get playing(): boolean {
    return TABS[this.#name]?.stands !== "instead";
  }

  /** Goes to a tab by name, or with "" to the playground. */
  async go(wanted: string, fragment?: URLSearchParams): Promise<void> {
    const { player, address, playerView } = this.#page;
    const name = Object.hasOwn(TABS, wanted) ? wanted : "";
    this.#name = name;
    let tab: Tab | undefined;
    try {
      tab = name ? await this.#load(name) : undefined;
    } catch (error) {
      this.#loaded.delete(name);
      player.showMessage(`${TABS[name].label} could not be loaded: ${getMessage(error)}`, true);
      return this.go("");
    }
    if (this.#name !== name) return;

    if (this.#tab) this.#tab.element.hidden = true;
    this.leave();
    this.#tab = this.#entered = tab;
    if (tab) tab.element.hidden = false;
    document.body.dataset.view = TABS[name]?.stands ?? "lanes";
    playerView.element.hidden = !this.playing;
    player.setActive(this.playing);
    if (!tab?.turnPage) address.setRoute(name ? { view: name } : {});
    this.#mark();
    await tab?.enter(fragment);
  }

  /** Has the tab let go of the player, ahead of a `go`. */
  leave(): void {
    this.#entered?.leave?.();
    this.#entered = undefined;
  }

  #load(name: string): Promise<Tab> {
    const loading =
      this.#loaded.get(name) ??
      TABS[name].load(this.#page).then((tab) => {
        tab.element.hidden = true;
        this.#page.playerView.element.before(tab.element);
        return tab;
      });
    this.#loaded.set(name, loading);
    return loading;
  }

  #showLanes(several: boolean): void {
    const { player } = this.#page;
    const { displays } = player.requested;
    void this.go("");
    if (several === displays.length > 1) return;
    if (several) this.#alone = displays;
    else this.#compared = displays;
    void player.update({
      displays: fitLanesToScene(player.requested, several ? this.#compared : this.#alone),
    });
  }

  #mark(): void {
    const current =
      this.#name || (this.#page.player.requested.displays.length > 1 ? "compare" : "playground");
    for (const [name, element] of this.#buttons) element.ariaCurrent = name === current ? "page" : null;
  }
}
