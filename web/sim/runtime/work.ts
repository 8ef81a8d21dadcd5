// One step of a large world can take many seconds, and a page has to answer input meanwhile. So whatever takes time in
// proportion to the number of bodies is a generator, which its caller may run to the end or a little at a time.

/** Returns true when it is time to give the thread back. */
export type ShouldPause = () => boolean;

/** The part of `Queue` that running some work needs. */
interface QueuedPasses {
  run(shouldPause?: ShouldPause): boolean;
}

/** Work that can be paused at each `yield`. Yielding a queue also waits until its passes have run. */
export type Work<Result = void> = Generator<QueuedPasses | undefined, Result, undefined>;

/** Runs some work to its end, in one way or another. */
export type WorkRunner = (work: Work) => void | Promise<void>;

/** Runs some work to its end, with no pause. */
export function finish<Result>(work: Work<Result>): Result {
  for (let next = work.next(); ; next = work.next()) {
    if (next.done) return next.value;
    next.value?.run();
  }
}

/** Work in progress. */
export class Task {
  readonly #work: Work;
  #awaited: QueuedPasses | undefined;

  constructor(work: Work) {
    this.#work = work;
  }

  /** Always makes some progress. Returns true if the work is done, and false if it was paused. */
  resume(shouldPause: ShouldPause): boolean {
    do {
      if (this.#awaited?.run(shouldPause) === false) return false;
      const next = this.#work.next();
      if (next.done) return true;
      this.#awaited = next.value;
    } while (!shouldPause());
    return false;
  }

  /** Drops the rest of the work. The worlds that it was changing must then have their queues cleared, and be restored. */
  abandon(): void {
    this.#work.return();
  }
}
