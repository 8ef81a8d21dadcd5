export { createExportablePlot } from "./exportable-plot.ts";
export { Plot } from "./plot.ts";
