// The script inside a `stress --report` file. It draws the charts from the JSON that is embedded in the file.
import type { Chart } from "../../lab/report/index.ts";
import { Plot } from "../charts/plot.ts";
import { h } from "../dom/index.ts";

const charts = JSON.parse(document.getElementById("charts-data")?.textContent ?? "[]") as Chart[];
const grid = h("section", { class: "report-charts" });
document.querySelector("main")?.append(grid);
for (const chart of charts) {
  const plot = new Plot();
  grid.append(plot.element);
  plot.show(chart);
}
