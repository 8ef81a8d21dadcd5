import "../styles/tabs.css";
import type { CheckReport } from "../../lab/check/check.ts";
import type { Outcome } from "../../lab/check/sandbox.ts";
import { STARTERS } from "../../lab/check/starters.ts";
import { describeDisplay } from "../../lab/displays/index.ts";
import { duration, figure, percent } from "../../lab/text/index.ts";
import type { Thread } from "../../sim/index.ts";
import { browserThread } from "../../sim/runtime/threads/browser-thread.ts";
import { exportablePlot } from "../charts/index.ts";
import { button, h, setText, table } from "../dom/index.ts";
import { showVerdict, type Tab } from "../page/index.ts";

const TIME_LIMIT_MS = 5000;
const TYPING_PAUSE_MS = 400;
const STORAGE_KEY = "timestep-lab.code";

interface Draft {
  text: string;
  milliseconds: boolean;
}

/** Storage may be forbidden or hold anything, and then the first example will do. */
function loadDraft(): Draft {
  try {
    const { text, milliseconds } = JSON.parse(localStorage.getItem(STORAGE_KEY) ?? "") as Draft;
    if (typeof text === "string") return { text, milliseconds: milliseconds === true };
  } catch {}
  return { text: Object.values(STARTERS)[0], milliseconds: false };
}

function findingOf({ field, spread, at, values, diagnosis }: CheckReport): string {
  if (diagnosis.kind === "nondeterministic") return "It differs from itself.";
  if (spread > 0 && values.some(({ value }) => !Number.isFinite(value)))
    return `${field} has no finite value at ${duration(at)}.`;
  return spread === 0
    ? "Every display gives the same numbers."
    : `${field} is up to ${percent(spread)} apart, at ${duration(at)}.`;
}

/** An editor for an update function, with its curves and diagnosis. The text never enters or comes from the address. */
export class CodeTab implements Tab {
  readonly element: HTMLElement;
  readonly #editor = h("textarea", {
    class: "editor",
    "aria-label": "Your update function",
    spellcheck: "false",
    autocapitalize: "off",
    wrap: "off",
  });
  readonly #milliseconds = h("input", { type: "checkbox" });
  readonly #undo = button("Back to my code", () => this.#load(this.#replaced), { hidden: true });
  readonly #badge = h("span");
  readonly #finding = h("span");
  readonly #advice = h("p");
  readonly #values = h("div");
  readonly #plot = exportablePlot();
  #replaced: Draft = loadDraft();
  #thread: Thread | undefined;
  #timer = 0;

  constructor() {
    const starters = h(
      "select",
      { "aria-label": "Examples" },
      h("option", { value: "" }, "Start from an example…"),
      ...Object.keys(STARTERS).map((name) => h("option", {}, name)),
    );
    starters.addEventListener("change", () => {
      const own = !Object.values(STARTERS).includes(this.#editor.value);
      if (own) this.#replaced = this.#draft;
      const offered = own || !this.#undo.hidden;
      this.#load({ text: STARTERS[starters.value], milliseconds: false });
      this.#undo.hidden = !offered;
      starters.value = "";
    });
    for (const input of [this.#editor, this.#milliseconds])
      input.addEventListener("input", () => this.#edited(TYPING_PAUSE_MS));
    this.#editor.value = this.#replaced.text;
    this.#milliseconds.checked = this.#replaced.milliseconds;
    const tools = h(
      "div",
      { class: "row" },
      starters,
      h("label", {}, this.#milliseconds, " dt in milliseconds"),
      this.#undo,
    );
    const result = h(
      "div",
      { role: "status", class: "diagnosis" },
      h("p", { class: "finding" }, this.#badge, this.#finding),
      this.#advice,
    );
    this.element = h(
      "section",
      { class: "view" },
      h("h2", {}, "Is your update frame-rate independent?"),
      h(
        "p",
        { class: "cause" },
        "Write init and update in JavaScript. They run for two seconds on four displays, and every number in the state is compared. The functions of timestep-lab/time are in scope, and your text stays in this browser.",
      ),
      h(
        "div",
        { class: "halves" },
        h("div", {}, tools, this.#editor),
        h("div", {}, result, this.#plot.element, this.#values),
      ),
    );
  }

  enter(): void {
    this.#run();
  }

  leave(): void {
    clearTimeout(this.#timer);
    this.#thread?.stop();
    this.#thread = undefined;
  }

  get #draft(): Draft {
    return { text: this.#editor.value, milliseconds: this.#milliseconds.checked };
  }

  #load({ text, milliseconds }: Draft): void {
    this.#editor.value = text;
    this.#milliseconds.checked = milliseconds;
    this.#undo.hidden = true;
    this.#edited(0);
  }

  #edited(waitMs: number): void {
    this.leave();
    this.#timer = window.setTimeout(() => this.#run(), waitMs);
    try {
      localStorage.setItem(STORAGE_KEY, JSON.stringify(this.#draft));
    } catch {
      this.#editor.title = "This browser will not store the text, so a reload loses it.";
    }
  }

  #run(): void {
    const { text, milliseconds } = this.#draft;
    const thread = browserThread(
      new Worker(new URL("../../lab/check/sandbox.ts", import.meta.url), { type: "module" }),
    );
    const finish = (outcome: Outcome): void => {
      // The user's code may post messages of its own.
      if (
        this.#thread !== thread ||
        !(outcome instanceof Object && ("chart" in outcome || "error" in outcome))
      )
        return;
      this.leave();
      this.#show(outcome);
    };
    this.#thread = thread;
    this.#timer = window.setTimeout(
      () => finish({ error: `It was stopped after ${TIME_LIMIT_MS / 1000} s. Is there an endless loop?` }),
      TIME_LIMIT_MS,
    );
    thread.listen((outcome) => finish(outcome as Outcome));
    thread.onFailure((error) => finish({ error }));
    thread.post({ text, options: { milliseconds } });
  }

  #show(outcome: Outcome): void {
    const failed = "error" in outcome;
    this.#plot.element.hidden = this.#values.hidden = failed;
    showVerdict(this.#badge, failed ? undefined : outcome.report.verdict);
    setText(this.#finding, failed ? "It could not be checked." : findingOf(outcome.report));
    setText(this.#advice, failed ? String(outcome.error) : outcome.report.diagnosis.message);
    if (failed) return;
    const { field, at, values } = outcome.report;
    this.#plot.show(outcome.chart);
    this.#values.replaceChildren(
      table(
        [
          ["Display", `${field} at ${duration(at)}`],
          ...values.map(({ display, value }) => [describeDisplay(display), figure(value)]),
        ],
        "Values",
      ),
    );
  }
}
