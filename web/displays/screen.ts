import { countWhile } from "../util/search.ts";
import type { Display } from "./display.ts";

/** The times of the real screen's frames, recorded so that a replay gets the same ones. */
export class ScreenFrames {
  /** Wall-clock times in milliseconds, in order. */
  readonly times: number[] = [];

  discardAfter(ms: number): void {
    this.times.length = this.#countUpTo(ms);
  }

  discardUpTo(ms: number): void {
    this.times.splice(0, this.#countUpTo(ms));
  }

  /** A display that plays the frames after a time, including any that are recorded later. */
  createDisplay(afterMs: number): Display {
    let lastFrameMs = afterMs;
    const findNextFrame = (): number => this.times[this.#countUpTo(lastFrameMs)] ?? Infinity;
    return {
      get dueMs() {
        return findNextFrame();
      },
      readTimer: (atMs) => atMs,
      advance() {
        lastFrameMs = findNextFrame();
      },
      clone: () => this.createDisplay(lastFrameMs),
    };
  }

  #countUpTo(ms: number): number {
    return countWhile(this.times, (time) => time <= ms);
  }
}
