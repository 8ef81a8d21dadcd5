export * from "./comparison.ts";
export { sampledRanges } from "./sample.ts";
export { Trace, type TraceKeeps } from "./trace.ts";
