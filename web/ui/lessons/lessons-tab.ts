import "../styles/tabs.css";
import { LESSONS } from "../../lab/lessons/index.ts";
import { experimentOf, runSide } from "../../lab/lessons/lesson.ts";
import { excerpt } from "../../lab/lessons/source.ts";
import { button, h } from "../dom/index.ts";
import type { Page, Tab } from "../page/index.ts";
import { converter, Spinner } from "./aids.ts";

const PHASES = ["predict", "bug", "fix"] as const;

/** Every screen of every lesson, in the order that a clicker takes them. */
const SCREENS = LESSONS.flatMap((lesson, index) =>
  lesson.parts.flatMap((part, partIndex) =>
    PHASES.map((phase) => ({
      lesson,
      part,
      phase,
      place: { lesson: `${index + 1}`, part: `${partIndex + 1}`, stage: phase },
    })),
  ),
);

function listing(label: string, region: string, className: string): HTMLElement {
  const { file, code } = excerpt(region);
  return h(
    "figure",
    { class: `listing ${className}` },
    h("figcaption", {}, h("strong", {}, label), file),
    h("pre", {}, ...code.split("\n").map((line) => h("span", {}, `${line}\n`))),
  );
}

function inTheKernel(region: string): HTMLElement {
  return h(
    "details",
    { class: "kernel" },
    h("summary", {}, "The same step in the WASM kernel"),
    listing("Four bodies at a time", region, ""),
    h("p", { class: "gloss" }, "Each name holds four bodies’ values, and ax and ay are the acceleration."),
  );
}

/** Keeps each number on one line with its unit. */
function prose(text: string): HTMLElement {
  return h("p", {}, text.replace(/(\d) (?=(m|s|ms|fps|Hz)\b)/g, "$1\u00a0"));
}

export class LessonsTab implements Tab {
  readonly element: HTMLElement;
  readonly #page: Page;
  readonly #chooser = h(
    "select",
    { "aria-label": "Lesson" },
    ...LESSONS.map(({ title }, index) => h("option", { value: index + 1 }, `${index + 1}. ${title}`)),
  );
  readonly #body = h("div", {
    class: "lesson-body",
    tabindex: 0,
    role: "region",
    "aria-label": "The lesson",
  });
  readonly #back = button("Back", () => this.turn(-1));
  readonly #next = button("", () => this.turn(1), { class: "primary" });
  readonly #spinner: Spinner;
  readonly #converter: HTMLElement;
  #screen = 0;
  #guess: { part: unknown; answer: number } | undefined;

  constructor(page: Page) {
    this.#page = page;
    this.#spinner = new Spinner(page.player);
    this.#converter = converter(page.player);
    this.#chooser.addEventListener(
      "change",
      () => void this.#show(SCREENS.findIndex(({ place }) => place.lesson === this.#chooser.value)),
    );
    this.element = h(
      "section",
      { class: "lesson" },
      this.#chooser,
      this.#body,
      h("div", { class: "lesson-foot" }, this.#back, this.#next),
    );
  }

  enter(fragment?: URLSearchParams): Promise<void> {
    this.#page.playerView.headline.serve({});
    const linked = SCREENS.findIndex(({ place }) =>
      Object.entries(place).every(([key, value]) => (fragment?.get(key) ?? value) === value),
    );
    return this.#show(fragment ? Math.max(linked, 0) : this.#screen);
  }

  leave(): void {
    const { playerView, drawer, player } = this.#page;
    playerView.headline.serve(undefined);
    drawer.only = undefined;
    drawer.setOpen(false);
    player.playUnlessStill();
  }

  turn(by: 1 | -1): void {
    if (SCREENS[this.#screen + by]) void this.#show(this.#screen + by);
  }

  flip(): void {
    this.turn(SCREENS[this.#screen].phase === "fix" ? -1 : 1);
  }

  async #show(screen: number): Promise<void> {
    const { player, drawer, address, playerView } = this.#page;
    const { lesson, part, phase, place } = SCREENS[screen];
    const fixed = phase === "fix";
    const side = fixed ? part.fix : part.bug;
    this.#screen = screen;
    const [run] = await Promise.all([
      phase === "predict" ? undefined : runSide(part, fixed),
      player.open(experimentOf(part, fixed)),
    ]);
    if (this.#screen !== screen || this.element.hidden) return;

    address.setPlace({ view: "lessons", ...place });
    if (run) player.playUnlessStill();
    else player.pause();
    // The scene's own description would give the answer away.
    const caption = run ? side.caption : "Make a prediction, and then it runs.";
    playerView.headline.serve({ caption: typeof caption === "string" ? () => caption : caption });
    drawer.only = part.charts;
    // On a phone a chart leaves little of the picture.
    drawer.setOpen(
      !!run && !!part.charts && (!!part.needsCharts || (innerHeight >= 480 && innerWidth >= 860)),
    );
    this.#spinner.onRealTime = fixed;
    this.#chooser.value = place.lesson;

    const hadFocus = this.#body.contains(document.activeElement);
    const heading =
      { predict: "Predict", bug: "The bug", fix: "The fix" }[phase] +
      (lesson.parts.length > 1 ? ` · part ${place.part} of ${lesson.parts.length}` : "");
    const aid =
      part.aid === "spinner" ? this.#spinner.element : part.aid === "converter" && fixed && this.#converter;
    const sameCode = part.bug.code === part.fix.code;
    const contents = run
      ? [
          !fixed && h("p", { class: "outcome" }, this.#outcome()),
          prose(side.text(run)),
          aid,
          fixed && h("p", { class: "formula" }, part.formula),
          sameCode
            ? listing("The code", part.bug.code, "")
            : fixed && listing("✓ Right", part.fix.code, "right"),
          !sameCode && listing("✗ Wrong", part.bug.code, "wrong"),
          !!side.kernel && inTheKernel(side.kernel),
        ]
      : [
          h("p", { class: "question" }, part.question),
          h(
            "div",
            { class: "choices" },
            ...part.answers.map((answer, index) => button(answer, () => this.#answer(index))),
          ),
        ];
    this.#body.replaceChildren(h("h2", {}, heading), ...contents.filter((node) => node !== false));
    this.#body.scrollTop = 0;
    this.#back.disabled = screen === 0;
    this.#next.disabled = screen === SCREENS.length - 1;
    this.#next.className = phase === "predict" ? "" : "primary";
    const onward = this.#next.disabled
      ? "That was the last lesson"
      : SCREENS[screen + 1].lesson === lesson
        ? "Next part"
        : "Next lesson";
    this.#next.textContent = { predict: "Just show me", bug: part.flip.label, fix: onward }[phase];
    if (hadFocus) this.#next.focus();
  }

  #answer(answer: number): void {
    this.#guess = { part: SCREENS[this.#screen].part, answer };
    this.turn(1);
  }

  #outcome(): string {
    const { part } = SCREENS[this.#screen];
    const opening =
      this.#guess?.part !== part
        ? "The answer:"
        : this.#guess.answer === part.right
          ? "✓ You were right:"
          : "✗ Not quite. The answer:";
    return `${opening} ${part.answers[part.right]}.`;
  }
}
