import { hashRandom, makeSalt } from "../util/random.ts";
import type { DisplaySpec } from "./spec.ts";

/** A source of frame times, in milliseconds of wall time. */
export interface Display {
  /** When the next frame comes; Infinity while that is not yet known. */
  readonly dueMs: number;
  /** What the game's timer reads at a time. */
  readTimer(atMs: number): number;
  /** Moves on from the frame that was due, in which `steps` were taken. */
  advance(steps: number): void;
  clone(): Display;
}

/** Keeps 3 × (1000 / 30) from falling just short of 100. */
export const TIME_EPSILON_MS = 1e-6;

export class SimulatedDisplay implements Display {
  readonly #spec: DisplaySpec;
  readonly #seed: number;
  readonly #originMs: number;
  // Frame times are an anchor plus a multiple of the period, never a running sum, so they do not drift.
  #state: {
    rate: number;
    anchorMs: number;
    ticks: number;
    frames: number;
    hitches: number;
    switches: number;
    dueMs: number;
  };

  constructor(spec: DisplaySpec, seed: number, originMs = 0) {
    this.#spec = spec;
    this.#seed = seed;
    this.#originMs = originMs;
    this.#state = { rate: spec.rate, anchorMs: 0, ticks: 0, frames: 0, hitches: 0, switches: 0, dueMs: 0 };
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
    const startMs = state.anchorMs + (state.ticks * 1000) / state.rate;
    const reached = (event?: { second: number }): boolean =>
      !!event && event.second * 1000 <= startMs + TIME_EPSILON_MS;
    for (; reached(switches[state.switches]); state.switches++) {
      Object.assign(state, { rate: switches[state.switches].rate, anchorMs: startMs, ticks: 0 });
    }
    for (; reached(hitches[state.hitches]); state.hitches++) state.anchorMs += hitches[state.hitches].ms;

    // A frame whose steps overrun the period waits for the next refresh.
    state.ticks += Math.max(1, Math.ceil((steps * costMs * state.rate) / 1000 - TIME_EPSILON_MS));
    const jitter = jitterMs * (2 * hashRandom(state.frames++, makeSalt(this.#seed), 0) - 1);
    state.dueMs = Math.max(state.dueMs, state.anchorMs + (state.ticks * 1000) / state.rate + jitter);
  }

  clone(): Display {
    const copy = new SimulatedDisplay(this.#spec, this.#seed, this.#originMs);
    copy.#state = { ...this.#state };
    return copy;
  }
}

/** Replays a capture, from the top again whenever it runs out. */
export class CapturedDisplay implements Display {
  readonly #frameMs: readonly number[];
  #index: number;
  dueMs: number;

  constructor(frameMs: readonly number[], originMs = 0) {
    this.#frameMs = frameMs;
    this.#index = 0;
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
