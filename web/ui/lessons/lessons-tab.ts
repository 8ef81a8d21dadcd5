import "../styles/tabs.css";
import "../styles/lessons.css";
import { type Experiment, packForLink, unpackFromLink } from "../../lab/experiment/index.ts";
import { loadLesson } from "../../lessons/custom-lesson.ts";
import { LESSONS } from "../../lessons/index.ts";
import { getMessage, InputError } from "../../util/text/index.ts";
import { createButton, h } from "../dom/index.ts";
import type { Page, Tab } from "../page/index.ts";
import { createBuiltInScreens } from "./built-in-screens.ts";
import { CUSTOM_LESSON_KEY, createCustomScreens } from "./custom-screens.ts";
import { createAnswerFeedback, createQuestion } from "./question.ts";
import type { Question, Screen } from "./screen.ts";
import { TermDefiner } from "./terms.ts";

/** In a window smaller than this, in CSS pixels, an open chart leaves too little room for the picture. */
const MIN_WINDOW_FOR_CHARTS = { width: 860, height: 480 };

/** A screen that mentions one of the figures behind the Details button shows them. */
const DETAIL_TERMS = /\b(judder|ledger|hash|backend)/i;

/** In a small window, they open only if the text refers to them. */
function shouldOpenCharts({ stage, chartFilter }: Screen, text: string): boolean {
  if (stage === "predict" || !chartFilter) return false;
  const hasRoom = innerWidth >= MIN_WINDOW_FOR_CHARTS.width && innerHeight >= MIN_WINDOW_FOR_CHARTS.height;
  return hasRoom || /\bchart/.test(text);
}

/** A parameter that the URL leaves out matches any screen, so that `lesson=3` opens that lesson's first screen. */
function matchesUrl({ route }: Screen, fragment: URLSearchParams): boolean {
  return Object.entries(route).every(
    ([key, value]) => key === CUSTOM_LESSON_KEY || !fragment.has(key) || fragment.get(key) === value,
  );
}

