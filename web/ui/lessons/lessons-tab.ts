import "../styles/tabs.css";
import { packForLink, unpackFromLink } from "../../lab/experiment/index.ts";
import { LESSONS } from "../../lessons/index.ts";
import { loadLesson } from "../../lessons/own-lesson.ts";
import { getMessage, InputError } from "../../util/text/index.ts";
import { button, h } from "../dom/index.ts";
import type { Page, Tab } from "../page/index.ts";
import { ourScreens } from "./our-screens.ts";
import { OWN, ownScreens } from "./own-screens.ts";
import type { Screen } from "./screen.ts";

const MAKE = "make";

/** Plays our lessons, and any that a teacher has made. */
export class LessonsTab implements Tab {
  readonly element: HTMLElement;
  readonly #page: Page;
  readonly #ownOption = h("option", { value: OWN });
  readonly #chooser = h(
    "select",
    { "aria-label": "Lesson" },
    ...LESSONS.map(({ title }, index) => h("option", { value: index + 1 }, `${index + 1}. ${title}`)),
    h("option", { value: MAKE }, "Make a lesson of your own…"),
  );
  readonly #body = h("div", {
    class: "lesson-body",
    tabindex: 0,
    role: "region",
    "aria-label": "The lesson",
  });
  readonly #back = button("Back", () => this.turnPage(-1));
  readonly #next = button("", () => this.turnPage(1), { class: "primary" });
  readonly #ours: Screen[];
  #own: Screen[] = [];
  #screen: Screen;
  #guess: { question: unknown; answer: number } | undefined;

  constructor(page: Page) {
    this.#page = page;
    this.#ours = ourScreens(page.player);
    [this.#screen] = this.#ours;
    this.#chooser.addEventListener("change", () => {
      const first = [...this.#own, ...this.#ours].find(({ lesson }) => lesson === this.#chooser.value);
      if (first) void this.#show(first);
      else page.openLessonBuilder();
    });
    this.element = h(
      "section",
      { class: "lesson" },
      this.#chooser,
      this.#body,
      h("div", { class: "lesson-foot" }, this.#back, this.#next),
    );
  }

  async enter(fragment?: URLSearchParams): Promise<void> {
    const { player, playerView } = this.#page;
    playerView.headline.setLesson({});
    if (!fragment) return this.#show(this.#screen);
    const link = fragment.get(OWN);
    let problem: string | undefined;
    // Until it has loaded, the page still holds whatever ran before.
    player.pause();
    playerView.headline.setLesson({ caption: () => "Opening the lesson…" });
    this.element.style.visibility = this.#body.hasChildNodes() ? "" : "hidden";
    try {
      if (link !== null) await this.#open(link);
    } catch (error) {
      problem = `${getMessage(error)} Our first lesson is shown instead.`;
    }
    const screens = link === null || problem ? this.#ours : this.#own;
    const linked = screens.find(({ place }) =>
      Object.entries(place).every(([key, value]) => key === OWN || (fragment.get(key) ?? value) === value),
    );
    await this.#show((!problem && linked) || screens[0]);
    if (problem) player.showMessage(problem, true);
  }

  leave(): void {
    const { playerView, drawer, player } = this.#page;
    playerView.headline.setLesson(undefined);
    drawer.titleFilter = undefined;
    drawer.setOpen(false);
    player.playUnlessReducedMotion();
  }

  turnPage(by: 1 | -1): void {
    const next = this.#neighbour(by);
    if (next) void this.#show(next);
  }

  toggleFix(): void {
    const { phase } = this.#screen;
    if (phase !== "bug" || this.#neighbour(1)?.phase === "fix") this.turnPage(phase === "fix" ? -1 : 1);
  }

  #neighbour(by: 1 | -1): Screen | undefined {
    const screens = this.#screen.lesson === OWN ? this.#own : this.#ours;
    return screens[screens.indexOf(this.#screen) + by];
  }

  /** An empty link stands for the lesson that the page already holds. */
  async #open(link: string): Promise<void> {
    const page = this.#page;
    if (link && link === this.#own[0]?.place[OWN]) return;
    if (link) page.lesson = await loadLesson(await unpackFromLink(link));
    if (!page.lesson) throw new InputError("That lesson was too long for a link, so open its file.");
    this.#own = ownScreens(page.lesson, link || (packForLink(page.lesson.written) ?? ""));
    this.#ownOption.textContent = page.lesson.written.title;
    this.#chooser.prepend(this.#ownOption);
  }

  async #show(screen: Screen): Promise<void> {
    const { player, drawer, address, playerView } = this.#page;
    const { phase, question, charts } = screen;
    const runs = phase !== "predict";
    const experiment = screen.experiment();
    this.#screen = screen;
    const [contents] = await Promise.all([runs ? screen.contents() : [], player.open(experiment)]);
    if (this.#screen !== screen || this.element.hidden) return;

    address.setRoute({ view: "lessons", ...screen.place });
    if (!runs) player.pause();
    else if (experiment.view.at === null && !experiment.recording?.at) player.playUnlessReducedMotion();
    // The scene's own description would give the answer away.
    const caption = runs ? screen.caption : "Make a prediction, and then it runs.";
    playerView.headline.setLesson({ caption: typeof caption === "string" ? () => caption : caption });
    drawer.titleFilter = charts;
    // On a phone a chart leaves little of the picture.
    drawer.setOpen(runs && !!charts && (!!screen.needsCharts || (innerHeight >= 480 && innerWidth >= 860)));
    this.#chooser.value = screen.lesson;
    this.element.style.visibility = "";

    const hadFocus = this.#body.contains(document.activeElement);
    const answers = (question?.answers ?? []).map((answer, index) =>
      button(answer, () => this.#answer(index)),
    );
    const opening = runs
      ? [phase === "bug" && this.#outcome()]
      : [h("p", { class: "question prose" }, question?.text), h("div", { class: "choices" }, ...answers)];
    this.#body.replaceChildren(
      h("h2", {}, screen.heading),
      ...[...opening, ...contents].filter((node) => node !== false),
    );
    this.#body.scrollTop = 0;
    this.#back.disabled = !this.#neighbour(-1);
    this.#next.disabled = !this.#neighbour(1);
    this.#next.className = runs ? "primary" : "";
    this.#next.textContent = screen.onward;
    if (hadFocus) this.#next.focus();
  }

  #answer(answer: number): void {
    this.#guess = { question: this.#screen.question, answer };
    this.turnPage(1);
  }

  #outcome(): HTMLElement | false {
    const { question } = this.#screen;
    if (question?.right === undefined) return false;
    const opening =
      this.#guess?.question !== question
        ? "The answer:"
        : this.#guess.answer === question.right
          ? "✓ You were right:"
          : "✗ Not quite. The answer:";
    return h(
      "p",
      { class: "outcome" },
      `${opening} ${question.answers[question.right].replace(/[^.!?]$/, "$&.")}`,
    );
  }
}
