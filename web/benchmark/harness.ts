// Runs the benchmark. For each case it starts the contenders, checks that they agree, and times them in
// interleaved rounds. The command and the Benchmark tab both use it.
import packageFile from "../../package.json" with { type: "json" };
import { loadScene, type Thread } from "../sim/index.ts";
import type { BenchmarkCase } from "./case.ts";
import { type ContenderConfig, listContenderConfigs } from "./contenders.ts";
import type { ContenderReply, ContenderRequest, PreparedReply, TimedReply } from "./protocol.ts";
import {
  type BenchmarkReport,
  type ContenderResult,
  findFastest,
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
  /** How long each contender runs in one round, in milliseconds of wall-clock time. */
  roundMs?: number;
  signal?: AbortSignal;
  /** Called before each case, and once more at the end with no `nextCase`. */
  onProgress?(fractionDone: number, nextCase: BenchmarkCase | undefined, report: BenchmarkReport): void;
}

// These two defaults trade precision for time: a run over every scene takes about a minute.
export const DEFAULT_ROUNDS = 5;
const DEFAULT_ROUND_MS = 8;
/** Untimed rounds that let the JIT compile each contender's loops and let the batch size settle. */
const WARM_UP_ROUNDS = 2;
/** The length of a warm-up round, as a multiple of the length of a timed round. */
const WARM_UP_LENGTH_FACTOR = 2;
/** With fewer threads than this, `simd-threads` would only repeat `simd`. */
const MIN_DEFAULT_THREADS = 2;
/** Every case starts its threads afresh, so this limits the start-up cost on a machine with many cores. */
const MAX_DEFAULT_THREADS = 8;

/** The harness's handle on a contender's worker thread. It allows one request at a time. */
class ContenderClient {
  readonly config: ContenderConfig;
  /** The milliseconds per step in each timed round so far. */
  readonly roundTimes: number[] = [];
  readonly #thread: Thread;
  #resolveReply: (reply: ContenderReply) => void = () => {};

  constructor(config: ContenderConfig, thread: Thread) {
    this.config = config;
    this.#thread = thread;
    thread.listen((reply) => this.#resolveReply(reply as ContenderReply));
    thread.onFailure((error) => this.#resolveReply({ error }));
  }

  prepare(benchmarkCase: BenchmarkCase): Promise<PreparedReply> {
    return this.#send({ prepare: { ...benchmarkCase, ...this.config } });
  }

  /** Returns the milliseconds per step. */
  async timeRound(roundMs: number): Promise<number> {
    const { msPerStep } = await this.#send<TimedReply>({ roundMs });
    return msPerStep;
  }

  /** Ends the thread. A request that is still waiting for its reply is rejected. */
  stop(): void {
    this.#resolveReply({ error: "Its thread was stopped." });
    this.#thread.stop();
  }

  async #send<Reply extends ContenderReply>(request: ContenderRequest): Promise<Reply> {
    const reply = await new Promise<ContenderReply>((resolve) => {
      this.#resolveReply = resolve;
      this.#thread.post(request);
    });
    if ("error" in reply) throw new Error(`The ${this.config.contender} contender failed: ${reply.error}`);
    return reply as Reply;
  }
}

async function runRounds(clients: readonly ContenderClient[], options: HarnessOptions): Promise<void> {
  const { rounds = DEFAULT_ROUNDS, roundMs = DEFAULT_ROUND_MS, signal } = options;
  for (let round = 0; round < WARM_UP_ROUNDS + rounds; round++) {
    const isWarmUp = round < WARM_UP_ROUNDS;
    for (let turn = 0; turn < clients.length; turn++) {
      signal?.throwIfAborted();
      // The order rotates, so that the same contender does not go first in every round.
      const client = clients[(round + turn) % clients.length];
      const msPerStep = await client.timeRound(isWarmUp ? WARM_UP_LENGTH_FACTOR * roundMs : roundMs);
      if (!isWarmUp) client.roundTimes.push(msPerStep);
    }
  }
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
    const replies = await Promise.all(clients.map((client) => client.prepare(benchmarkCase)));
    const contenders = configs.map(({ contender }) => contender);
    const samples = replies.map(({ sample }) => sample);
    const warnings = [
      ...verifyContenders(benchmarkCase, contenders, samples),
      ...replies.flatMap((reply) => reply.warnings),
    ];

    await runRounds(clients, options);

    // A custom scene's source is too long to repeat in every result.
    const { source: _source, ...caseWithoutSource } = benchmarkCase;
    const results = clients.map(({ config, roundTimes }, index) => ({
      ...caseWithoutSource,
      contender: config.contender,
      threads: replies[index].threads,
      ...summariseRounds(roundTimes, benchmarkCase.bodies),
    }));
    return { results: keepFastestVariants(results), warnings };
  } finally {
    signal?.removeEventListener("abort", stopAll);
    stopAll();
  }
}

/** Times every contender on every case. If it is cancelled, the report holds the cases that finished. */
export async function runBenchmark(
  cases: readonly BenchmarkCase[],
  options: HarnessOptions,
): Promise<BenchmarkReport> {
  const report: BenchmarkReport = {
    environment: { ...options.machine, version: packageFile.version },
    results: [],
    notes: [],
    cancelled: false,
  };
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
