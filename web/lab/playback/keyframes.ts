import { sum } from "../../util/statistics.ts";
import { isAfter, type RunMoment } from "../experiment/index.ts";
import type { Run, RunSnapshot } from "../run/index.ts";

const BUDGET_BYTES = 256 * 2 ** 20;
const MOST_KEYFRAMES = 24;

export interface Keyframe extends RunSnapshot {
  readonly moment: RunMoment;
}

/** Saved states to replay from. They thin out with age, so that recent moments stay quick to reach. */
export class Keyframes {
  #kept: Keyframe[] = [];

  get first(): Keyframe | undefined {
    return this.#kept[0];
  }

  /** When the next is due. A large run is saved less often, so that copying it stays a small part of the work. */
  dueMs({ snapshotBytes }: Pick<Run, "snapshotBytes">): number {
    const last = this.#kept.at(-1);
    const fits = last && this.#kept[0].bytes + snapshotBytes <= BUDGET_BYTES;
    return fits ? last.moment.ms + Math.min(Math.max(snapshotBytes / 1500, 1000), 10_000) : Infinity;
  }

  /** Saves the run, which stands at a moment after the last keyframe's, if it fits at all. */
  add(run: Pick<Run, "snapshotBytes" | "save">, moment: RunMoment): void {
    const kept = this.#kept;
    const full = (): boolean =>
      kept.length >= MOST_KEYFRAMES || sum(kept.map(({ bytes }) => bytes)) + run.snapshotBytes > BUDGET_BYTES;
    let spare: Keyframe | undefined;
    while (full() && kept.length > 1) spare = this.#evict(moment.ms);
    if (!full()) kept.push({ ...run.save(spare), moment });
  }

  lastWhere(test: (keyframe: Keyframe) => boolean): Keyframe | undefined {
    return this.#kept.findLast(test);
  }

  cutAfter(moment: RunMoment): void {
    this.#kept = this.#kept.filter((keyframe) => !isAfter(keyframe.moment, moment));
  }

  /** Drops the one whose loss leaves the smallest gap for its age. The first always stays. */
  #evict(nowMs: number): Keyframe {
    const times = [...this.#kept.map(({ moment }) => moment.ms), nowMs];
    const loss = (i: number): number => (times[i + 1] - times[i - 1]) / (nowMs - times[i]);
    let least = 1;
    for (let i = 2; i < this.#kept.length; i++) if (loss(i) < loss(least)) least = i;
    return this.#kept.splice(least, 1)[0];
  }
}
