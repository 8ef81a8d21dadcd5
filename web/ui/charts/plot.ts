import uPlot from "uplot";
import type { Chart } from "../../lab/report/index.ts";
import { formatNumber } from "../../util/text/index.ts";
import { h, setText } from "../dom/index.ts";
import { buildUplotOptions } from "./uplot-options.ts";

/** An element that is not in the document has no computed font size. */
const FALLBACK_FONT_SIZE_PX = 12;

function createLegendEntry({ label, colour, dashed }: Chart["series"][number]): HTMLElement {
  const entry = h("span", { class: dashed ? "dashed" : undefined }, label);
  entry.style.setProperty("--series", colour);
  return entry;
}

/** Draws a `Chart` with uPlot, under a title and a legend that shows the values at the cursor. */
export class Plot {
  readonly element: HTMLElement;
  /** The row that holds the title. Callers can add buttons to it. */
  readonly heading: HTMLElement;
  /** The chart on show. */
  chart: Chart | undefined;
  readonly #title = h("strong");
  readonly #legend = h("div", { class: "legend" });
  readonly #container = h("div", { class: "plot-box", role: "img" });
  #uplot: uPlot | undefined;
  /** uPlot cannot change its options, so it is rebuilt whenever this summary of them changes. */
  #optionsKey = "";

  constructor() {
    this.heading = h("div", { class: "plot-heading" }, this.#title);
    this.element = h("div", { class: "plot" }, this.heading, this.#legend, this.#container);
    new ResizeObserver(() => this.#fitToContainer()).observe(this.#container);
  }

  /** This is cheap enough to call on every frame, as long as only the chart's values change. */
  show(chart: Chart): void {
    const data: uPlot.AlignedData = [chart.x, ...chart.series.map(({ values }) => values)];
    const fontSizePx = Number.parseFloat(getComputedStyle(this.element).fontSize) || FALLBACK_FONT_SIZE_PX;
    const optionsKey = JSON.stringify([
      fontSizePx,
      chart.title,
      chart.axisSpansTo,
      chart.series.map(({ label, colour }) => [label, colour]),
    ]);
    this.chart = chart;
    if (this.#uplot && optionsKey === this.#optionsKey) {
      this.#uplot.setData(data);
      return;
    }
    this.#optionsKey = optionsKey;
    this.#rebuild(chart, data, fontSizePx);
  }

  dispose(): void {
    this.#uplot?.destroy();
    this.element.remove();
  }

  #rebuild(chart: Chart, data: uPlot.AlignedData, fontSizePx: number): void {
    setText(this.#title, chart.title);
    this.#container.ariaLabel = `Chart: ${chart.title} against ${chart.xLabel}`;
    const legendEntries = chart.series.map(createLegendEntry);
    this.#legend.replaceChildren(...legendEntries);
    const showCursorValues = ({ cursor, data: columns }: uPlot): void => {
      for (const [index, { label }] of chart.series.entries()) {
        // Column 0 holds the x values.
        const value = typeof cursor.idx === "number" ? columns[index + 1][cursor.idx] : undefined;
        setText(legendEntries[index], typeof value === "number" ? `${label} ${formatNumber(value)}` : label);
      }
    };
    const options = { ...buildUplotOptions(chart, fontSizePx), hooks: { setCursor: [showCursorValues] } };
    this.#uplot?.destroy();
    this.#uplot = new uPlot(options, data, this.#container);
    this.#fitToContainer();
  }

  #fitToContainer(): void {
    const { clientWidth: width, clientHeight: height } = this.#container;
    if (width > 0 && height > 0) this.#uplot?.setSize({ width, height });
  }
}
