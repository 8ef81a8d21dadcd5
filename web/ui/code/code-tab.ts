import "../styles/tabs.css";
import type { CheckReport } from "../../lab/check/check.ts";
import type { Outcome } from "../../lab/check/sandbox.ts";
import { STARTERS } from "../../lab/check/starters.ts";
import { describeDisplay } from "../../lab/displays/index.ts";
import { duration, figure, messageOf, percent } from "../../lab/text/index.ts";
import { type Refusal, type Remark, remarkOn } from "../../sim/compiler/language/source-error.ts";
import { parseJavaScript } from "../../sim/compiler/language/syntax.ts";
import type { Thread } from "../../sim/index.ts";
import { browserThread } from "../../sim/runtime/threads/browser-thread.ts";
import { exportablePlot } from "../charts/index.ts";
import { h, setText, table } from "../dom/index.ts";
import { attempt, type Drafts } from "../editor/drafts.ts";
import { Editor } from "../editor/editor.ts";
import { showVerdict, type Tab } from "../page/index.ts";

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

function syntaxErrorIn(text: string): Remark | undefined {
  try {
    parseJavaScript(text);
    return undefined;
  } catch (error) {
    return remarkOn(text, (error as Refusal).place, messageOf(error));
  }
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
  readonly #badge = h("span");
  readonly #finding = h("span");
  readonly #advice = h("p");
  readonly #values = h("div");
  readonly #plot = exportablePlot();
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
        h("div", {}, tools, this.#editor.element),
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

  #edited(waitMs: number): void {
    this.leave();
    this.#timer = window.setTimeout(() => this.#run(), waitMs);
  }

  #run(): void {
    const [{ text }, milliseconds] = [this.#editor, this.#milliseconds.checked];
    const remark = syntaxErrorIn(text);
    this.#editor.mark(remark);
    if (remark) {
      this.#show({ error: `Syntax error at line ${remark.line}, column ${remark.column}: ${remark.text}` });
      return;
    }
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
