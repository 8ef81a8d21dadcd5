export { type Chart, comparisonCharts, frameChart } from "./charts.ts";
export { LANE_COLOURS } from "./colours.ts";
export { toCsv } from "./csv.ts";
export { describeBasis, describeEngine, describeSurvey, SURVEY_KEY, surveyTable } from "./engines.ts";
export { type Account, explain, VERDICT_SIGNS } from "./explain.ts";
