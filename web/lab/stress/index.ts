export { runMatrix } from "./matrix.ts";
export type { LaneReport, StressReport } from "./report.ts";
export { runExperiment, type StressOptions, stress } from "./stress.ts";
export { buildLaneTable, describeRun, describeSpread, LANE_TABLE_LEGEND } from "./summary.ts";
