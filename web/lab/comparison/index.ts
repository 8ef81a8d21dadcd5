export { Comparison, type ComparisonOptions, type ComparisonView, type Verdict } from "./comparison.ts";
export { sampledRanges } from "./sample.ts";
export { Trace, type TraceKeeps } from "./trace.ts";
