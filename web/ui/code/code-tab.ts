import "../styles/tabs.css";
import "../styles/code-tab.css";
import type { PastedFix } from "../../diagnose/fix/pasted/find-fix.ts";
import { STARTERS } from "../../diagnose/function/pasted/starters.ts";
import type { WorkerMessage } from "../../diagnose/function/pasted/worker.ts";
import type { Thread } from "../../sim/index.ts";
import { browserThread } from "../../sim/runtime/threads/browser-thread.ts";
import { tryOrUndefined } from "../../util/objects.ts";
import { createButton, h } from "../dom/index.ts";
import type { DraftStore } from "../editor/drafts.ts";
import { Editor } from "../editor/editor.ts";
import type { Tab } from "../page/index.ts";
import { createHelperList } from "./helper-list.ts";
import { ResultView } from "./result-view.ts";

/** A check that runs for longer than this is assumed to be stuck in an endless loop. */
const TIME_LIMIT_MS = 5000;
/** The check waits for a pause this long in the typing, so that it does not report half-typed code. */
const TYPING_PAUSE_MS = 400;
/** The note that is saved with a draft whose dt is in milliseconds. */
const MILLISECONDS_NOTE = "milliseconds";
/** Earlier releases stored a single draft under this localStorage key. */
const LEGACY_DRAFT_KEY = "timestep-lab.code";

const INTRODUCTION =
  "Paste an update function, a class or a whole game loop, in JavaScript or TypeScript. It runs on four simulated displays, and every value in its state is compared between them. Your code stays in this browser.";

function migrateLegacyDraft(drafts: DraftStore): void {
  tryOrUndefined(() => {
    const legacy: { text?: unknown; milliseconds?: unknown } = JSON.parse(
      localStorage.getItem(LEGACY_DRAFT_KEY) ?? "",
    );
    drafts.startNewDraft();
    if (typeof legacy.text !== "string") return;
    const wasSaved = drafts.save(legacy.text, legacy.milliseconds === true ? MILLISECONDS_NOTE : "");
    if (wasSaved) localStorage.removeItem(LEGACY_DRAFT_KEY);
  });
}

/**
 * The Your code tab, which checks an update function for frame-rate dependence as the user types it.
 * The code is never written to the URL or read from it, so a link cannot make the page run someone's JavaScript.
 */
export class CodeTab implements Tab {
  readonly element: HTMLElement;
  readonly #millisecondsCheckbox = h("input", { type: "checkbox" });
  readonly #editor = new Editor({
    storageName: "code",
    label: "Your update function",
    examples: STARTERS,
    blank: "let x = 0;\n\nfunction update(dt) {\n  x += 100 * dt;\n}\n",
    getDraftNote: () => (this.#millisecondsCheckbox.checked ? MILLISECONDS_NOTE : ""),
    onChange: (kind, draftNote) => {
      this.#millisecondsCheckbox.checked = draftNote === MILLISECONDS_NOTE;
      this.#scheduleCheck(kind === "typed" ? TYPING_PAUSE_MS : 0);
    },
  });
  readonly #result = new ResultView();
  #lastFix: { before: string; after: string } | undefined;
  #worker: Thread | undefined;
  /** Counts down to the start of a check and then, while the check runs, to its time limit. */
  #timer = 0;

  constructor() {
    const { drafts, toolbar } = this.#editor;
    migrateLegacyDraft(drafts);
    this.#editor.setText(drafts.latest?.text ?? Object.values(STARTERS)[0]);
    this.#millisecondsCheckbox.checked = drafts.latest?.note === MILLISECONDS_NOTE;
    this.#millisecondsCheckbox.addEventListener("input", () => this.#saveAndCheck());
    toolbar.append(
      h(
        "label",
        {
          title: "Tick this if your update takes dt, the frame's length, in milliseconds instead of seconds.",
        },
        this.#millisecondsCheckbox,
        " dt in milliseconds",
      ),
    );
    this.element = h(
      "section",
      { class: "view" },
      h("h2", {}, "Is your update frame-rate independent?"),
      h("p", { class: "secondary" }, INTRODUCTION),
      h("div", { class: "two-columns" }, h("div", {}, toolbar, this.#editor.element), this.#result.element),
      createHelperList(),
    );
  }

  enter(): void {
    this.#scheduleCheck(0);
  }

  leave(): void {
    this.#stopCheck();
  }

  #stopCheck(): void {
    clearTimeout(this.#timer);
    this.#worker?.stop();
    this.#worker = undefined;
  }

  #scheduleCheck(delayMs: number): void {
    this.#stopCheck();
    this.#editor.clearUnderline();
    this.#result.showBusy();
    this.#timer = window.setTimeout(() => this.#startCheck(), delayMs);
  }

  #saveAndCheck(): void {
    this.#editor.saveDraft();
    this.#scheduleCheck(0);
  }

  #replaceCode(code: string): void {
    this.#editor.edit(code);
    this.#scheduleCheck(0);
  }

  /** Runs the code in a worker, which can be stopped even if the code never returns. */
  #startCheck(): void {
    const { text } = this.#editor;
    const worker = browserThread(
      new Worker(new URL("../../diagnose/function/pasted/worker.ts", import.meta.url), { type: "module" }),
    );
    let hasReport = false;
    const handleOutcome = (outcome: WorkerMessage): void => {
      // The message may be from a check that was stopped, or the user's code may have posted it.
      if (this.#worker !== worker || !(outcome instanceof Object)) return;
      if ("chart" in outcome) {
        hasReport = true;
        this.#result.showReport(outcome.report, outcome.chart);
        if (this.#lastFix?.after === text) this.#offerUndo(this.#lastFix.before);
      } else if ("fix" in outcome) {
        this.#stopCheck();
        if (outcome.fix) this.#offerFix(outcome.fix);
        else this.#result.showAdvice();
      } else if ("error" in outcome) {
        this.#stopCheck();
        // An error after the report only means that no fix was found, and the report is still valid.
        if (outcome.diagnostic && !hasReport) this.#editor.underline(outcome.diagnostic, "error");
        if (hasReport) this.#result.showAdvice();
        else this.#result.showError(String(outcome.error));
      }
    };
    const timeoutError = `The check was stopped after ${TIME_LIMIT_MS / 1000} s. Look for an endless loop in your code.`;
    this.#worker = worker;
    this.#timer = window.setTimeout(() => handleOutcome({ error: timeoutError }), TIME_LIMIT_MS);
    worker.listen((outcome) => handleOutcome(outcome as WorkerMessage));
    worker.onFailure((error) => handleOutcome({ error }));
    worker.post({ text, options: this.#millisecondsCheckbox.checked ? { milliseconds: true } : {} });
  }

  #offerFix({ text: fixedCode, summary }: PastedFix): void {
    this.#result.showFix(summary, this.#editor.text, fixedCode);
    const applyFix = (): void => {
      this.#lastFix = { before: this.#editor.text, after: fixedCode };
      this.#replaceCode(fixedCode);
    };
    this.#result.addButton(
      createButton("Apply the fix", applyFix, {
        class: "primary",
        title: "Make this change to your code. Ctrl+Z undoes it, and the current version stays under Drafts.",
      }),
    );
  }

  #offerUndo(originalCode: string): void {
    this.#result.addButton(
      createButton("Undo the fix", () => this.#replaceCode(originalCode), {
        title: "Go back to your code as it was before the fix.",
      }),
    );
  }
}
