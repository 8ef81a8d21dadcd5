// A benchmark's results in words and rows, for the terminal and the page alike.
import { median } from "../util/statistics.ts";
import { formatInteger, formatNumber } from "../util/text/index.ts";
import type { BenchReport, Result } from "./harness.ts";
import { type Case, CONTENDERS } from "./plan.ts";

export function describeCase({ scene, integrator, bodies, frame }: Case): string {
  return [scene, integrator, `${formatInteger(bodies)} bodies`, frame && "whole frame"]
    .filter(Boolean)
    .join(", ");
}

export function describeEnvironment({ environment: { version, engine, cpu, cores } }: BenchReport): string {
  return `Timestep Lab ${version}, ${engine}, ${cpu}, ${cores} cores`;
}

export function byCase(results: readonly Result[]): Result[][] {
  const cases = new Map<string, Result[]>();
  for (const result of results)
    cases.set(describeCase(result), [...(cases.get(describeCase(result)) ?? []), result]);
  return [...cases.values()];
}

export function fastestJs(results: readonly Result[]): Result {
  return results
    .filter(({ contender }) => contender.startsWith("js"))
    .reduce((a, b) => (b.nsPerBodyStep < a.nsPerBodyStep ? b : a));
}

/** How many times as fast one contender is as another, round by round. It is noise if the rounds disagree on the winner. */
export function speedUp(result: Result, baseline: Result): { ratio: number; noise: boolean } {
  const ratios = result.rounds.map((ns, round) => baseline.rounds[round] / ns);
  const ratio = median(ratios);
  const dissent = ratios.filter((each) => each > 1 !== ratio > 1).length;
  return { ratio, noise: 4 * dissent >= ratios.length || Math.abs(Math.log(ratio)) < 0.05 };
}

/** simd against the fastest JavaScript of the same case. */
export function verdictOn(results: readonly Result[]): string {
  // The bit-identical backend pays for its f32 rounding, so a ratio against it alone would flatter WASM.
  if (!results.some(({ contender }) => contender === "js-tuned")) return "not compared: no tuned JS";
  const js = fastestJs(results);
  const { ratio, noise } = speedUp(results.find(({ contender }) => contender === "simd") ?? js, js);
  const name = js.contender;
  if (noise) return `the same as ${name}, within noise`;
  return ratio > 1
    ? `${ratio.toFixed(1)}× as fast as ${name}`
    : `JS wins: ${name} is ${(1 / ratio).toFixed(1)}× as fast`;
}

export function resultTable(results: readonly Result[]): string[][] {
  const names = CONTENDERS.filter((name) => results.some(({ contender }) => contender === name));
  const rows = byCase(results).map((each) => [
    [each[0].scene, each[0].integrator, each[0].frame && "(whole frame)"].filter(Boolean).join(" "),
    formatInteger(each[0].bodies),
    ...names.map((name) => {
      const result = each.find(({ contender }) => contender === name);
      return result ? `${formatNumber(result.nsPerBodyStep)} ±${Math.round(100 * result.spread)}%` : "";
    }),
    verdictOn(each),
  ]);
  return [["Scene", "Bodies", ...names, "simd is"], ...rows];
}

export const METHOD =
  "Nanoseconds per body per step: the median of interleaved rounds, ± their spread. Small worlds stay on one thread. A whole frame also keeps, interpolates and packs the positions for drawing.";
