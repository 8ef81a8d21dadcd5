import packageFile from "../../package.json" with { type: "json" };
import { getScene, loadScene, type Thread } from "../sim/index.ts";
import { median } from "../util/statistics.ts";
import type { Proof, Reply, Request } from "./contender.ts";
import { type Case, type Contender, type Entrant, entrantsFor } from "./plan.ts";

export interface Environment {
  engine: string;
  cpu: string;
  cores: number;
  version: string;
}

export interface Result extends Omit<Case, "source"> {
  contender: Contender;
  threads: number;
  /** The median over the rounds. */
  nsPerBodyStep: number;
  /** Half the range of the rounds' middle half, as a fraction of the median. */
  spread: number;
  rounds: number[];
}

export interface BenchReport {
  environment: Environment;
  results: Result[];
  notes: string[];
  cancelled: boolean;
}

export interface HarnessOptions {
  /** Starts contender.ts in a new thread. */
  spawn(): Thread;
  machine: Omit<Environment, "version">;
  threads?: number;
  rounds?: number;
  roundMs?: number;
  signal?: AbortSignal;
  onProgress?(done: number, next: Case | undefined, report: BenchReport): void;
}

/** The plain JavaScript contenders round differently, and may be this far off, as a fraction of the scene's size. */
const AGREEMENT = 1e-4;

/** A contender's thread, asked one thing at a time. */
class Runner {
  readonly entrant: Entrant;
  readonly msPerStep: number[] = [];
  readonly #thread: Thread;
  #answer: (reply: Reply) => void = () => {};

  constructor(entrant: Entrant, thread: Thread) {
    this.entrant = entrant;
    this.#thread = thread;
    thread.listen((reply) => this.#answer(reply as Reply));
    thread.onFailure((error) => this.#answer({ error }));
  }

  async ask<Answer extends Reply>(request: Request): Promise<Answer> {
    const reply = await new Promise<Reply>((resolve) => {
      this.#answer = resolve;
      this.#thread.post(request);
    });
    if ("error" in reply) throw new Error(`${this.entrant.contender} failed: ${reply.error}`);
    return reply as Answer;
  }

  stop(): void {
    this.#answer({ error: "stopped" });
    this.#thread.stop();
  }
}

/** Throws if they differ. A user's formula may rightly differ in f64, as a hash made of sines does, and that gives a note. */
export function checkAgreement(
  { scene, source, bodies }: Case,
  names: readonly string[],
  proofs: readonly Proof[],
): string[] {
  const notes: string[] = [];
  const reference = proofs[names.indexOf("js")];
  const allowed = AGREEMENT * getScene({ scene, source }).physics.size(bodies);
  for (const [index, { hash, positions }] of proofs.entries()) {
    const near = positions.every((value, i) => Math.abs(value - reference.positions[i]) <= allowed);
    if (hash === undefined && !near && source !== undefined) {
      notes.push(
        "In f64 this formula parts from f32 within three steps, or is not finite, so the contenders may not do quite the same work.",
      );
    } else if (hash === undefined ? !near : hash !== reference.hash) {
      throw new Error(
        `${names[index]} disagrees with js on ${scene} with ${bodies} bodies, so they were not timed.`,
      );
    }
  }
  return notes;
}

function resultOf({ source: _long, ...each }: Case, { entrant, msPerStep }: Runner, threads: number): Result {
  const rounds = msPerStep.map((ms) => Number(((1e6 * ms) / each.bodies).toPrecision(4)));
  const sorted = rounds.toSorted((a, b) => a - b);
  const quarter = Math.floor(rounds.length / 4);
  const nsPerBodyStep = median(rounds);
  const spread = Number(
    ((sorted[rounds.length - 1 - quarter] - sorted[quarter]) / 2 / nsPerBodyStep).toFixed(3),
  );
  return { ...each, contender: entrant.contender, threads, nsPerBodyStep, spread, rounds };
}

async function runCase(each: Case, options: HarnessOptions, notes: Set<string>): Promise<Result[]> {
  const {
    spawn,
    machine,
    rounds = 5,
    roundMs = 8,
    threads = Math.min(Math.max(machine.cores, 2), 8),
    signal,
  } = options;
  const runners = entrantsFor(each, threads).map((entrant) => new Runner(entrant, spawn()));
  const stop = (): void => {
    for (const runner of runners) runner.stop();
  };
  signal?.addEventListener("abort", stop);
  try {
    const replies = await Promise.all(
      runners.map((runner) => runner.ask<{ proof: Proof }>({ prepare: { ...each, ...runner.entrant } })),
    );
    const proofs = replies.map(({ proof }) => proof);
    const doubts = checkAgreement(
      each,
      runners.map(({ entrant }) => entrant.contender),
      proofs,
    );
    for (const notice of [...doubts, ...proofs.flatMap(({ notices }) => notices)]) notes.add(notice);

    // Two rounds warm up. Each round starts with another contender, so that none always follows the same one.
    for (let round = -2; round < rounds; round++) {
      for (let turn = 0; turn < runners.length; turn++) {
        signal?.throwIfAborted();
        const runner = runners[(turn + round + 2) % runners.length];
        const { msPerStep } = await runner.ask<{ msPerStep: number }>({
          timeMs: round < 0 ? 2 * roundMs : roundMs,
        });
        if (round >= 0) runner.msPerStep.push(msPerStep);
      }
    }
    const results = runners.map((runner, index) => resultOf(each, runner, proofs[index].threads));
    // js-tuned ran in two precisions, and the faster one counts.
    const fastest = results.toSorted((a, b) => a.nsPerBodyStep - b.nsPerBodyStep);
    return results.filter(
      (result) => fastest.find(({ contender }) => contender === result.contender) === result,
    );
  } finally {
    signal?.removeEventListener("abort", stop);
    stop();
  }
}

/** Times every contender on every case. Cancelling keeps the cases that were finished. */
export async function runBench(cases: readonly Case[], options: HarnessOptions): Promise<BenchReport> {
  const report: BenchReport = {
    environment: { ...options.machine, version: packageFile.version },
    results: [],
    notes: [],
    cancelled: false,
  };
  const notes = new Set<string>();
  try {
    for (const [index, each] of cases.entries()) {
      options.signal?.throwIfAborted();
      await loadScene(each);
      options.onProgress?.(index / cases.length, each, report);
      report.results.push(...(await runCase(each, options, notes)));
      report.notes = [...notes];
    }
  } catch (error) {
    if (!options.signal?.aborted) throw error;
    report.cancelled = true;
  }
  options.onProgress?.(1, undefined, report);
  return report;
}
