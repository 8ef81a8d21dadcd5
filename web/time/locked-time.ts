// What `performance.now` and `Date` give while the frame rate is locked.
import type { StepScheduler } from "./step-scheduler.ts";

/** Code that reads the time this often in one step is waiting for it to pass, so from then on it does. */
const BUSY_WAIT_READS = 10_000;
/** `Date` follows `performance.now` until they are this far apart, as after a sleep. Coarse timers differ by less. */
const MAX_DATE_ERROR_MS = 1000;

interface TimeScope {
  performance: { now(): number };
  Date: DateConstructor;
}

/**
 * During a step, time stands at that step's time. Between steps it is the real time, except that it waits for a step
 * that is overdue, so that the step does not take it backward. It waits no longer than a frame can catch up.
 */
export class LockedTime {
  /** The latest time that anything has read. */
  latestMs: number;
  /** Puts the real clocks back. */
  readonly restore: () => void;
  readonly #scheduler: StepScheduler;
  readonly #readReal: () => number;
  #hold: { readonly atMs: number; readonly realStartMs: number; reads: number } | undefined;

  constructor(scope: TimeScope, scheduler: StepScheduler) {
    const { performance, Date: RealDate } = scope;
    const ownNow = Object.getOwnPropertyDescriptor(performance, "now");
    this.#scheduler = scheduler;
    this.#readReal = performance.now.bind(performance);
    this.latestMs = this.#readReal();

    let epochMs = RealDate.now() - this.latestMs;
    const readDate = (): number => {
      const realEpochMs = RealDate.now() - this.#readReal();
      if (Math.abs(realEpochMs - epochMs) > MAX_DATE_ERROR_MS) epochMs = realEpochMs;
      return Math.floor(epochMs + this.now());
    };
    performance.now = () => this.now();
    scope.Date = new Proxy(RealDate, {
      construct: (target, args, newTarget) =>
        Reflect.construct(target, args.length > 0 ? args : [readDate()], newTarget),
      apply: () => String(new RealDate(readDate())),
      get: (target, key) => (key === "now" ? readDate : Reflect.get(target, key)),
    });
    this.restore = () => {
      // An engine may have kept our functions, so they must give the real time from now on.
      scheduler.restart();
      this.#hold = undefined;
      scope.Date = RealDate;
      if (ownNow) Object.defineProperty(performance, "now", ownNow);
      else Reflect.deleteProperty(performance, "now");
    };
  }

  now(): number {
    const realMs = this.#readReal();
    const { nextStepMs, maxDeltaMs } = this.#scheduler;
    const hold = this.#hold;
    let nowMs = Math.min(realMs, Math.max(nextStepMs, realMs - maxDeltaMs));
    if (hold) {
      const heldMs = realMs - hold.realStartMs;
      const isWaiting = ++hold.reads > BUSY_WAIT_READS || heldMs > maxDeltaMs;
      nowMs = hold.atMs + (isWaiting ? heldMs : 0);
    }
    this.latestMs = Math.max(this.latestMs, nowMs);
    return this.latestMs;
  }

  /** Runs a step at a time, and returns how many milliseconds that really took. */
  holdAt(atMs: number, runStep: () => void): number {
    const realStartMs = this.#readReal();
    this.#hold = { atMs, realStartMs, reads: 0 };
    runStep();
    this.#hold = undefined;
    return this.#readReal() - realStartMs;
  }
}
