export * from "./findings.ts";
export { type BenchReport, type Environment, type HarnessOptions, type Result, runBench } from "./harness.ts";
export { type Case, CONTENDERS, planCases } from "./plan.ts";
