import type { Diagnosis } from "../../diagnose/function/advice/index.ts";
import type { CheckReport } from "../../diagnose/function/check.ts";
import { describeDisplay } from "../../displays/index.ts";
import type { Chart } from "../../lab/report/index.ts";
import { formatDuration, formatNumber } from "../../util/text/index.ts";
import { exportablePlot } from "../charts/index.ts";
import { button, h, setText, table } from "../dom/index.ts";
import { showVerdict } from "../page/index.ts";

function causeOf({ message, code }: Diagnosis): HTMLElement[] {
  const [prose, ...below] = message.split("\n");
  return [h("p", {}, prose), ...(code && below.length > 0 ? [h("pre", {}, code)] : [])];
}

/** What the check found: the verdict, each cause with its cure, and the worst field's curves. */
export class Result {
  readonly element: HTMLElement;
  readonly #badge = h("span");
  readonly #finding = h("span");
  readonly #causes = h("div", { class: "causes" });
  readonly #offer = h("div", { class: "row" });
  readonly #values = h("div");
  readonly #plot = exportablePlot();

  constructor() {
    const finding = h("p", { class: "finding" }, this.#badge, this.#finding);
    const words = h("div", { role: "status", class: "diagnosis" }, finding, this.#causes);
    this.element = h("div", {}, words, this.#offer, this.#plot.element, this.#values);
  }

  /** What is there is of other code, so it gives way at once. */
  showBusy(): void {
    this.#say("Checking…", []);
  }

  showTrouble(text: string): void {
    this.#say("It could not be checked.", [h("p", {}, text)]);
  }

  show({ verdict, finding, diagnoses, notes, field, at, values }: CheckReport, chart: Chart): void {
    this.#say(
      finding,
      [...diagnoses.flatMap(causeOf), ...notes.map((note) => h("p", { class: "cause" }, note))],
      verdict,
    );
    this.#plot.show(chart);
    const rows = values.map(({ display, value, text }) => [
      describeDisplay(display),
      text ?? formatNumber(value),
    ]);
    this.#values.replaceChildren(
      table([["Display", `${field} at ${formatDuration(at)}`], ...rows], "Values"),
    );
  }

  offer(label: string, take: () => void, className = ""): void {
    this.#offer.append(button(label, take, { class: className }));
  }

  #say(finding: string, causes: HTMLElement[], verdict?: CheckReport["verdict"]): void {
    this.#plot.element.hidden = this.#values.hidden = !verdict;
    showVerdict(this.#badge, verdict);
    setText(this.#finding, finding);
    this.#causes.replaceChildren(...causes);
    this.#offer.replaceChildren();
  }
}
