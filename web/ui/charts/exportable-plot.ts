import type { Chart } from "../../lab/report/index.ts";
import { createButton, download } from "../dom/index.ts";
import { Plot } from "./plot.ts";

async function saveAsCsv(chart: Chart): Promise<void> {
  // The CSV library is loaded on demand, since most visitors never save a chart.
  const { chartToCsv } = await import("../../lab/report/csv.ts");
  const fileName = chart.title.toLowerCase().replace(/\W+/g, "-").replace(/-$/, "");
  download(`${fileName}.csv`, chartToCsv(chart));
}

/** Creates a plot with a button that saves its data. `getFullChart` is for a plot that shows only some of its rows. */
export function createExportablePlot(getFullChart?: () => Chart): Plot {
  const plot = new Plot();
  const save = (): void => {
    if (plot.chart) void saveAsCsv(getFullChart?.() ?? plot.chart);
  };
  plot.heading.append(createButton("CSV", save, { title: "Save this chart's data as a CSV file." }));
  return plot;
}
