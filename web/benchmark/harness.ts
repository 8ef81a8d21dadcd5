// Runs the benchmark. For each case it starts the contenders, checks that they agree, and times them in
// interleaved rounds. The command and the Benchmark tab both use it.
import packageFile from "../../package.json" with { type: "json" };
import { loadScene, type Thread } from "../sim/index.ts";
import type { BenchmarkCase } from "./case.ts";
import { ContenderClient } from "./contender-client.ts";
import { listContenderConfigs } from "./contenders.ts";
import {
  type BenchmarkReport,
  type ContenderResult,
  findFastest,
  isTooNoisy,
  type MachineInfo,
  summariseRounds,
} from "./results.ts";
import { verifyContenders } from "./verify.ts";

export interface HarnessOptions {
  /** Starts contender-worker.ts in a new thread. */
  startWorker(): Thread;
  machine: MachineInfo;
  /** The number of threads for `simd-threads`. The default is the number of cores, clamped to 2–8. */
  threads?: number;
  /** The number of timed rounds for each case. */
  rounds?: number;
  /** False to take exactly that many. */
  addsRoundsIfNoisy?: boolean;
  /** How long each contender runs in one round, in milliseconds of wall-clock time. */
  roundMs?: number;
  signal?: AbortSignal;
  /** Called before each case, and once more at the end with no `nextCase`. */
  onProgress?(fractionDone: number, nextCase: BenchmarkCase | undefined, report: BenchmarkReport): void;
}

// These two defaults trade precision for time: a run over every scene takes about a minute.
export const DEFAULT_ROUNDS = 5;
const DEFAULT_ROUND_MS = 8;
/** Untimed rounds that let the JIT compile each contender's loops. They go on while the last was this much shorter than any before. */
const WARM_UP_ROUNDS = { min: 2, max: 8 };
const STILL_SPEEDING_UP = 0.85;
/** A case that is too noisy to call gets up to this many times as many. */
const MAX_EXTRA_ROUNDS_FACTOR = 3;
/** The length of a warm-up round, as a multiple of the length of a timed round. */
const WARM_UP_LENGTH_FACTOR = 2;
/** With fewer threads than this, `simd-threads` would only repeat `simd`. */
const MIN_DEFAULT_THREADS = 2;
/** Every case starts its threads afresh, so this limits the start-up cost on a machine with many cores. */
const MAX_DEFAULT_THREADS = 8;

async function timeEach(
  clients: readonly ContenderClient[],
  round: number,
  roundMs: number,
  signal?: AbortSignal,
): Promise<void> {
  for (let turn = 0; turn < clients.length; turn++) {
    signal?.throwIfAborted();
    // The order rotates, so that the same contender does not go first in every round.
    const client = clients[(round + turn) % clients.length];
    client.roundTimes.push(await client.timeRound(roundMs));
  }
}

/** Optimised code is compiled in the background, and until it is ready a contender can be several times slower. */
async function warmUp(
  clients: readonly ContenderClient[],
  { roundMs = DEFAULT_ROUND_MS, signal }: HarnessOptions,
): Promise<void> {
  const isSpeedingUp = ({ roundTimes }: ContenderClient): boolean =>
    roundTimes.length < WARM_UP_ROUNDS.min ||
    (roundTimes.at(-1) as number) < STILL_SPEEDING_UP * Math.min(...roundTimes.slice(0, -1));
  for (let round = 0; round < WARM_UP_ROUNDS.max; round++)
    await timeEach(clients.filter(isSpeedingUp), round, WARM_UP_LENGTH_FACTOR * roundMs, signal);
  for (const { roundTimes } of clients) roundTimes.length = 0;
}

/** `js-tuned` runs with both float widths, and only the faster of its two results is reported. */
function keepFastestVariants(results: readonly ContenderResult[]): ContenderResult[] {
  return results.filter((result) => {
    const variants = results.filter(({ contender }) => contender === result.contender);
    return result === findFastest(variants);
  });
}

async function runCase(
  benchmarkCase: BenchmarkCase,
  options: HarnessOptions,
): Promise<{ results: ContenderResult[]; warnings: string[] }> {
  const { startWorker, machine, signal } = options;
  const threads =
    options.threads ?? Math.min(Math.max(machine.cores, MIN_DEFAULT_THREADS), MAX_DEFAULT_THREADS);
  const configs = listContenderConfigs(benchmarkCase, threads);
  const clients = configs.map((config) => new ContenderClient(config, startWorker()));
  const stopAll = (): void => {
    for (const client of clients) client.stop();
  };
  signal?.addEventListener("abort", stopAll);
  try {
    // The user's code goes first and alone, so that a mistake in it is reported at once.
    const users = await clients.find(({ config }) => config.contender === "yours")?.prepare(benchmarkCase);
    const replies = await Promise.all(
      clients.map((client) =>
        users && client.config.contender === "yours" ? users : client.prepare(benchmarkCase),
      ),
    );
    verifyContenders(
      benchmarkCase,
      configs.map(({ contender }) => contender),
      replies.map(({ sample }) => sample),
    );

    // The texts are too long to repeat in every result.
    const { source: _source, against: _against, ...caseWithoutTexts } = benchmarkCase;
    const summarise = (): ContenderResult[] =>
      keepFastestVariants(
        clients.map(({ config, roundTimes }, index) => ({
          ...caseWithoutTexts,
          contender: config.contender,
          threads: replies[index].threads,
          ...summariseRounds(roundTimes, benchmarkCase.bodies),
        })),
      );
    const { rounds = DEFAULT_ROUNDS, roundMs = DEFAULT_ROUND_MS, addsRoundsIfNoisy = true } = options;
    const maxRounds = addsRoundsIfNoisy ? MAX_EXTRA_ROUNDS_FACTOR * rounds : rounds;
    await warmUp(clients, options);
    for (let round = 0; round < rounds || (round < maxRounds && isTooNoisy(summarise())); round++)
      await timeEach(clients, round, roundMs, signal);
    return { results: summarise(), warnings: replies.flatMap(({ warnings }) => warnings) };
  } finally {
    signal?.removeEventListener("abort", stopAll);
    stopAll();
  }
}

export function createEmptyReport(machine: MachineInfo): BenchmarkReport {
  return {
    environment: { ...machine, version: packageFile.version },
    results: [],
    notes: [],
    cancelled: false,
  };
}

/** Times every contender on every case. If it is cancelled, the report holds the cases that finished. */
export async function runBenchmark(
  cases: readonly BenchmarkCase[],
  options: HarnessOptions,
): Promise<BenchmarkReport> {
  const report = createEmptyReport(options.machine);
  try {
    for (const [index, benchmarkCase] of cases.entries()) {
      options.signal?.throwIfAborted();
      await loadScene(benchmarkCase);
      options.onProgress?.(index / cases.length, benchmarkCase, report);
      const { results, warnings } = await runCase(benchmarkCase, options);
      report.results.push(...results);
      report.notes = [...new Set([...report.notes, ...warnings])];
    }
  } catch (error) {
    if (!options.signal?.aborted) throw error;
    report.cancelled = true;
  }
  options.onProgress?.(1, undefined, report);
  return report;
}
