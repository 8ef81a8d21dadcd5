import "../styles/builder.css";
import {
  diffExperiments,
  type Experiment,
  type ExperimentInput,
  loadExperiment,
  packForLink,
  withChanges,
} from "../../lab/experiment/index.ts";
import { explainVerdict } from "../../lab/report/index.ts";
import {
  type CustomLesson,
  LESSON_LIMITS,
  loadLesson,
  type WrittenLesson,
  type WrittenScreen,
} from "../../lessons/own-lesson.ts";
import { getMessage } from "../../util/text/index.ts";
import { button, copy, download, h } from "../dom/index.ts";
import { draftPicker } from "../editor/draft-picker.ts";
import { attempt, Drafts } from "../editor/drafts.ts";
import { buildAddress, type Page } from "../page/index.ts";
import { OWN } from "./own-screens.ts";
import { field, screenForm } from "./screen-form.ts";

const blank = (): WrittenLesson => ({ version: 1, title: "", screens: [] });
const lessonIn = (text = ""): WrittenLesson => attempt(() => JSON.parse(text)) ?? blank();

/** Makes a lesson out of what is on screen, one screen at a time. */
export class LessonBuilder {
  readonly element: HTMLElement;
  readonly #page: Page;
  readonly #drafts = new Drafts("lesson");
  readonly #forms = h("div", { class: "forms" });
  readonly #adopt = button(
    "Edit the opened lesson",
    () => this.#page.lesson && this.#copyOf(this.#page.lesson),
  );
  readonly #undo = button("Bring the screen back", () => this.#putBack?.(), { hidden: true });
  #putBack: (() => void) | undefined;
  /** The last lesson that came from here, and so needs no offer to edit it. */
  #played: CustomLesson | undefined;
  #lesson = lessonIn(this.#drafts.latest?.text);

  constructor(page: Page, close: () => void) {
    this.#page = page;
    const tools = h(
      "div",
      { class: "row" },
      button("New", () => this.#start(blank())),
      draftPicker(
        this.#drafts,
        (text) => lessonIn(text).title,
        ({ text }) => this.#render(lessonIn(text)),
      ),
      this.#adopt,
      this.#undo,
      button("Close", close),
    );
    const foot = h(
      "div",
      { class: "row" },
      button("Play the lesson", () => this.#checked((lesson) => page.openLesson(lesson)), {
        class: "primary",
      }),
      button("Copy its link", () => this.#copyLink()),
      button("Save its file", () =>
        this.#checked(({ written }) => download("lesson.json", `${JSON.stringify(written, null, 2)}\n`)),
      ),
    );
    this.element = h("div", { class: "builder" }, tools, this.#forms, foot);
    const offer = (): void => {
      const { lesson } = page;
      this.#adopt.hidden = !lesson || lesson === this.#played;
    };
    page.player.on("change", offer);
    offer();
    this.#render();
  }

  /** A copy has every key of each experiment, as a screen taken from the page does. */
  #copyOf(lesson: CustomLesson): void {
    const { written, experiments } = lesson;
    const screens = written.screens.map((screen, index) => ({
      ...screen,
      experiment: experiments[index][0] as ExperimentInput,
    }));
    this.#played = lesson;
    this.#adopt.hidden = true;
    this.#start(structuredClone({ ...written, screens }));
  }

  #start(lesson: WrittenLesson): void {
    this.#drafts.leave();
    this.#render(lesson);
  }

  #keep(): void {
    if (!this.#drafts.keep(JSON.stringify(this.#lesson)))
      this.#page.player.showMessage(
        "This browser will not store the lesson, so save its file before you leave.",
        true,
      );
  }

  #change(make: () => void): void {
    make();
    this.#keep();
    this.#render();
  }

  #attempt(work: Promise<unknown>): void {
    work.catch((error: unknown) => this.#page.player.showMessage(getMessage(error), true));
  }

  #checked(use: (lesson: CustomLesson) => void): void {
    this.#attempt(
      loadLesson(structuredClone(this.#lesson)).then((lesson) => {
        this.#played = lesson;
        use(lesson);
      }),
    );
  }

  #copyLink(): void {
    const { player } = this.#page;
    this.#checked(async ({ written }) => {
      const link = packForLink(written);
      if (!link) player.showMessage("This lesson is too long for a link. Save its file instead.", true);
      else if (await copy(buildAddress(`view=lessons&${OWN}=${link}`)))
        player.showMessage("Copied a link to the lesson.");
    });
  }

  #add(): void {
    const { experiment, run } = this.#page.player;
    const { fix: cure } = explainVerdict(run);
    const screen: WrittenScreen = { experiment: experiment as ExperimentInput, text: "" };
    // A lane's own setting would outlast the cure.
    if (cure && !experiment.displays.some((lane) => Object.keys(cure.changes).some((key) => key in lane)))
      screen.fix = { ...cure, text: "" };
    this.#change(() => this.#lesson.screens.push(screen));
    this.#forms.querySelector<HTMLElement>("section:last-of-type textarea")?.focus();
  }

  #render(lesson = this.#lesson): void {
    const { player } = this.#page;
    const { screens } = lesson;
    this.#lesson = lesson;
    this.#undo.hidden = true;
    const forms = screens.map((screen, index) =>
      screenForm(screen, index, screens.length, {
        edited: () => this.#keep(),
        show: (fixed) =>
          this.#attempt(
            loadExperiment(screen.experiment)
              .then((bug) => (fixed ? withChanges(bug, screen.fix?.changes ?? {}) : bug))
              .then((experiment) => player.open(experiment)),
          ),
        takeExperiment: () => this.#change(() => Object.assign(screen, { experiment: player.experiment })),
        takeFix: () => {
          const changes = diffExperiments(screen.experiment as Experiment, player.experiment);
          if (Object.keys(changes).length === 0)
            player.showMessage(
              "The picture has this screen's own settings. Change what fixes it first.",
              true,
            );
          else
            this.#change(() => {
              const { label = "", text = "" } = screen.fix ?? {};
              // A label that came with the lab's own cure names that cure.
              screen.fix = { label: label && !/^Fix it with /.test(label) ? label : "Fix it", text, changes };
            });
        },
        dropFix: () => this.#change(() => Object.assign(screen, { fix: undefined })),
        move: (by) => this.#change(() => screens.splice(index + by, 0, ...screens.splice(index, 1))),
        remove: () => {
          this.#change(() => screens.splice(index, 1));
          this.#putBack = () => this.#change(() => screens.splice(index, 0, screen));
          this.#undo.hidden = false;
        },
      }),
    );
    const title = field("Title", lesson.title, 1, (value) => {
      lesson.title = value;
      this.#keep();
    });
    const hint =
      screens.length === 0 &&
      h(
        "p",
        { class: "cause" },
        "Set up a picture under All controls, come back here, and add it. Each screen has your text, and may ask a question and offer a fix.",
      );
    const add = button("Add what is on screen", () => this.#add(), {
      disabled: screens.length >= LESSON_LIMITS.screens,
    });
    const { scrollTop } = this.#forms;
    this.#forms.replaceChildren(title, ...forms, ...(hint ? [hint] : []), add);
    this.#forms.scrollTop = scrollTop;
  }
}
