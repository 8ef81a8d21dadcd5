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
export interface ContenderResult extends Omit<BenchmarkCase, "source" | "against"> {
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
  /** `noisy` means that the rounds disagree too much to say whether the speeds differ. */
  outcome: "different" | "same" | "noisy";
}

/** Speeds within this fraction of each other count as the same, even if every round shows the difference. */
export const MIN_SIGNIFICANT_DIFFERENCE = 0.05;
/** A larger difference is too noisy to call if at least this fraction of the rounds had the opposite winner. */
export const NOISY_ROUND_FRACTION = 0.25;

/** So is one whose two estimates, from the medians and from the rounds one by one, are further apart than this factor. */
const MAX_ESTIMATE_RATIO = 1.25;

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

export function findResult(
  caseResults: readonly ContenderResult[],
  name: Contender,
): ContenderResult | undefined {
  return caseResults.find(({ contender }) => contender === name);
}

/** The user's own code counts too. */
export function findFastestJavaScript(caseResults: readonly ContenderResult[]): ContenderResult {
  return findFastest(caseResults.filter(({ contender }) => isJavaScript(contender)));
}

/** What `simd` is measured against. The `js` contender is slowed by its f32 rounding, so a speedup over it alone would flatter WebAssembly. */
export function findRival(caseResults: readonly ContenderResult[]): ContenderResult {
  const hasBaseline = caseResults.some(({ contender }) => isJavaScript(contender) && contender !== "js");
  return hasBaseline
    ? findFastestJavaScript(caseResults)
    : (findResult(caseResults, "wasm") as ContenderResult);
}

export function isTooNoisy(caseResults: readonly ContenderResult[]): boolean {
  return (
    computeSpeedup(findResult(caseResults, "simd") as ContenderResult, findRival(caseResults)).outcome ===
    "noisy"
  );
}

/** Takes the median of the ratios within each round, which cancels slow drift in the machine's speed. */
export function computeSpeedup(result: ContenderResult, baseline: ContenderResult): Speedup {
  const roundRatios = result.rounds.map((ns, round) => baseline.rounds[round] / ns);
  const ratio = median(roundRatios);
  const roundsWon = roundRatios.filter((roundRatio) => roundRatio > 1).length;
  const opposingRounds = ratio > 1 ? roundRatios.length - roundsWon : roundsWon;
  const isInconsistent = opposingRounds >= NOISY_ROUND_FRACTION * roundRatios.length;
  const ratioOfMedians = baseline.nsPerBodyStep / result.nsPerBodyStep;
  const isSmall = (value: number): boolean => Math.abs(Math.log(value)) < MIN_SIGNIFICANT_DIFFERENCE;
  const roundsAgree = Math.max(result.spread, baseline.spread) < 2 * MIN_SIGNIFICANT_DIFFERENCE;
  if (isSmall(ratio) && isSmall(ratioOfMedians)) return { ratio, outcome: roundsAgree ? "same" : "noisy" };
  const estimatesAgree = Math.abs(Math.log(ratio / ratioOfMedians)) < Math.log(MAX_ESTIMATE_RATIO);
  if (estimatesAgree || opposingRounds > 0)
    return { ratio, outcome: isInconsistent || !estimatesAgree ? "noisy" : "different" };
  // Every round had the same winner, so only the margin is in doubt, and the smaller one is given.
  return {
    ratio: ratio > 1 ? Math.min(ratio, ratioOfMedians) : Math.max(ratio, ratioOfMedians),
    outcome: "different",
  };
}
