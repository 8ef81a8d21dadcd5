import { lerp } from "../../../time/index.ts";

/** An estimate more than this many times the average for its type of job is put down to an interruption, and capped. */
const MAX_RATIO_TO_AVERAGE = 1.5;
/** The weight of the newest estimate in the moving average. */
const AVERAGE_WEIGHT = 0.25;
/** Added to the average, which could otherwise stick at 0 after a job too short for the timer to measure. */
const AVERAGE_DRIFT_MS = 0.001;
/**
 * Past savings offset at most this much loss, so that a machine that becomes busy is soon noticed. A new pool starts
 * with as much, since its first jobs share the cores with the JIT compiler and stall a few times.
 */
const MAX_SAVINGS_MS = 40;
/** A loss counts as at least this, about one time slice of the operating system. */
const MIN_LOSS_MS = 4;
/** After a pause, threads may lose this much before the next one. The first job has to wake the workers, and seldom gains. */
const TRIAL_SAVINGS_MS = 2;
/** After a net loss, threads are paused for this many times as long, which limits their cost to a few percent. */
const BACKOFF_FACTOR = 40;
/** Threads are tried again at least this often. */
const MAX_BACKOFF_MS = 2000;

/**
 * Pauses the use of threads while they make jobs slower. That happens on a busy machine, where the operating
 * system may preempt a worker in the middle of a chunk and leave the main thread waiting for it.
 */
export class ThreadGovernor {
  #savingsMs = MAX_SAVINGS_MS;
  #pausedUntilMs = 0;
  /** The average single-threaded time, by type of job. */
  readonly #averagesMs = new Map<number, number>();

  shouldUseThreads(nowMs: number): boolean {
    return nowMs >= this.#pausedUntilMs;
  }

  /** Records a job that used threads: how long it took, and an estimate of how long one thread would have taken. */
  recordJob(jobType: number, elapsedMs: number, singleThreadMs: number, nowMs: number): void {
    const averageMs = this.#averagesMs.get(jobType) ?? singleThreadMs;
    // The estimate is too high if the main thread was itself preempted.
    const cappedMs = Math.min(singleThreadMs, MAX_RATIO_TO_AVERAGE * averageMs);
    this.#averagesMs.set(jobType, lerp(averageMs, cappedMs, AVERAGE_WEIGHT) + AVERAGE_DRIFT_MS);
    this.#savingsMs = Math.min(this.#savingsMs + cappedMs - elapsedMs, MAX_SAVINGS_MS);
    if (this.#savingsMs >= 0) return;
    this.#pausedUntilMs = nowMs + Math.min((MIN_LOSS_MS - this.#savingsMs) * BACKOFF_FACTOR, MAX_BACKOFF_MS);
    this.#savingsMs = TRIAL_SAVINGS_MS;
  }
}
