// The benchmark's results and their statistics. The keys of these types are the keys of `bench --json`.
import { median } from "../util/statistics.ts";
import type { BenchmarkCase } from "./case.ts";
import { type Contender, isJavaScript } from "./contenders.ts";

export interface MachineInfo {
  /** The JavaScript runtime and its version, such as "Chrome 156". */
  engine: string;
  cpu: string;
  cores: number;
}

/** One contender's timing on one case. */
export interface ContenderResult extends Omit<BenchmarkCase, "source"> {
  contender: Contender;
  threads: number;
  /** Nanoseconds per body per step: the median of `rounds`. */
  nsPerBodyStep: number;
  /** Half the interquartile range of `rounds`, as a fraction of their median. */
  spread: number;
  /** Nanoseconds per body per step in each timed round, in order. */
  rounds: number[];
}

export interface BenchmarkReport {
  /** The machine, and the version of Timestep Lab. */
  environment: MachineInfo & { version: string };
  results: ContenderResult[];
  /** Warnings for the user, with no duplicates. */
  notes: string[];
  cancelled: boolean;
}

export interface Speedup {
  /** The baseline's time divided by the contender's, so a value above 1 means that the contender is faster. */
  ratio: number;
  /** True if the difference is too small or too inconsistent to name a winner. */
  isWithinNoise: boolean;
}

/** A difference in speed below this fraction counts as noise, even if every round shows it. */
export const MIN_SIGNIFICANT_DIFFERENCE = 0.05;
/** A speedup also counts as noise if at least this fraction of the rounds had the opposite winner. */
export const NOISY_ROUND_FRACTION = 0.25;

/** Converts a contender's round times to its statistics, rounded to keep the JSON readable. */
export function summariseRounds(
  msPerStep: readonly number[],
  bodies: number,
): Pick<ContenderResult, "nsPerBodyStep" | "spread" | "rounds"> {
  const rounds = msPerStep.map((ms) => Number(((1e6 * ms) / bodies).toPrecision(4)));
  const sorted = rounds.toSorted((a, b) => a - b);
  const quartileIndex = Math.floor(rounds.length / 4);
  const interquartileRange = sorted[rounds.length - 1 - quartileIndex] - sorted[quartileIndex];
  const nsPerBodyStep = median(rounds);
  const spread = Number((interquartileRange / 2 / nsPerBodyStep).toFixed(3));
  return { nsPerBodyStep, spread, rounds };
}

/** Returns one list of results for each case, in the order in which the cases ran. */
export function groupByCase(results: readonly ContenderResult[]): ContenderResult[][] {
  const groups = new Map<string, ContenderResult[]>();
  for (const result of results) {
    const key = [result.scene, result.integrator, result.bodies, Boolean(result.frame)].join();
    groups.set(key, [...(groups.get(key) ?? []), result]);
  }
  return [...groups.values()];
}

export function findFastest(results: readonly ContenderResult[]): ContenderResult {
  return results.reduce((fastest, result) =>
    result.nsPerBodyStep < fastest.nsPerBodyStep ? result : fastest,
  );
}

export function findFastestJavaScript(caseResults: readonly ContenderResult[]): ContenderResult {
  return findFastest(caseResults.filter(({ contender }) => isJavaScript(contender)));
}

/** Takes the median of the ratios within each round, which cancels slow drift in the machine's speed. */
export function computeSpeedup(result: ContenderResult, baseline: ContenderResult): Speedup {
  const roundRatios = result.rounds.map((ns, round) => baseline.rounds[round] / ns);
  const ratio = median(roundRatios);
  const roundsWon = roundRatios.filter((roundRatio) => roundRatio > 1).length;
  const opposingRounds = ratio > 1 ? roundRatios.length - roundsWon : roundsWon;
  const isInconsistent = opposingRounds >= NOISY_ROUND_FRACTION * roundRatios.length;
  const isSmall = Math.abs(Math.log(ratio)) < MIN_SIGNIFICANT_DIFFERENCE;
  return { ratio, isWithinNoise: isInconsistent || isSmall };
}
