export type { BenchmarkCase } from "./case.ts";
export { buildCauseRows, CAUSE_COLUMNS, CAUSE_TABLE_CAPTION } from "./causes.ts";
export { UserCodeError } from "./contender-client.ts";
export { CONTENDER_DESCRIPTIONS, CONTENDERS, type Contender, isJavaScript } from "./contenders.ts";
export {
  buildResultTable,
  describeCase,
  describeEnvironment,
  describeHeadline,
  describeSimdSpeedup,
  explainResultColumns,
  explainResultTerms,
  type GlossaryEntry,
  RESULT_TABLE_CAPTION,
} from "./format.ts";
export { createEmptyReport, DEFAULT_ROUNDS, type HarnessOptions, runBenchmark } from "./harness.ts";
export { planCases } from "./plan.ts";
export {
  type BenchmarkReport,
  type ContenderResult,
  computeSpeedup,
  findFastestJavaScript,
  findResult,
  groupByCase,
  type MachineInfo,
} from "./results.ts";
