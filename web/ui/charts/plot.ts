import uPlot from "uplot";
import type { Chart } from "../../lab/report/index.ts";
import { formatNumber } from "../../util/text/index.ts";
import { h, setText } from "../dom/index.ts";

const AXIS: uPlot.Axis = {
  stroke: "#9aa5c0",
  grid: { stroke: "#ffffff12", width: 1 },
  ticks: { show: false },
  gap: 3,
  values: (_plot, splits) => splits.map((split) => (split === null ? "" : brief(split))),
};

function brief(value: number): string {
  const size = Math.abs(value);
  if (size >= 1e4 && size < 1e9) return size < 1e6 ? `${value / 1e3}k` : `${value / 1e6}M`;
  return size >= 1e9 ? formatNumber(value) : String(Number(value.toPrecision(5)));
}

/** `em` is the size of the type round the plot, in pixels. */
function optionsFor(
  { series, xLabel, logarithmic, stepped, axisSpansTo: reaches }: Chart,
  em: number,
): uPlot.Options {
  // uPlot scales a font by the pixel ratio only if its size is a whole number.
  const font = `${Math.round(0.92 * em)}px Inter, system-ui, sans-serif`;
  const upright: uPlot.Axis = {
    ...AXIS,
    font,
    space: 1.4 * em,
    size: (_plot, labels) => em * (1 + 0.6 * Math.max(2, ...(labels ?? []).map(({ length }) => length))),
  };
  const fromZero: uPlot.Range.Function = (_plot, _least, most) => [
    0,
    1.15 * (Math.max(most, reaches ?? 0) || 1),
  ];
  const counted = series.some(({ rightAxis: counts }) => counts);
  const log = logarithmic ? { distr: 3 } : {};
  return {
    width: 100,
    height: 100,
    padding: [8, counted ? 0 : 14, 0, 0],
    legend: { show: false },
    cursor: { y: false, drag: { x: false } },
    scales: {
      x: { time: false, ...log },
      y: reaches === undefined ? log : { range: fromZero },
      counts: { range: (_plot, _least, most) => [0, 2 * (most || 1)] },
    },
    axes: [
      {
        ...AXIS,
        font,
        size: 1.7 * em,
        space: 3.7 * em,
        label: xLabel,
        labelSize: 1.25 * em,
        labelFont: font,
      },
      upright,
      ...(counted
        ? [
            {
              ...upright,
              scale: "counts",
              side: 1,
              incrs: [1, 2, 5, 10, 50, 100, 1000, 1e4, 1e5],
              grid: { show: false },
            },
          ]
        : []),
    ],
    series: [
      {},
      ...series.map(({ label, colour, dashed, rightAxis: counts }) => ({
        label,
        stroke: colour,
        width: counts ? 1 : 1.5,
        dash: dashed ? [5, 4] : undefined,
        scale: counts ? "counts" : "y",
        paths: stepped ? uPlot.paths.stepped?.({ align: -1 }) : undefined,
        points: { show: !!logarithmic, fill: colour },
      })),
    ],
  };
}

/** A uPlot chart that fills its box, under a title and a legend that shows the values at the cursor. */
export class Plot {
  readonly element: HTMLElement;
  /** For buttons beside the title. */
  readonly heading: HTMLElement;
  chart: Chart | undefined;
  readonly #title = h("strong");
  readonly #legend = h("div", { class: "legend" });
  readonly #box = h("div", { class: "plot-box", role: "img" });
  #plot: uPlot | undefined;
  #shape = "";

  constructor() {
    this.heading = h("div", { class: "plot-heading" }, this.#title);
    this.element = h("div", { class: "plot" }, this.heading, this.#legend, this.#box);
    new ResizeObserver(() => this.#fit()).observe(this.#box);
  }

  show(chart: Chart): void {
    const data: uPlot.AlignedData = [chart.x, ...chart.series.map(({ values }) => values)];
    const em = Number.parseFloat(getComputedStyle(this.element).fontSize) || 12;
    const shape = JSON.stringify([
      em,
      chart.title,
      chart.axisSpansTo,
      chart.series.map(({ label, colour }) => [label, colour]),
    ]);
    this.chart = chart;
    if (this.#plot && shape === this.#shape) {
      this.#plot.setData(data);
      return;
    }
    this.#shape = shape;
    setText(this.#title, chart.title);
    this.#box.ariaLabel = `Chart: ${chart.title} against ${chart.xLabel}`;
    const entries = chart.series.map(({ label, colour, dashed }) => {
      const entry = h("span", { class: dashed ? "dashed" : undefined }, label);
      entry.style.setProperty("--series", colour);
      return entry;
    });
    this.#legend.replaceChildren(...entries);
    const setCursor = ({ cursor, data: columns }: uPlot): void => {
      for (const [index, { label }] of chart.series.entries()) {
        const value = typeof cursor.idx === "number" ? columns[index + 1][cursor.idx] : undefined;
        setText(entries[index], typeof value === "number" ? `${label} ${formatNumber(value)}` : label);
      }
    };
    this.#plot?.destroy();
    this.#plot = new uPlot({ ...optionsFor(chart, em), hooks: { setCursor: [setCursor] } }, data, this.#box);
    this.#fit();
  }

  dispose(): void {
    this.#plot?.destroy();
    this.element.remove();
  }

  #fit(): void {
    const { clientWidth: width, clientHeight: height } = this.#box;
    if (width > 0 && height > 0) this.#plot?.setSize({ width, height });
  }
}
