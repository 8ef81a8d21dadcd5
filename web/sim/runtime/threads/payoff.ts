/** In ms. Old gains excuse no more than this, so that a machine that turns busy is noticed. */
const MOST_CREDIT = 4;
/** After a loss, the main thread works alone for this many times as long, which bounds what threads can cost. */
const ALONE_FOR = 40;
const LONGEST_ALONE = 2000;

/** Whether sharing the work has paid lately. On a busy machine a worker may be put to sleep while it holds a piece. */
export class Payoff {
  #credit = MOST_CREDIT;
  #aloneUntil = 0;

  pays(now: number): boolean {
    return now >= this.#aloneUntil;
  }

  /** Takes what a shared job took, and what the main thread alone would have, as it ends. */
  add(took: number, wouldHaveTaken: number, now: number): void {
    this.#credit = Math.min(this.#credit + wouldHaveTaken - took, MOST_CREDIT);
    if (this.#credit >= 0) return;
    this.#aloneUntil = now + Math.min((MOST_CREDIT - this.#credit) * ALONE_FOR, LONGEST_ALONE);
    this.#credit = 0;
  }
}
