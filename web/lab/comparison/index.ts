export * from "./comparison.ts";
export { chooseSampleRanges } from "./sample.ts";
export { POSITION } from "./spread.ts";
export { type RowLimit, TimeSeries } from "./time-series.ts";
