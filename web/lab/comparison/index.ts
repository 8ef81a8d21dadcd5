export * from "./comparison.ts";
export { chooseSampleRanges } from "./sample.ts";
export { type Retention, TimeSeries } from "./time-series.ts";
