import { buildComparisonCharts, buildFrameChart, type Chart } from "../../lab/report/index.ts";
import { getMessage } from "../../util/text/index.ts";
import type { Plot } from "../charts/index.ts";
import { button, h } from "../dom/index.ts";
import type { Player } from "../player/index.ts";

/** The live charts under the picture. */
export class ChartsDrawer {
  readonly element = h("div", { class: "drawer", role: "region", "aria-label": "Charts", tabindex: 0 });
  readonly toggle = button("Charts", () => this.setOpen(!!this.element.hidden));
  /** Lessons show only the charts that they speak of. */
  titleFilter: RegExp | undefined;
  readonly #player: Player;
  readonly #plots: Plot[] = [];
  readonly #nextLane = button("Next lane", () => {
    this.#lane++;
    this.#update();
  });
  #lane = 0;
  /** Loaded when the drawer first opens, since the first screen has no chart. */
  #newPlot: (() => Plot) | undefined;

  constructor(player: Player) {
    this.#player = player;
    this.setOpen(false);
    player.on("readout", () => this.#update());
  }

  setOpen(open: boolean): void {
    this.element.hidden = !open;
    this.toggle.ariaPressed = String(open);
    if (open && !this.#newPlot) void this.#load();
    this.#update();
  }

  async #load(): Promise<void> {
    try {
      this.#newPlot = (await import("../charts/index.ts")).exportablePlot;
    } catch (error) {
      this.#player.showMessage(
        `The charts could not be loaded, so reload the page: ${getMessage(error)}`,
        true,
      );
    }
    this.#update();
  }

  #update(): void {
    if (this.element.hidden || !this.#newPlot) return;
    const { run } = this.#player;
    const frames = buildFrameChart(run, this.#lane % run.lanes.length);
    const charts = [...buildComparisonCharts(run), frames].filter(
      ({ title }: Chart) => this.titleFilter?.test(title) ?? true,
    );
    for (const plot of this.#plots.splice(charts.length)) plot.dispose();
    for (const [index, chart] of charts.entries()) {
      if (!this.#plots[index]) {
        this.#plots[index] = this.#newPlot();
        this.element.append(this.#plots[index].element);
      }
      const plot = this.#plots[index];
      plot.show(chart);
      if (chart === frames && this.#nextLane.parentNode !== plot.heading)
        plot.heading.lastChild?.before(this.#nextLane);
    }
    this.#nextLane.hidden = run.lanes.length === 1 || !charts.includes(frames);
  }
}
