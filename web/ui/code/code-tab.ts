import "../styles/tabs.css";
import type { Outcome } from "../../diagnose/function/text/sandbox.ts";
import { STARTERS } from "../../diagnose/function/text/starters.ts";
import type { Thread } from "../../sim/index.ts";
import { browserThread } from "../../sim/runtime/threads/browser-thread.ts";
import { h } from "../dom/index.ts";
import { attempt, type Drafts } from "../editor/drafts.ts";
import { Editor } from "../editor/editor.ts";
import type { Tab } from "../page/index.ts";
import { helperList } from "./helpers.ts";
import { Result } from "./result.ts";

const TIME_LIMIT_MS = 5000;
const TYPING_PAUSE_MS = 400;
const MILLISECONDS = "milliseconds";

/** Earlier releases kept one draft, under this key. */
function adoptOldDraft(drafts: Drafts, key = "timestep-lab.code"): void {
  attempt(() => {
    const { text, milliseconds } = JSON.parse(localStorage.getItem(key) ?? "");
    drafts.leave();
    if (typeof text === "string" && drafts.keep(text, milliseconds === true ? MILLISECONDS : ""))
      localStorage.removeItem(key);
  });
}

/** An editor for an update function, with its curves and diagnosis. The text never enters or comes from the address. */
export class CodeTab implements Tab {
  readonly element: HTMLElement;
  readonly #milliseconds = h("input", { type: "checkbox" });
  readonly #editor = new Editor({
    kind: "code",
    label: "Your update function",
    examples: STARTERS,
    note: () => (this.#milliseconds.checked ? MILLISECONDS : ""),
    changed: (how, note) => {
      this.#milliseconds.checked = note === MILLISECONDS;
      this.#edited(how === "typed" ? TYPING_PAUSE_MS : 0);
    },
  });
  readonly #result = new Result();
  /** The text before a fix was applied, and after. */
  #applied: [string, string] | undefined;
  #thread: Thread | undefined;
  #timer = 0;

  constructor() {
    const { drafts, tools } = this.#editor;
    adoptOldDraft(drafts);
    this.#editor.show(drafts.latest?.text ?? Object.values(STARTERS)[0]);
    this.#milliseconds.checked = drafts.latest?.note === MILLISECONDS;
    this.#milliseconds.addEventListener("input", () => {
      this.#editor.keep();
      this.#edited(0);
    });
    tools.append(h("label", {}, this.#milliseconds, " dt in milliseconds"));
    this.element = h(
      "section",
      { class: "view" },
      h("h2", {}, "Is your update frame-rate independent?"),
      h(
        "p",
        { class: "cause" },
        "Write init() and update(state, dt), or variables and update(dt), in JavaScript or TypeScript. They run on four displays, and the whole state is compared. Your text stays in this browser.",
      ),
      h("div", { class: "halves" }, h("div", {}, tools, this.#editor.element), this.#result.element),
      helperList(),
    );
  }

  enter(): void {
    this.#edited(0);
  }

  leave(): void {
    clearTimeout(this.#timer);
    this.#thread?.stop();
    this.#thread = undefined;
  }

  #edited(waitMs: number): void {
    this.leave();
    this.#editor.mark(undefined);
    this.#result.showBusy();
    this.#timer = window.setTimeout(() => this.#run(), waitMs);
  }

  /** The new text is a draft of its own, so the old one stays under Drafts. */
  #replace(text: string): void {
    this.#editor.show(text);
    this.#editor.keep();
    this.#edited(0);
  }

  #run(): void {
    const [{ text }, result] = [this.#editor, this.#result];
    const thread = browserThread(
      new Worker(new URL("../../diagnose/function/text/sandbox.ts", import.meta.url), { type: "module" }),
    );
    let reported = false;
    const take = (outcome: Outcome): void => {
      // The user's code may post messages of its own.
      if (this.#thread !== thread || !(outcome instanceof Object)) return;
      if ("chart" in outcome) {
        reported = true;
        result.show(outcome.report, outcome.chart);
        const [before, after] = this.#applied ?? [];
        if (before && after === text) result.offer("Undo the fix", () => this.#replace(before));
      } else if ("fixed" in outcome) {
        this.leave();
        const { fixed } = outcome;
        if (fixed) result.offer("Apply the fix", () => this.#apply(fixed), "primary");
      } else if ("error" in outcome) {
        this.leave();
        if (reported) return;
        this.#editor.mark(outcome.remark);
        result.showTrouble(String(outcome.error));
      }
    };
    this.#thread = thread;
    this.#timer = window.setTimeout(
      () => take({ error: `It was stopped after ${TIME_LIMIT_MS / 1000} s. Is there an endless loop?` }),
      TIME_LIMIT_MS,
    );
    thread.listen((outcome) => take(outcome as Outcome));
    thread.onFailure((error) => take({ error }));
    thread.post({ text, options: this.#milliseconds.checked ? { milliseconds: true } : {} });
  }

  #apply(fixed: string): void {
    this.#applied = [this.#editor.text, fixed];
    this.#replace(fixed);
  }
}
