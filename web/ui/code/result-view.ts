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
  readonly #values = h("div");
  readonly #plot = createExportablePlot();

  constructor() {
    const headline = h("p", { class: "finding" }, this.#badge, this.#summary);
    const status = h("div", { role: "status", class: "diagnosis" }, headline, this.#causes);
    this.element = h("div", {}, status, this.#buttons, this.#plot.element, this.#values);
  }

  /** Also clears the last result, which was about code that has since changed. */
  showBusy(): void {
    this.#showStatus("Checking…", []);
  }

  showError(message: string): void {
    this.#showStatus("Your code could not be checked.", [h("p", {}, message)]);
  }

  showReport(report: CheckReport, chart: Chart): void {
    const causes = report.diagnoses.flatMap(renderDiagnosis);
    const notes = [...report.notes, `Covered: ${report.coverage}`].map((note) =>
      h("p", { class: "secondary" }, note),
    );
    this.#showStatus(report.finding, [...causes, ...notes], report.verdict);
    this.#plot.show(chart);
    this.#values.replaceChildren(renderValuesTable(report));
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
    this.#buttons.replaceChildren();
  }
}
