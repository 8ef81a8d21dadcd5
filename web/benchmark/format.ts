// Turns benchmark results into the text and table rows that both the terminal and the page show.
import { formatCount, formatInteger, formatNumber, formatPercent } from "../util/text/index.ts";
import type { BenchmarkCase } from "./case.ts";
import { CONTENDER_DESCRIPTIONS, CONTENDERS, type Contender } from "./contenders.ts";
import {
  type BenchmarkReport,
  type ContenderResult,
  computeSpeedup,
  findFastestJavaScript,
  groupByCase,
  MIN_SIGNIFICANT_DIFFERENCE,
  NOISY_ROUND_FRACTION,
} from "./results.ts";

export type GlossaryEntry = readonly [term: string, explanation: string];

export const RESULT_TABLE_CAPTION =
  "Times are in nanoseconds per body per step, so lower is faster. Each is the median of several rounds.";

const WITHIN_NOISE = "within noise";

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

/** Compares `simd` with the fastest JavaScript on one case. The text completes the sentence "simd is …". */
export function describeSimdSpeedup(caseResults: readonly ContenderResult[]): string {
  const simd = caseResults.find(({ contender }) => contender === "simd");
  const hasTunedBaseline = caseResults.some(({ contender }) => contender === "js-tuned");
  // The `js` contender is slowed by its f32 rounding, so a speedup over it alone would flatter WebAssembly.
  if (!simd || !hasTunedBaseline) return "not compared (no js-tuned version)";
  const baseline = findFastestJavaScript(caseResults);
  const { ratio, isWithinNoise } = computeSpeedup(simd, baseline);
  if (isWithinNoise) return `as fast as ${baseline.contender}, ${WITHIN_NOISE}`;
  if (ratio > 1) return `${ratio.toFixed(1)}× as fast as ${baseline.contender}`;
  return `slower than ${baseline.contender}, taking ${(1 / ratio).toFixed(1)}× as long`;
}

function formatTiming({ nsPerBodyStep, spread }: ContenderResult): string {
  return `${formatNumber(nsPerBodyStep)} ±${Math.round(100 * spread)}%`;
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
    ["Speedup of simd", "The speed of simd as a multiple of the speed of the fastest JavaScript."],
  ];
}

/** Returns a header row and then one row for each case, with a column for each contender that ran. */
export function buildResultTable(results: readonly ContenderResult[]): string[][] {
  const contenders = listContenders(results);
  const rows = groupByCase(results).map((caseResults) => {
    const { scene, integrator, bodies, frame } = caseResults[0];
    const label = [scene, integrator, frame && "whole frame"].filter(Boolean).join(", ");
    const timings = contenders.map((name) => {
      const result = caseResults.find(({ contender }) => contender === name);
      return result ? formatTiming(result) : "";
    });
    return [label, formatInteger(bodies), ...timings, describeSimdSpeedup(caseResults)];
  });
  return [explainResultColumns(results).map(([heading]) => heading), ...rows];
}

/** Explains the terms that appear in the result table's cells. */
export function explainResultTerms(results: readonly ContenderResult[]): GlossaryEntry[] {
  const entries: GlossaryEntry[] = [
    ["±", "How much the rounds varied: half their interquartile range, as a percentage of the median."],
  ];
  if (groupByCase(results).some((group) => describeSimdSpeedup(group).endsWith(WITHIN_NOISE))) {
    const difference = formatPercent(MIN_SIGNIFICANT_DIFFERENCE);
    const opposing = formatPercent(NOISY_ROUND_FRACTION);
    entries.push([
      WITHIN_NOISE,
      `The two speeds are within ${difference} of each other, or each won at least ${opposing} of the rounds.`,
    ]);
  }
  if (results.some(({ frame }) => frame))
    entries.push(["whole frame", "One step, plus interpolating the positions and packing them for drawing."]);
  return entries;
}
