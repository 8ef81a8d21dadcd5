import { diffLines } from "diff";
import type { CheckReport, Diagnosis } from "../../diagnose/report/check-report.ts";
import { describeDisplay } from "../../displays/index.ts";
import type { Chart } from "../../lab/report/index.ts";
import { formatDuration, formatNumber } from "../../util/text/index.ts";
import { createExportablePlot } from "../charts/index.ts";
import { createTable, h, setText } from "../dom/index.ts";
import { showVerdict } from "../page/index.ts";

/** A message may repeat the suggested code after its first line. That code is shown as a block instead. */
function renderDiagnosis({ message, code, lines = [] }: Diagnosis): HTMLElement[] {
  const [firstLine, ...otherLines] = message.split("\n");
  const places = lines.map(({ line, code: text }) =>
    h("p", { class: "secondary" }, `Line ${line}: `, h("code", {}, text)),
  );
  return [...places, h("p", {}, firstLine), ...(code && otherLines.length > 0 ? [h("pre", {}, code)] : [])];
}

/** The lines that a fix removes and adds. Lines that stay are left out, since the editor is beside it. */
function renderChanges(before: string, after: string): HTMLElement {
  const changes = diffLines(`${before}\n`, `${after}\n`).filter(({ added, removed }) => added || removed);
  const indents = changes.flatMap(({ value }) => value.match(/^ *(?=\S)/gm) ?? []);
  const indent = Math.min(...indents.map(({ length }) => length));
  const rows = changes.flatMap(({ added, value }) =>
    value
      .split("\n")
      .filter((line) => line.trim())
      .map((line) => h(added ? "ins" : "del", {}, line.slice(indent))),
  );
  return h("pre", { class: "changes" }, ...rows);
}

function renderValuesTable({ field, at, values }: CheckReport): HTMLElement {
  const header = ["Display", `${field} at ${formatDuration(at)}`];
  const rows = values.map(({ display, value, text }) => [
    describeDisplay(display),
    text ?? formatNumber(value),
  ]);
  return createTable([header, ...rows], "Values");
}

/** Shows a check's verdict, its causes and their fixes, and a chart of the value that differs the most. */
export class ResultView {
  readonly element: HTMLElement;
  readonly #badge = h("span");
  readonly #summary = h("span");
  readonly #causes = h("div", { class: "causes" });
  readonly #buttons = h("div", { class: "row" });
  readonly #notes = h("div", { class: "causes" });
  readonly #values = h("div");
  readonly #plot = createExportablePlot();
  #diagnoses: readonly Diagnosis[] = [];

  constructor() {
    const headline = h("p", { class: "finding" }, this.#badge, this.#summary);
    const status = h("div", { role: "status", class: "diagnosis" }, headline, this.#causes, this.#notes);
    this.element = h("div", {}, status, this.#buttons, this.#plot.element, this.#values);
  }

  /** Also clears the last result, which was about code that has since changed. */
  showBusy(): void {
    this.#showStatus("Checking…", []);
  }

  showError(message: string): void {
    this.#showStatus("Your code could not be checked.", [h("p", {}, message)]);
  }

  /** It says what is wrong. What to do about it follows, with `showFix` or `showAdvice`. */
  showReport(report: CheckReport, chart: Chart): void {
    this.#diagnoses = report.diagnoses;
    const causes = report.diagnoses.flatMap((each) =>
      renderDiagnosis({ ...each, message: each.problem ?? each.message }),
    );
    const notes = [...report.notes, `Covered: ${report.coverage}`].map((note) =>
      h("p", { class: "secondary" }, note),
    );
    this.#showStatus(report.finding, causes, report.verdict);
    this.#notes.replaceChildren(...notes);
    this.#plot.show(chart);
    this.#values.replaceChildren(renderValuesTable(report));
  }

  showFix(summary: string, before: string, after: string): void {
    this.#causes.append(h("p", {}, summary), renderChanges(before, after));
  }

  /** For code that could not be repaired automatically. */
  showAdvice(): void {
    this.#causes.replaceChildren(...this.#diagnoses.flatMap(renderDiagnosis));
  }

  /** Adds a button under the current result. It is removed when the result changes. */
  addButton(element: HTMLButtonElement): void {
    this.#buttons.append(element);
  }

  #showStatus(summary: string, details: HTMLElement[], verdict?: CheckReport["verdict"]): void {
    this.#plot.element.hidden = !verdict;
    this.#values.hidden = !verdict;
    showVerdict(this.#badge, verdict);
    setText(this.#summary, summary);
    this.#causes.replaceChildren(...details);
    this.#notes.replaceChildren();
    this.#buttons.replaceChildren();
  }
}
