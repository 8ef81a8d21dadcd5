import { lerp } from "../../../time/index.ts";

/** A job that seems this many times as long as is usual for its kind was interrupted. */
const SWING = 1.5;
/** In ms, so that a job too short for the timer leaves room to grow. */
const SHORTEST = 0.001;
/** In ms. Old gains excuse no more than this, so that a machine that turns busy is noticed. */
const MOST_CREDIT = 4;
/** After a loss, the main thread works alone for this many times as long, which bounds what threads can cost. */
const ALONE_FOR = 40;
const LONGEST_ALONE = 2000;

/** Whether sharing the work has paid lately. On a busy machine a worker may be put to sleep while it holds a piece. */
export class Payoff {
  #credit = MOST_CREDIT;
  #aloneUntil = 0;
  readonly #usual = new Map<number, number>();

  pays(now: number): boolean {
    return now >= this.#aloneUntil;
  }

  /** Takes a shared job as it ends: what it took, and what the main thread's pace says that it would have taken alone. */
  add(kind: number, took: number, alone: number, now: number): void {
    // That pace includes any time for which the main thread was itself put to sleep.
    const believed = Math.min(alone, SWING * (this.#usual.get(kind) ?? alone));
    this.#usual.set(kind, lerp(this.#usual.get(kind) ?? alone, believed, 0.25) + SHORTEST);
    this.#credit = Math.min(this.#credit + believed - took, MOST_CREDIT);
    if (this.#credit >= 0) return;
    this.#aloneUntil = now + Math.min((MOST_CREDIT - this.#credit) * ALONE_FOR, LONGEST_ALONE);
    this.#credit = 0;
  }
}
