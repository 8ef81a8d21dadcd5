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
  DEFAULT_FIX_LABEL,
  LESSON_LIMITS,
  LESSON_VERSION,
  type LessonData,
  loadLesson,
  type ScreenData,
} from "../../lessons/custom-lesson.ts";
import type { VariantName } from "../../lessons/lesson.ts";
import { tryOrUndefined } from "../../util/objects.ts";
import { getMessage } from "../../util/text/index.ts";
import { copyText, createButton, download, h } from "../dom/index.ts";
import { createDraftsButton } from "../editor/draft-picker.ts";
import { DraftStore } from "../editor/drafts.ts";
import { buildAddress, type Page } from "../page/index.ts";
import { CUSTOM_LESSON_KEY } from "./custom-screens.ts";
import { createScreenForm, getScreenExperiment, type ScreenActions } from "./screen-form.ts";
import { createTextField } from "./text-field.ts";

/** The label of every fix that the playground suggests starts like this. */
const SUGGESTED_LABEL = /^Fix (it with |the code)/;

const INSTRUCTIONS =
  "A lesson is a series of screens. Choose a scene and its settings under All controls, then come back here and add that setup as a screen. Each screen shows your text, and can also ask a question, set an exercise and offer a fix.";

function createEmptyLesson(): LessonData {
  return { version: LESSON_VERSION, title: "", screens: [] };
}

/** A draft is not validated, because an unfinished lesson must still open. */
function parseDraft(json = ""): LessonData {
  return tryOrUndefined(() => JSON.parse(json) as LessonData | null) ?? createEmptyLesson();
}

/** True if a lane has its own value for a setting in `changes`, so that the change would not reach that lane. */
function isOverriddenByLane(experiment: Experiment, changes: ExperimentInput): boolean {
  return experiment.displays.some((lane) => Object.keys(changes).some((key) => key in lane));
}

function downloadLesson({ written }: CustomLesson): void {
  download("lesson.json", `${JSON.stringify(written, null, 2)}\n`);
}

