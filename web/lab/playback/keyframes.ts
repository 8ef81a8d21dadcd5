import type { Work } from "../../sim/index.ts";
import { sum } from "../../util/statistics.ts";
import { isAfter, type RunMoment } from "../experiment/index.ts";
import type { Run, RunSnapshot } from "../run/index.ts";

/** Small enough to leave room for the run itself in a phone's browser tab. */
const MAX_TOTAL_BYTES = 256 * 2 ** 20;
const MAX_KEYFRAMES = 24;

/** A large run is saved less often, so that copying it stays a small share of the work. */
const BYTES_SAVED_PER_MS = 1500;
const MIN_INTERVAL_MS = 1000;
/** This bounds how much has to be simulated again to reach a recent moment. */
const MAX_INTERVAL_MS = 10_000;

export interface Keyframe extends RunSnapshot {
  readonly moment: RunMoment;
}

/** Snapshots of a run, to rewind to. Old ones are thinned out first, so that recent moments stay quick to reach. */
export class Keyframes {
  #keyframes: Keyframe[] = [];

  get first(): Keyframe | undefined {
    return this.#keyframes[0];
  }

  /** The wall time at which to save the next keyframe, or Infinity if none is due by `nowMs` or there is no room for one. */
  getNextDueMs(run: Pick<Run, "snapshotBytes">, nowMs: number): number {
    const last = this.#keyframes.at(-1);
    // This is asked several times a frame, and adding up the run's size is the slow part.
    if (last && nowMs < last.moment.ms + MIN_INTERVAL_MS) return Infinity;
    const { snapshotBytes } = run;
    if (!last || this.#keyframes[0].bytes + snapshotBytes > MAX_TOTAL_BYTES) return Infinity;
    const intervalMs = Math.min(
      Math.max(snapshotBytes / BYTES_SAVED_PER_MS, MIN_INTERVAL_MS),
      MAX_INTERVAL_MS,
    );
    return last.moment.ms + intervalMs;
  }

  /** Saves the run, if there is room for it. `moment` must be later than the last keyframe's. */
  *add(run: Pick<Run, "snapshotBytes" | "save">, moment: RunMoment): Work {
    const keyframes = this.#keyframes;
    const isFull = (): boolean =>
      keyframes.length >= MAX_KEYFRAMES ||
      sum(keyframes.map(({ bytes }) => bytes)) + run.snapshotBytes > MAX_TOTAL_BYTES;
    let evicted: Keyframe | undefined;
    while (isFull() && keyframes.length > 1) evicted = this.#evict(moment.ms);
    if (isFull()) return;
    const snapshot = yield* run.save(evicted);
    this.#keyframes.push({ ...snapshot, moment });
  }

  findLast(predicate: (keyframe: Keyframe) => boolean): Keyframe | undefined {
    return this.#keyframes.findLast(predicate);
  }

  discardAfter(moment: RunMoment): void {
    this.#keyframes = this.#keyframes.filter((keyframe) => !isAfter(keyframe.moment, moment));
  }

  /** Removes the keyframe that leaves the smallest gap relative to its age. The first is never removed. */
  #evict(nowMs: number): Keyframe {
    const times = [...this.#keyframes.map(({ moment }) => moment.ms), nowMs];
    const getRelativeGap = (i: number): number => (times[i + 1] - times[i - 1]) / (nowMs - times[i]);
    let best = 1;
    for (let i = 2; i < this.#keyframes.length; i++) if (getRelativeGap(i) < getRelativeGap(best)) best = i;
    return this.#keyframes.splice(best, 1)[0];
  }
}
