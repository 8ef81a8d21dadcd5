// Timers and `Date` on a clock that the caller moves. Pages and functions both run under these.

/** The date at time 0. It is fixed, so that every run sees the same one. */
export const EPOCH_MS = Date.UTC(2025, 0, 1, 12);

/** The HTML standard makes a timer wait at least 4 ms once timers are nested more than five deep. */
const MAX_UNTHROTTLED_DEPTH = 5;
const THROTTLED_DELAY_MS = 4;

/** A `Date` whose present time comes from `readMs`, in milliseconds from `EPOCH_MS`. */
export function createVirtualDate(RealDate: DateConstructor, readMs: () => number): DateConstructor {
  // The small addition stops 0.29 s from being floored to 289 ms.
  const now = (): number => EPOCH_MS + Math.floor(readMs() + 1e-6);
  return new Proxy(RealDate, {
    construct: (target, args, newTarget) =>
      Reflect.construct(target, args.length > 0 ? args : [now()], newTarget),
    apply: () => String(new RealDate(now())),
    get: (target, key) => (key === "now" ? now : Reflect.get(target, key)),
  });
}

interface Timer {
  dueMs: number;
  /** How many timers it was set inside. */
  depth: number;
  readonly delay: unknown;
  readonly repeats: boolean;
  readonly run: () => void;
}

/** Browsers truncate a delay to whole milliseconds. */
function getWaitMs(delay: unknown, depth: number): number {
  return Math.max(Number(delay) | 0, depth > MAX_UNTHROTTLED_DEPTH ? THROTTLED_DELAY_MS : 0);
}

/** What `setTimeout` and `setInterval` have scheduled. */
export class TimerQueue {
  readonly #timers = new Map<number, Timer>();
  #lastId = 0;
  #depth = 0;

  add(run: () => void, nowMs: number, delay: unknown, repeats = false): number {
    const depth = this.#depth + 1;
    this.#timers.set(++this.#lastId, { dueMs: nowMs + getWaitMs(delay, depth), depth, delay, repeats, run });
    return this.#lastId;
  }

  remove(id: unknown): void {
    this.#timers.delete(Number(id));
  }

  /** Runs the first timer that is due by `untilMs`, after calling `moveClock`. It returns false if none is due. */
  runNext(untilMs: number, moveClock: (dueMs: number) => void): boolean {
    let first: [number, Timer] | undefined;
    for (const entry of this.#timers)
      if (first ? entry[1].dueMs < first[1].dueMs : entry[1].dueMs <= untilMs) first = entry;
    this.#depth = first?.[1].depth ?? 0;
    if (!first) return false;
    const [id, timer] = first;
    moveClock(timer.dueMs);
    if (timer.repeats) timer.dueMs += getWaitMs(timer.delay, ++timer.depth);
    else this.#timers.delete(id);
    timer.run();
    return true;
  }
}
