export { buildComparisonCharts, buildFrameChart, type Chart, WHOLE_RUN } from "./charts.ts";
export { EXACT_COLOUR, LANE_COLOUR_NAMES, LANE_COLOURS } from "./colours.ts";
export { toCsv } from "./csv.ts";
export type { SuggestedChange } from "./divergence.ts";
export {
  buildSurveyTable,
  describeBasis,
  describeEngine,
  describeSurvey,
  measureLag,
  SURVEY_LEGEND,
} from "./engines.ts";
export { explainVerdict, type VerdictExplanation } from "./explain.ts";
export { describeDifference } from "./measure.ts";
export { TERMS, type Term, VERDICT_MEANINGS } from "./terms.ts";
export { type Dependency, describeVerdict, VERDICT_SIGNS } from "./verdict-label.ts";
