export { buildComparisonCharts, buildFrameChart, type Chart } from "./charts.ts";
export { LANE_COLOURS } from "./colours.ts";
export { toCsv } from "./csv.ts";
export { buildSurveyTable, describeBasis, describeEngine, describeSurvey, SURVEY_LEGEND } from "./engines.ts";
export { explainVerdict, VERDICT_SIGNS, type VerdictExplanation } from "./explain.ts";
