import { hashRandom, makeSalt } from "../util/random.ts";
import type { DisplaySpec } from "./spec.ts";

/** A source of frame times, in milliseconds of wall-clock time. */
export interface Display {
  /** When the next frame is due. It is Infinity while that is not yet known. */
  readonly dueMs: number;
  /** What the game's timer reads at a given time. A coarse timer rounds it down. */
  readTimer(atMs: number): number;
  /** Moves on to the next frame. `steps` is how many the last frame took, since slow steps delay the next. */
  advance(steps: number): void;
  clone(): Display;
}

/** Times closer than this are equal. Without it, 3 × (1000 / 30) would fall just short of 100. */
export const TIME_EPSILON_MS = 1e-6;

interface SimulatedState {
  rate: number;
  /** A frame's time is this plus a whole number of refreshes. A running sum would drift. */
  anchorMs: number;
  refreshesSinceAnchor: number;
  frames: number;
  nextHitch: number;
  nextSwitch: number;
  dueMs: number;
}

/** A display with a refresh rate and, optionally, jitter, hitches, a coarse timer and changes of rate. */
export class SimulatedDisplay implements Display {
  readonly #spec: DisplaySpec;
  readonly #seed: number;
  readonly #originMs: number;
  #state: SimulatedState;

  constructor(spec: DisplaySpec, seed: number, originMs = 0) {
    this.#spec = spec;
    this.#seed = seed;
    this.#originMs = originMs;
    this.#state = {
      rate: spec.rate,
      anchorMs: 0,
      refreshesSinceAnchor: 0,
      frames: 0,
      nextHitch: 0,
      nextSwitch: 0,
      dueMs: 0,
    };
    this.advance(0);
  }

  get dueMs(): number {
    return this.#originMs + this.#state.dueMs;
  }

  readTimer(atMs: number): number {
    const { timerMs } = this.#spec;
    return timerMs > TIME_EPSILON_MS ? Math.floor((atMs + TIME_EPSILON_MS) / timerMs) * timerMs : atMs;
  }

  advance(steps: number): void {
    const { hitches, switches, costMs, jitterMs } = this.#spec;
    const state = this.#state;
    const frameStartMs = this.#refreshMs;
    const isDue = (event?: { second: number }): boolean =>
      !!event && event.second * 1000 <= frameStartMs + TIME_EPSILON_MS;
    while (isDue(switches[state.nextSwitch])) {
      state.rate = switches[state.nextSwitch++].rate;
      state.anchorMs = frameStartMs;
      state.refreshesSinceAnchor = 0;
    }
    while (isDue(hitches[state.nextHitch])) state.anchorMs += hitches[state.nextHitch++].ms;

    // As with vsync, a frame whose steps overrun the refresh interval waits for the next refresh.
    state.refreshesSinceAnchor += Math.max(
      1,
      Math.ceil((steps * costMs * state.rate) / 1000 - TIME_EPSILON_MS),
    );
    const jitter = jitterMs * (2 * hashRandom(state.frames++, makeSalt(this.#seed), 0) - 1);
    state.dueMs = Math.max(state.dueMs, this.#refreshMs + jitter);
  }

  clone(): Display {
    const copy = new SimulatedDisplay(this.#spec, this.#seed, this.#originMs);
    copy.#state = { ...this.#state };
    return copy;
  }

  /** The time of the latest refresh, before jitter. */
  get #refreshMs(): number {
    const { anchorMs, refreshesSinceAnchor, rate } = this.#state;
    return anchorMs + (refreshesSinceAnchor * 1000) / rate;
  }
}

/** Replays a capture's frame times, and loops when they run out. */
export class CapturedDisplay implements Display {
  readonly #frameMs: readonly number[];
  #index = 0;
  dueMs: number;

  constructor(frameMs: readonly number[], originMs = 0) {
    this.#frameMs = frameMs;
    this.dueMs = originMs + frameMs[0];
  }

  readTimer(atMs: number): number {
    return atMs;
  }

  advance(): void {
    this.#index = (this.#index + 1) % this.#frameMs.length;
    this.dueMs += this.#frameMs[this.#index];
  }

  clone(): Display {
    const copy = new CapturedDisplay(this.#frameMs);
    copy.#index = this.#index;
    copy.dueMs = this.dueMs;
    return copy;
  }
}
