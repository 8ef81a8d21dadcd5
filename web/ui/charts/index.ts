export { exportablePlot } from "./exportable-plot.ts";
export { Plot } from "./plot.ts";
