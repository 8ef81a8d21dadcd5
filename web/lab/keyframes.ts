import type { Findings } from "./comparison.ts";
import type { LaneSnapshot } from "./lane.ts";
import type { Rig } from "./rig.ts";

const KEYFRAME_BUDGET_BYTES = 256 * 2 ** 20;
const MOST_KEYFRAMES = 24;

export interface Keyframe {
  readonly nowMs: number;
  readonly lanes: readonly LaneSnapshot[];
  readonly findings: Findings;
}

function bytesOf({ lanes }: Rig): number {
  const worlds = lanes.flatMap(({ world, shadow }) =>
    shadow && !shadow.bodies.queue.only ? [world, shadow] : [world],
  );
  return worlds.reduce((sum, { bodies }) => sum + 4 * bodies.count * bodies.state.length, 0);
}

/** Saved states to replay from. They thin out with age, so that recent moments stay quick to reach. */
export class Keyframes {
  readonly #rig: Rig;
  readonly #capacity: number;
  /** A large world is saved less often, so that copying it stays a small part of the work. */
  readonly #intervalMs: number;
  readonly #kept: Keyframe[] = [];

  constructor(rig: Rig) {
    this.#rig = rig;
    this.#intervalMs = Math.min(Math.max(bytesOf(rig) / 1500, 1000), 10_000);
    this.#capacity = Math.min(MOST_KEYFRAMES, Math.floor(KEYFRAME_BUDGET_BYTES / bytesOf(rig)));
  }

  /** The earliest time that can be gone back to, if any. */
  get earliestMs(): number | undefined {
    return this.#kept[0]?.nowMs;
  }

  /** Saves the rig if a keyframe is due. */
  offer(nowMs: number): void {
    const last = this.#kept.at(-1);
    if (last ? nowMs < last.nowMs + this.#intervalMs || this.#capacity < 2 : this.#capacity < 1) return;
    const spare = this.#kept.length === this.#capacity ? this.#evict(nowMs) : undefined;
    const lanes = this.#rig.lanes.map((lane, index) => lane.save(spare?.lanes[index]));
    this.#kept.push({ nowMs, lanes, findings: this.#rig.comparison.findings });
  }

  /** The last keyframe that passes a test, or else the first. */
  lastWhere(test: (keyframe: Keyframe) => boolean): Keyframe | undefined {
    return this.#kept.findLast(test) ?? this.#kept[0];
  }

  keepWhere(test: (keyframe: Keyframe) => boolean): void {
    this.#kept.splice(0, this.#kept.length, ...this.#kept.filter(test));
  }

  /** Drops the one whose loss leaves the smallest gap for its age. The first always stays. */
  #evict(nowMs: number): Keyframe {
    const kept = this.#kept;
    const loss = (i: number): number =>
      ((kept[i + 1]?.nowMs ?? nowMs) - kept[i - 1].nowMs) / (nowMs - kept[i].nowMs);
    let least = 1;
    for (let i = 2; i < kept.length; i++) if (loss(i) < loss(least)) least = i;
    return kept.splice(least, 1)[0];
  }
}
