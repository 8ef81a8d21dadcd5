export type { BenchmarkCase } from "./case.ts";
export { CONTENDER_DESCRIPTIONS, CONTENDERS, type Contender, isJavaScript } from "./contenders.ts";
export {
  buildResultTable,
  describeCase,
  describeEnvironment,
  describeSimdSpeedup,
  explainResultColumns,
  explainResultTerms,
  type GlossaryEntry,
  RESULT_TABLE_CAPTION,
} from "./format.ts";
export { DEFAULT_ROUNDS, type HarnessOptions, runBenchmark } from "./harness.ts";
export { planCases } from "./plan.ts";
export {
  type BenchmarkReport,
  type ContenderResult,
  computeSpeedup,
  findFastestJavaScript,
  groupByCase,
  type MachineInfo,
} from "./results.ts";
