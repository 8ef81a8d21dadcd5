// Turns benchmark results into the text and table rows that both the terminal and the page show.

import { getScene } from "../sim/index.ts";
import {
  formatCount,
  formatInteger,
  formatNumber,
  formatPercent,
  joinSentences,
} from "../util/text/index.ts";
import type { BenchmarkCase } from "./case.ts";
import { CONTENDER_DESCRIPTIONS, CONTENDERS, type Contender } from "./contenders.ts";
import {
  type BenchmarkReport,
  type ContenderResult,
  computeSpeedup,
  findResult,
  findRival,
  groupByCase,
  isTooNoisy,
  MIN_SIGNIFICANT_DIFFERENCE,
} from "./results.ts";

export type GlossaryEntry = readonly [term: string, explanation: string];

export const RESULT_TABLE_CAPTION =
  "Times are in nanoseconds per body per step, so lower is faster. Each is the median of several rounds.";

const TOO_NOISY = "too noisy to tell";

/** For example, "fountain (1,000 bodies, rk4 integrator)". */
export function describeCase({ scene, integrator, bodies, frame }: BenchmarkCase): string {
  const details = [formatCount(bodies, "body", "bodies")];
  if (integrator) details.push(`${integrator} integrator`);
  if (frame) details.push("whole frame");
  return `${scene} (${details.join(", ")})`;
}

export function describeEnvironment({ environment }: BenchmarkReport): string {
  const { version, engine, cpu, cores } = environment;
  return `Measured with Timestep Lab ${version} in ${engine}, on ${cpu} with ${formatCount(cores, "core")}.`;
}

/** Such as "2.1× as fast as js-tuned". */
function describeSpeedup(result: ContenderResult, baseline: ContenderResult): string {
  const { ratio, outcome } = computeSpeedup(result, baseline);
  if (outcome === "noisy") return `${TOO_NOISY} from ${baseline.contender}`;
  if (outcome === "same")
    return `within ${formatPercent(MIN_SIGNIFICANT_DIFFERENCE)} of ${baseline.contender}`;
  if (ratio > 1) return `${ratio.toFixed(1)}× as fast as ${baseline.contender}`;
  return `${(1 / ratio).toFixed(1)}× as slow as ${baseline.contender}`;
}

function describeThreads(threaded: ContenderResult, simd: ContenderResult): string {
  const subject = `Running on ${threaded.threads} threads`;
  if (computeSpeedup(threaded, simd).outcome === "noisy")
    return `${subject} varied too much from round to round to give a figure.`;
  return `${subject} is ${describeSpeedup(threaded, simd)}.`;
}

/** Compares `simd` with its rival on one case. The text completes the sentence "simd is …". */
export function describeSimdSpeedup(caseResults: readonly ContenderResult[]): string {
  return describeSpeedup(findResult(caseResults, "simd") as ContenderResult, findRival(caseResults));
}

/** Sums up one case of the table: the one with its scene's default number of bodies, or else the largest. */
export function describeHeadline(results: readonly ContenderResult[]): string {
  const cases = groupByCase(results).filter(([{ scene }]) => scene === results[0].scene);
  if (cases.length === 0) return "";
  const usual = cases.find(([result]) => result.bodies === getScene(result).physics.bodies.default);
  const main = usual ?? cases.reduce((a, b) => (b[0].bodies > a[0].bodies ? b : a));
  const [simd, threaded, tuned, yours] = (["simd", "simd-threads", "js-tuned", "yours"] as const).map(
    (name) => findResult(main, name),
  );
  return joinSentences([
    `On ${describeCase(main[0])}, simd is ${describeSimdSpeedup(main)}.`,
    simd && threaded && threaded.threads > 1 && describeThreads(threaded, simd),
    yours && tuned && `Your JavaScript is ${describeSpeedup(yours, tuned)}.`,
    findRival(main).contender === "wasm" && "This case has no tuned JavaScript to compare with.",
  ]);
}

/** The spread is rounded up, since no measurement is exact. */
function formatTiming({ nsPerBodyStep, spread }: ContenderResult): string {
  return `${formatNumber(nsPerBodyStep)} ±${Math.max(Math.ceil(100 * spread), 1)}%`;
}

export function describeRow({ scene, integrator, frame }: ContenderResult): string {
  return [scene, integrator, frame && "whole frame"].filter(Boolean).join(", ");
}

function listContenders(results: readonly ContenderResult[]): Contender[] {
  return CONTENDERS.filter((name) => results.some(({ contender }) => contender === name));
}

/** The heading of each column of the result table, with its explanation. */
export function explainResultColumns(results: readonly ContenderResult[]): GlossaryEntry[] {
  return [
    ["Scene", "The scene that was timed, and its integrator if it has a choice of them."],
    ["Bodies", "The number of bodies in the world."],
    ...listContenders(results).map((name): GlossaryEntry => [name, CONTENDER_DESCRIPTIONS[name]]),
    [
      "Speedup of simd",
      "The speed of simd against the fastest JavaScript, or against wasm where there is no tuned JavaScript. It is the median of the ratios within each round, so it can differ from the ratio of the cells.",
    ],
  ];
}

/** Returns a header row and then one row for each case, with a column for each contender that ran. */
export function buildResultTable(results: readonly ContenderResult[]): string[][] {
  const contenders = listContenders(results);
  const rows = groupByCase(results).map((caseResults) => {
    const timings = contenders.map((name) => {
      const result = findResult(caseResults, name);
      return result ? formatTiming(result) : "";
    });
    return [
      describeRow(caseResults[0]),
      formatInteger(caseResults[0].bodies),
      ...timings,
      describeSimdSpeedup(caseResults),
    ];
  });
  return [explainResultColumns(results).map(([heading]) => heading), ...rows];
}

/** Explains the terms that appear in the result table's cells. */
export function explainResultTerms(results: readonly ContenderResult[]): GlossaryEntry[] {
  const entries: GlossaryEntry[] = [
    ["±", "How much the rounds varied: half their interquartile range, as a percentage of the median."],
  ];
  if (groupByCase(results).some(isTooNoisy))
    entries.push([
      TOO_NOISY,
      "The rounds disagreed with one another. Close other programs, and run it again.",
    ]);
  if (results.some(({ frame }) => frame))
    entries.push(["whole frame", "One step, plus interpolating the positions and packing them for drawing."]);
  return entries;
}
