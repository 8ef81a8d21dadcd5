import type { RowLimit } from "../../lab/comparison/index.ts";
import { buildComparisonCharts, buildFrameChart, type Chart, WHOLE_RUN } from "../../lab/report/index.ts";
import { getMessage } from "../../util/text/index.ts";
import type { Plot } from "../charts/index.ts";
import { createButton, h } from "../dom/index.ts";
import type { Player } from "../player/index.ts";

/** A lesson's text is about single frames, which would be too close together to see in a chart of the whole run. */
const LATEST_FRAMES: RowLimit = { max: 600, keeps: "latest" };

/** The live charts under the picture. */
export class ChartsDrawer {
  readonly element = h("div", { class: "drawer", role: "region", "aria-label": "Charts", tabindex: 0 });
  readonly toggle = createButton("Charts", () => this.setOpen(!!this.element.hidden), {
    title: "Show or hide live charts of the lanes' motion and frame times (C).",
  });
  /** A lesson shows only the charts whose titles match this. */
  titleFilter: RegExp | undefined;
  /** It is called when the drawer opens. */
  onOpen = (): void => {};
  readonly #player: Player;
  readonly #plots: Plot[] = [];
  readonly #nextLaneButton = createButton("Next lane", () => this.#showNextLane(), {
    title: "Chart the next lane's frame times.",
  });
  #frameChartLane = 0;
  /** The chart library is loaded when the drawer first opens, since the first screen has no chart. */
  #createPlot: ((getFullChart: () => Chart) => Plot) | undefined;

  constructor(player: Player) {
    this.#player = player;
    this.setOpen(false);
    player.on("readout", () => this.#update());
  }

  setOpen(open: boolean): void {
    this.element.hidden = !open;
    this.toggle.ariaPressed = String(open);
    if (open) this.onOpen();
    if (open && !this.#createPlot) void this.#loadChartLibrary();
    this.#update();
  }

  async #loadChartLibrary(): Promise<void> {
    try {
      this.#createPlot = (await import("../charts/index.ts")).createExportablePlot;
    } catch (error) {
      this.#player.showMessage(
        `The charts could not be loaded, so reload the page: ${getMessage(error)}`,
        true,
      );
    }
    this.#update();
  }

  #showNextLane(): void {
    this.#frameChartLane++;
    this.#update();
  }

  #buildCharts(limit?: RowLimit): { charts: Chart[]; frameChart: Chart } {
    const { run } = this.#player;
    const frameLimit = limit && this.titleFilter ? LATEST_FRAMES : limit;
    const frameChart = buildFrameChart(run, this.#frameChartLane % run.lanes.length, frameLimit);
    const all = [...buildComparisonCharts(run, limit), frameChart];
    return { charts: all.filter(({ title }) => this.titleFilter?.test(title) ?? true), frameChart };
  }

  #update(): void {
    if (this.element.hidden || !this.#createPlot) return;
    const { run } = this.#player;
    const { charts, frameChart } = this.#buildCharts(WHOLE_RUN);
    for (const plot of this.#plots.splice(charts.length)) plot.dispose();
    for (const [index, chart] of charts.entries()) {
      if (!this.#plots[index]) {
        this.#plots[index] = this.#createPlot(() => this.#buildCharts().charts[index]);
        this.element.append(this.#plots[index].element);
      }
      const plot = this.#plots[index];
      plot.show(chart);
      if (chart === frameChart && this.#nextLaneButton.parentNode !== plot.heading)
        plot.heading.lastChild?.before(this.#nextLaneButton);
    }
    this.#nextLaneButton.hidden = run.lanes.length === 1 || !charts.includes(frameChart);
  }
}
