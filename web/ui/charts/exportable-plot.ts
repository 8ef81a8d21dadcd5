import { button, download } from "../dom/index.ts";
import { Plot } from "./plot.ts";

/** A plot with a button that saves its data. */
export function exportablePlot(): Plot {
  const plot = new Plot();
  const save = async (): Promise<void> => {
    const { chartToCsv } = await import("../../lab/report/csv.ts");
    const { chart } = plot;
    if (chart)
      download(`${chart.title.toLowerCase().replace(/\W+/g, "-").replace(/-$/, "")}.csv`, chartToCsv(chart));
  };
  plot.heading.append(button("CSV", () => void save(), { title: "Save this plot's data" }));
  return plot;
}
