import { SCREEN } from "../lab/display-spec.ts";
import type { LaneSpec } from "../lab/experiment.ts";
import { messageOf } from "../lab/input-error.ts";
import { button, h } from "./dom.ts";
import type { Page, PageView } from "./page-view.ts";

interface Entry {
  readonly label: string;
  /** Beside the picture, in the panel's place; or instead of the picture. */
  readonly stands: "beside" | "instead";
  load(page: Page): Promise<PageView>;
}

const VIEWS: Record<string, Entry> = {
  lessons: {
    label: "Lessons",
    stands: "beside",
    load: async (page) => new (await import("./lessons-view.ts")).LessonsView(page),
  },
  benchmark: {
    label: "Benchmark",
    stands: "instead",
    load: async () => new (await import("./bench-view.ts")).BenchView(),
  },
  code: {
    label: "Your code",
    stands: "instead",
    load: async () => new (await import("./code-view.ts")).CodeView(),
  },
};

/** The tabs. Playground and Compare are one view, with one lane or several. */
export class Navigation {
  readonly element: HTMLElement;
  readonly #page: Page;
  readonly #tabs = new Map<string, HTMLButtonElement>();
  readonly #loaded = new Map<string, Promise<PageView>>();
  #name = "";
  #view: PageView | undefined;
  #compared: LaneSpec[] = [{ display: "30" }, { display: "144" }];

  constructor(page: Page) {
    this.#page = page;
    this.#tabs.set(
      "playground",
      button("Playground", () => this.#showLanes(false)),
    );
    this.#tabs.set(
      "compare",
      button("Compare", () => this.#showLanes(true)),
    );
    for (const [name, { label }] of Object.entries(VIEWS))
      this.#tabs.set(
        name,
        button(label, () => {
          page.player.unsay();
          void this.go(name);
        }),
      );
    this.element = h("nav", { "aria-label": "Views" }, ...this.#tabs.values());
    page.player.on("wanted", () => this.#mark());
  }

  get view(): PageView | undefined {
    return this.#view;
  }

  /** Whether the picture is on screen. */
  get playing(): boolean {
    return VIEWS[this.#name]?.stands !== "instead";
  }

  /** Goes to a view by name, or with "" to the playground. */
  async go(wanted: string, fragment?: URLSearchParams): Promise<void> {
    const { player, address, theatre } = this.#page;
    const name = Object.hasOwn(VIEWS, wanted) ? wanted : "";
    this.#name = name;
    let view: PageView | undefined;
    try {
      view = name ? await this.#load(name) : undefined;
    } catch (error) {
      this.#loaded.delete(name);
      player.say(`${VIEWS[name].label} could not be loaded: ${messageOf(error)}`, true);
      return this.go("");
    }
    if (this.#name !== name) return;

    if (this.#view) this.#view.element.hidden = true;
    this.#view?.leave?.();
    this.#view = view;
    if (view) view.element.hidden = false;
    document.body.dataset.view = VIEWS[name]?.stands ?? "lanes";
    theatre.element.hidden = !this.playing;
    player.setActive(this.playing);
    if (!view?.turn) address.setPlace(name ? { view: name } : {});
    this.#mark();
    await view?.enter(fragment);
  }

  #load(name: string): Promise<PageView> {
    const loading =
      this.#loaded.get(name) ??
      VIEWS[name].load(this.#page).then((view) => {
        view.element.hidden = true;
        this.#page.theatre.element.before(view.element);
        return view;
      });
    this.#loaded.set(name, loading);
    return loading;
  }

  #showLanes(several: boolean): void {
    const { player } = this.#page;
    const { displays } = player.wanted;
    void this.go("");
    if (several === displays.length > 1) return;
    if (!several) this.#compared = displays.map(({ integrator: _mayNotApplyLater, ...lane }) => lane);
    void player.update({ displays: several ? this.#compared : [{ display: SCREEN }] });
  }

  #mark(): void {
    const current = this.#name || (this.#page.player.wanted.displays.length > 1 ? "compare" : "playground");
    for (const [name, tab] of this.#tabs) tab.ariaCurrent = name === current ? "page" : null;
  }
}
