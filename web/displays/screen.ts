import { countWhile } from "../util/search.ts";
import type { Display } from "./display.ts";

/** When the real screen's frames came, kept so that a replay sees them again. */
export class ScreenFrames {
  /** Wall times, in order. */
  readonly times: number[] = [];

  discardAfter(ms: number): void {
    this.times.length = this.#countUpTo(ms);
  }

  discardUpTo(ms: number): void {
    this.times.splice(0, this.#countUpTo(ms));
  }

  createDisplay(lastMs: number): Display {
    const next = (): number => this.times[this.#countUpTo(lastMs)] ?? Infinity;
    return {
      get dueMs() {
        return next();
      },
      readTimer: (atMs) => atMs,
      advance() {
        lastMs = next();
      },
      clone: () => this.createDisplay(lastMs),
    };
  }

  #countUpTo(ms: number): number {
    return countWhile(this.times, (time) => time <= ms);
  }
}
