import { countWhile } from "../../sim/index.ts";
import type { Display } from "./display.ts";

/** When the real screen's frames came, kept so that a replay sees them again. */
export class ScreenFrames {
  /** Wall times, in order. */
  readonly times: number[] = [];

  cutAfter(ms: number): void {
    this.times.length = this.#countUpTo(ms);
  }

  forgetUpTo(ms: number): void {
    this.times.splice(0, this.#countUpTo(ms));
  }

  displayFrom(lastMs: number): Display {
    const next = (): number => this.times[this.#countUpTo(lastMs)] ?? Infinity;
    return {
      get dueMs() {
        return next();
      },
      stamp: (atMs) => atMs,
      advance() {
        lastMs = next();
      },
      clone: () => this.displayFrom(lastMs),
    };
  }

  #countUpTo(ms: number): number {
    return countWhile(this.times, (time) => time <= ms);
  }
}