/** The form in which a teacher builds a lesson, one screen at a time, from setups made in the playground. */
export class LessonBuilder {
  readonly element: HTMLElement;
  readonly #page: Page;
  readonly #drafts = new DraftStore("lesson");
  readonly #forms = h("div", { class: "screen-forms" });
  readonly #editOpenedButton = createButton("Edit the opened lesson", () => this.#editOpenedLesson(), {
    title: "Copy the lesson that you opened from a file or a link into a new draft.",
  });
  readonly #undoButton = createButton("", () => this.#undo(), {
    title: "Put the screen back as it was.",
    hidden: true,
  });
  #lesson = parseDraft(this.#drafts.latest?.text);
  #undo = (): void => {};
  /** The last lesson that this builder exported or copied. There is no need to offer that one for editing. */
  #knownLesson: CustomLesson | undefined;

  constructor(page: Page, close: () => void) {
    this.#page = page;
    this.element = h(
      "div",
      { class: "builder" },
      this.#createToolbar(close),
      this.#forms,
      this.#createFooter(),
    );
    page.player.on("change", () => this.#updateEditOpenedButton());
    this.#updateEditOpenedButton();
    this.#render();
  }

  #createToolbar(close: () => void): HTMLElement {
    return h(
      "div",
      { class: "row" },
      createButton("New", () => this.#startDraft(createEmptyLesson()), {
        title: "Start an empty lesson. The current one stays under Drafts.",
      }),
      createDraftsButton(this.#drafts, {
        getName: (json) => parseDraft(json).title,
        onOpen: (draft) => this.#showLesson(parseDraft(draft.text)),
      }),
      this.#editOpenedButton,
      this.#undoButton,
      createButton("Close", close, { title: "Close the lesson builder. Your lesson stays under Drafts." }),
    );
  }

  #createFooter(): HTMLElement {
    return h(
      "div",
      { class: "row" },
      createButton("Play the lesson", () => this.#export((lesson) => this.#page.openLesson(lesson)), {
        class: "primary",
        title: "Go through the lesson as a student will see it.",
      }),
      createButton("Copy its link", () => this.#export((lesson) => this.#copyLink(lesson)), {
        title: "Copy a link that contains the whole lesson, to send to students.",
      }),
      createButton("Save its file", () => this.#export(downloadLesson), {
        title: "Download the lesson as a JSON file. Drop the file on this page to play it.",
      }),
    );
  }

  #showError(message: string): void {
    this.#page.player.showMessage(message, true);
  }

  #updateEditOpenedButton(): void {
    const { lesson } = this.#page;
    this.#editOpenedButton.hidden = !lesson || lesson === this.#knownLesson;
  }

  #editOpenedLesson(): void {
    const { lesson } = this.#page;
    if (!lesson) return;
    // The forms need complete experiments, and a lesson's file may leave out the defaults.
    const screens = lesson.written.screens.map((screen, index) => ({
      ...screen,
      experiment: lesson.experiments[index].bug as ExperimentInput,
    }));
    this.#knownLesson = lesson;
    this.#updateEditOpenedButton();
    this.#startDraft(structuredClone({ ...lesson.written, screens }));
  }

  #startDraft(lesson: LessonData): void {
    this.#drafts.startNewDraft();
    this.#showLesson(lesson);
  }

  #showLesson(lesson: LessonData): void {
    this.#lesson = lesson;
    this.#render();
  }

  #saveDraft(): void {
    if (!this.#drafts.save(JSON.stringify(this.#lesson)))
      this.#showError('This browser will not store drafts. Press "Save its file" before you leave.');
  }

  #saveAndRender(): void {
    this.#saveDraft();
    this.#render();
  }

  /** Validates the lesson and passes it to `deliver`, or shows what is wrong with it. */
  async #export(deliver: (lesson: CustomLesson) => void | Promise<void>): Promise<void> {
    try {
      this.#knownLesson = await loadLesson(structuredClone(this.#lesson));
      await deliver(this.#knownLesson);
    } catch (error) {
      this.#showError(getMessage(error));
    }
  }

  async #copyLink({ written }: CustomLesson): Promise<void> {
    const packedLesson = packForLink(written);
    if (!packedLesson) {
      this.#showError("This lesson is too long for a link. Save its file instead.");
      return;
    }
    const url = buildAddress(`view=lessons&${CUSTOM_LESSON_KEY}=${packedLesson}`);
    if (await copyText(url)) this.#page.player.showMessage("Copied a link to the lesson.");
  }

  /** The picture's setup, with the fix that the playground suggests for it. */
  #captureSetup(): Pick<ScreenData, "experiment" | "fix"> {
    const { player } = this.#page;
    const experiment = player.toScript(false);
    const { fix } = explainVerdict(player.run);
    const isUsable = fix && !isOverriddenByLane(experiment, fix.changes);
    return { experiment: experiment as ExperimentInput, fix: isUsable ? { ...fix, text: "" } : undefined };
  }

  #addScreen(): void {
    this.#lesson.screens.push({ ...this.#captureSetup(), text: "" });
    this.#saveAndRender();
    this.#forms.querySelector<HTMLElement>("section:last-of-type textarea")?.focus();
  }

  async #preview(screen: ScreenData, variant: VariantName): Promise<void> {
    try {
      const bug = await loadExperiment(screen.experiment);
      const experiment = variant === "fix" ? await withChanges(bug, screen.fix?.changes ?? {}) : bug;
      await this.#page.player.open(experiment);
    } catch (error) {
      this.#showError(getMessage(error));
    }
  }

  #captureFix(screen: ScreenData): void {
    const changes = diffExperiments(getScreenExperiment(screen), this.#page.player.setup);
    if (Object.keys(changes).length === 0) {
      this.#showError(
        "The current setup is the same as this screen's. Fix the bug under All controls first.",
      );
      return;
    }
    const { label = "", text = "" } = screen.fix ?? {};
    // A suggested label describes the suggested fix, so it would be wrong for these changes.
    const isTeachersLabel = label !== "" && !SUGGESTED_LABEL.test(label);
    screen.fix = { label: isTeachersLabel ? label : DEFAULT_FIX_LABEL, text, changes };
    this.#saveAndRender();
  }

  #captureSolution(screen: ScreenData): void {
    const { source } = this.#page.player.setup;
    if (source !== undefined && source !== getScreenExperiment(screen).source)
      this.#setSolution(screen, source);
    else
      this.#showError(
        "The picture is not running a solution. Preview this screen, edit its code under All controls, and then come back.",
      );
  }

  #setSolution(screen: ScreenData, solution: string | undefined): void {
    const before = screen.exercise;
    screen.exercise = { goal: "", hints: [], ...before, solution };
    if (before?.solution) this.#saveWithUndo("Undo", () => Object.assign(screen, { exercise: before }));
    else this.#saveAndRender();
  }

  /** Saves a change that loses something, and offers to undo it. */
  #saveWithUndo(label: string, undo: () => void): void {
    this.#saveAndRender();
    this.#undoButton.hidden = false;
    this.#undoButton.textContent = label;
    this.#undo = () => {
      undo();
      this.#saveAndRender();
    };
  }

  #removeScreen(index: number): void {
    const { screens } = this.#lesson;
    const [screen] = screens.splice(index, 1);
    this.#saveWithUndo("Undo remove", () => screens.splice(index, 0, screen));
  }

  /** The old fix was made for the old setup. Its words stay only if the new setup has the same fix. */
  #replaceSetup(screen: ScreenData): void {
    const before = { experiment: screen.experiment, fix: screen.fix };
    const { experiment, fix } = this.#captureSetup();
    const hasSameFix = JSON.stringify(fix?.changes) === JSON.stringify(before.fix?.changes);
    Object.assign(screen, { experiment, fix: hasSameFix ? before.fix : fix });
    this.#saveWithUndo("Undo replace", () => Object.assign(screen, before));
  }

  #createActions(screen: ScreenData, index: number): ScreenActions {
    return {
      onTextEdited: () => this.#saveDraft(),
      preview: (variant) => void this.#preview(screen, variant),
      replaceSetup: () => this.#replaceSetup(screen),
      captureFix: () => this.#captureFix(screen),
      removeFix: () => {
        screen.fix = undefined;
        this.#saveAndRender();
      },
      captureSolution: () => this.#captureSolution(screen),
      removeSolution: () => this.#setSolution(screen, undefined),
      move: (offset) => {
        this.#lesson.screens.splice(index, 1);
        this.#lesson.screens.splice(index + offset, 0, screen);
        this.#saveAndRender();
      },
      remove: () => this.#removeScreen(index),
    };
  }

  #render(): void {
    const { title, screens } = this.#lesson;
    // A change can only be undone before the next one, because the screen's old index may no longer fit.
    this.#undoButton.hidden = true;
    const titleField = createTextField({
      label: "Title",
      hint: "The name that students see in the lesson menu.",
      value: title,
      onInput: (value) => {
        this.#lesson.title = value;
        this.#saveDraft();
      },
    });
    const forms = screens.map((screen, index) =>
      createScreenForm(screen, index, screens.length, this.#createActions(screen, index)),
    );
    const contents = forms.length > 0 ? forms : [h("p", { class: "secondary" }, INSTRUCTIONS)];
    const addButton = createButton("Add the current setup as a screen", () => this.#addScreen(), {
      title: `Add the scene and settings that the picture has now. A lesson can have ${LESSON_LIMITS.screens} screens.`,
      disabled: screens.length >= LESSON_LIMITS.screens,
    });
    const { scrollTop } = this.#forms;
    this.#forms.replaceChildren(titleField, ...contents, addButton);
    this.#forms.scrollTop = scrollTop;
  }
}
