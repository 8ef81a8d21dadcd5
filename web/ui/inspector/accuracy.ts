// Plots each integrator's error against the step size, and where it turns unstable.
import {
  buildAccuracyCharts,
  buildAccuracyTable,
  explainAccuracy,
  measureAccuracy,
  NO_INTEGRATOR,
} from "../../lab/accuracy/index.ts";
import { getMessage } from "../../util/text/index.ts";
import { createExportablePlot } from "../charts/index.ts";
import { createButton, createTable, h } from "../dom/index.ts";
import { openScene } from "../panel/index.ts";
import { type Player, runInSlices } from "../player/index.ts";
import type { InspectorView } from "./view.ts";

export class Accuracy implements InspectorView {
  readonly element = h("div", { class: "inspector-columns" });
  readonly controls = [];
  readonly ignoresLane = true;
  readonly #player: Player;
  readonly #plots = [createExportablePlot(), createExportablePlot()];
  readonly #figures = h("div", {
    class: "accuracy-figures",
    tabindex: 0,
    role: "region",
    "aria-label": "Order and stability",
  });
  #measured: unknown[] = [];
  #cancellation = new AbortController();

  constructor(player: Player) {
    this.#player = player;
    this.element.append(...this.#plots.map(({ element }) => element), this.#figures);
  }

  update(): void {
    const { scene, experiment } = this.#player.run;
    const key = [scene, JSON.stringify(experiment.params), experiment.seed];
    if (key.every((part, i) => part === this.#measured[i])) return;
    this.#measured = key;
    this.#cancellation.abort();
    this.#cancellation = new AbortController();
    void this.#measure(this.#cancellation.signal);
  }

  async #measure(signal: AbortSignal): Promise<void> {
    const player = this.#player;
    const { scene, experiment } = player.run;
    for (const { element } of this.#plots) element.hidden = !scene.physics.integrators;
    if (!scene.physics.integrators) {
      const isInLesson = document.body.dataset.view !== "lanes";
      const button = createButton("Open the springs", () => void openScene(player, "springs"), {
        title: "Switch to the scene that shows this best.",
        hidden: isInLesson,
      });
      this.#figures.replaceChildren(h("p", {}, NO_INTEGRATOR), button);
      return;
    }
    this.#figures.replaceChildren(h("p", { class: "footnote" }, "Measuring…"));
    try {
      const report = await measureAccuracy(experiment, (work) => runInSlices(work, signal));
      signal.throwIfAborted();
      for (const [index, chart] of buildAccuracyCharts(report).entries()) this.#plots[index].show(chart);
      this.#figures.replaceChildren(
        createTable(buildAccuracyTable(report), "Order and stability of each integrator"),
        ...explainAccuracy(report).map((text) => h("p", { class: "footnote" }, text)),
      );
    } catch (error) {
      if (!signal.aborted) this.#figures.replaceChildren(h("p", {}, getMessage(error)));
    }
  }
}