/** Plays the built-in lessons, and any custom lesson that a teacher has made. */
export class LessonsTab implements Tab {
  readonly element: HTMLElement;
  readonly #page: Page;
  readonly #customLessonOption = h("option", { value: CUSTOM_LESSON_KEY });
  readonly #lessonMenu = h(
    "select",
    { "aria-label": "Lesson", title: "Choose a lesson, or make one of your own." },
    ...LESSONS.map(({ title }, index) => h("option", { value: index + 1 }, `${index + 1}. ${title}`)),
    h("option", { value: "make" }, "Make a lesson of your own…"),
  );
  readonly #body = h("div", {
    class: "lesson-body",
    tabindex: 0,
    role: "region",
    "aria-label": "The lesson",
  });
  readonly #backButton = createButton("Back", () => this.turnPage(-1), {
    title: "Go back to the previous screen (Page Up).",
  });
  readonly #nextButton = createButton("", () => this.turnPage(1), { class: "primary" });
  readonly #builtInScreens: Screen[];
  readonly #terms = new TermDefiner();
  #customScreens: Screen[] = [];
  #screen: Screen;
  #isEntered = false;
  #lastAnswer: { question: Question; index: number } | undefined;

  constructor(page: Page) {
    this.#page = page;
    this.#builtInScreens = createBuiltInScreens(page.player);
    this.#screen = this.#builtInScreens[0];
    page.player.on("frameEnd", () => {
      const { repeatsAfterSeconds = Infinity } = this.#screen;
      const { paused, timeline } = page.player;
      if (this.#isEntered && !paused && timeline.nowMs >= 1000 * repeatsAfterSeconds) page.player.reset();
    });
    this.#lessonMenu.addEventListener("change", () => this.#openChosenLesson());
    this.element = h(
      "section",
      { class: "lesson" },
      this.#lessonMenu,
      this.#body,
      h("div", { class: "lesson-foot" }, this.#backButton, this.#nextButton),
    );
  }

  async enter(fragment?: URLSearchParams): Promise<void> {
    this.#isEntered = true;
    this.#setCaption(undefined);
    if (!fragment) return this.#show(this.#screen);

    // The previous scene stays in the picture until the lesson has loaded, so it must not look like the lesson.
    const { player } = this.#page;
    document.body.classList.add("opening");
    this.#setCaption("Opening the lesson…");
    this.element.style.visibility = this.#body.hasChildNodes() ? "" : "hidden";

    const packedLesson = fragment.get(CUSTOM_LESSON_KEY);
    try {
      if (packedLesson !== null) await this.#loadCustomLesson(packedLesson);
    } catch (error) {
      await this.#show(this.#builtInScreens[0]);
      player.showMessage(`${getMessage(error)} The first lesson is shown instead.`, true);
      return;
    }
    const screens = packedLesson === null ? this.#builtInScreens : this.#customScreens;
    await this.#show(screens.find((screen) => matchesUrl(screen, fragment)) ?? screens[0]);
  }

  leave(): void {
    const { playerView, drawer, player } = this.#page;
    this.#isEntered = false;
    document.body.classList.remove("opening");
    playerView.headline.setLesson(undefined);
    playerView.toggleDetails(false);
    drawer.titleFilter = undefined;
    drawer.setOpen(false);
    player.giveBack();
  }

  turnPage(direction: 1 | -1): void {
    const screen = this.#findAdjacentScreen(direction);
    if (screen) void this.#show(screen);
  }

  toggleFix(): void {
    const { stage } = this.#screen;
    if (stage === "fix") this.turnPage(-1);
    else if (stage === "predict" || this.#isFixNext()) this.turnPage(1);
  }

  #findAdjacentScreen(direction: 1 | -1): Screen | undefined {
    const screens = this.#screen.lessonId === CUSTOM_LESSON_KEY ? this.#customScreens : this.#builtInScreens;
    return screens[screens.indexOf(this.#screen) + direction];
  }

  #isFixNext(): boolean {
    return this.#findAdjacentScreen(1)?.stage === "fix";
  }

  #openChosenLesson(): void {
    const allScreens = [...this.#customScreens, ...this.#builtInScreens];
    const firstScreen = allScreens.find(({ lessonId }) => lessonId === this.#lessonMenu.value);
    if (firstScreen) void this.#show(firstScreen);
    else this.#page.openLessonBuilder();
  }

  /** An empty `packedLesson` means the lesson that the page already has, from a file or from the builder. */
  async #loadCustomLesson(packedLesson: string): Promise<void> {
    const page = this.#page;
    if (packedLesson) {
      const isAlreadyLoaded = packedLesson === this.#customScreens[0]?.route[CUSTOM_LESSON_KEY];
      if (isAlreadyLoaded) return;
      page.lesson = await loadLesson(await unpackFromLink(packedLesson));
    }
    const { lesson } = page;
    if (!lesson) throw new InputError("That lesson was too long to fit in a link. Open its file to play it.");
    this.#customScreens = createCustomScreens(
      page.player,
      lesson,
      packedLesson || (packForLink(lesson.written) ?? ""),
    );
    this.#customLessonOption.textContent = lesson.written.title;
    this.#lessonMenu.prepend(this.#customLessonOption);
  }

  /** Replaces the verdict above the picture with a caption. Without a caption, the verdict is shown. */
  #setCaption(caption: Screen["caption"]): void {
    const { headline } = this.#page.playerView;
    headline.setLesson({ caption: typeof caption === "string" ? () => caption : caption });
  }

  async #show(screen: Screen): Promise<void> {
    if (!this.#isEntered) return;
    const { player, address } = this.#page;
    // The student may move on while this screen is loading.
    const isStale = (): boolean => this.#screen !== screen || !this.#isEntered;
    this.#screen = screen;
    const experiment = await screen.getExperiment();
    if (isStale()) return;
    const [contents] = await Promise.all([screen.createContents(), player.borrow(experiment)]);
    if (isStale()) return;

    address.setRoute({ view: "lessons", ...screen.route });
    this.#setUpPicture(screen, experiment);
    this.#render(screen, contents);
  }

  #setUpPicture(screen: Screen, experiment: Experiment): void {
    const { player } = this.#page;
    if (screen.stage === "predict") {
      player.pause();
      // The scene's usual description would give the answer away.
      this.#setCaption("Make a prediction. The game runs when you answer.");
    } else {
      const opensPaused = experiment.view.at !== null || Boolean(experiment.recording?.at);
      if (!opensPaused) player.playUnlessReducedMotion();
      this.#setCaption(screen.caption);
    }
  }

  #render(screen: Screen, contents: HTMLElement[]): void {
    this.#lessonMenu.value = screen.lessonId;
    this.element.style.visibility = "";
    document.body.classList.remove("opening");

    const hadFocus = this.#body.contains(document.activeElement);
    const heading = h("h2", {}, screen.heading);
    this.#body.replaceChildren(heading, ...this.#createQuestionOrAnswer(), ...contents);
    const text = Array.from(
      this.#body.querySelectorAll(".prose, .formula, .choices > *, pre, .editor"),
      ({ textContent }) => textContent,
    ).join("\n");
    const { drawer, inspector, playerView } = this.#page;
    playerView.toggleDetails(inspector.element.hidden && DETAIL_TERMS.test(text));
    drawer.titleFilter = screen.chartFilter;
    drawer.setOpen(inspector.element.hidden && shouldOpenCharts(screen, text));
    // A teacher's lesson uses its own words, and perhaps another language.
    if (screen.lessonId !== CUSTOM_LESSON_KEY) heading.after(...this.#terms.define(screen, text));
    this.#body.scrollTop = 0;

    this.#backButton.disabled = !this.#findAdjacentScreen(-1);
    this.#nextButton.disabled = !this.#findAdjacentScreen(1);
    // Skipping a question or an exercise is allowed, but it is not highlighted.
    this.#nextButton.className = screen.stage === "predict" || screen.stage === "exercise" ? "" : "primary";
    this.#nextButton.textContent = screen.nextLabel;
    this.#nextButton.title = this.#explainNextButton();
    // The focused element has just been removed, so a keyboard user would otherwise lose their place.
    if (hadFocus) this.#nextButton.focus();
  }

  #explainNextButton(): string {
    if (this.#nextButton.disabled) return "There are no more screens.";
    if (this.#screen.stage === "predict") return "Skip the question, and run the game (Page Down).";
    if (this.#isFixNext()) return "Apply the fix, and run the game again (F or Page Down).";
    return "Go on to the next screen (Page Down).";
  }

  #createQuestionOrAnswer(): HTMLElement[] {
    const { stage, question } = this.#screen;
    if (!question || stage === "fix" || stage === "exercise") return [];
    if (stage === "bug") {
      const chosen = this.#lastAnswer?.question === question ? this.#lastAnswer.index : undefined;
      return createAnswerFeedback(question, chosen);
    }
    return createQuestion(question, (index) => {
      this.#lastAnswer = { question, index };
      this.turnPage(1);
    });
  }
}
