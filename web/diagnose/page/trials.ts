// Tests whether a line matters: it replays the 60 Hz run with that line held back, and sees what is drawn differently.
import { getOrCreate } from "../../util/objects.ts";
import { getDistanceOutside } from "../core/divergence.ts";
import type { HeldLine } from "./protocol.ts";
import { CHECKPOINTS_PER_SECOND, type ObjectType, type Snapshot } from "./recording.ts";
import type { Gatherer, Plan, Trace } from "./trace.ts";

/** A difference counts from this many times a property's resolution, since a snapshot weighs objects by up to 1.5. */
const VISIBLE_RESOLUTIONS = 2;
/** It must also be this many times the difference between two runs with nothing held. */
const NOISE_FACTOR = 4;
/** A trial goes on for this many checkpoints after its first effect, to see what else the line affects at once. */
const CHECKPOINTS_AFTER_EFFECT = 1;

/** What a held line changed. */
export interface Effect {
  readonly type: ObjectType;
  /** The name of a property, or "spawns" if the number of objects changed. */
  readonly property: string;
  /** In seconds. */
  readonly at: number;
}

export interface Trial {
  readonly held: readonly HeldLine[];
  /**
   * An engine counts changes to know what to redraw. Holding such a counter only makes the picture late, so for a
   * counter a picture that is no older than the last checkpoint is no effect.
   */
  readonly ignoresLateness?: boolean;
  /** It gives up at this time, in seconds. With none, it plays to the end to find everything that the lines affect. */
  readonly until?: number;
  /** It stops soon after the first effect that passes this test. By default any effect does. */
  readonly isDecisive?: (effect: Effect) => boolean;
}

export class TrialRunner {
  readonly #gather: Gatherer;
  readonly #plan: Plan;
  readonly #reference: Trace;
  readonly #control: Trace;
  readonly #types: ReadonlyMap<string, ObjectType>;

  /** `control` is a second run of `plan`, which repeats `reference`. Only the `types` given are watched. */
  constructor(gather: Gatherer, plan: Plan, reference: Trace, control: Trace, types: readonly ObjectType[]) {
    this.#gather = gather;
    this.#plan = plan;
    this.#reference = reference;
    this.#control = control;
    this.#types = new Map(types.map((type) => [type.key, type]));
  }

  /** Each trial's effects, earliest first. */
  async run(trials: readonly Trial[]): Promise<Effect[][]> {
    const finders = trials.map((trial) => this.#createEffectFinder(trial));
    const plans = trials.map(({ held, until, isDecisive = () => true }, i): Plan => {
      function isDecided(snapshots: readonly Snapshot[]): boolean {
        const first = finders[i](snapshots).find(isDecisive);
        const end = first
          ? first.at * CHECKPOINTS_PER_SECOND + CHECKPOINTS_AFTER_EFFECT
          : (until ?? 0) * CHECKPOINTS_PER_SECOND;
        return until !== undefined && snapshots.length >= end;
      }
      return { ...this.#plan, held, isDecided };
    });
    const traces = await this.#gather("(testing lines)", plans);
    return traces.map(({ snapshots }, i) => finders[i](snapshots));
  }

  /** The function that it returns is called with ever more snapshots, and looks at each only once. */
  #createEffectFinder({ ignoresLateness = false }: Trial): (snapshots: readonly Snapshot[]) => Effect[] {
    const effects = new Map<string, Effect>();
    let seen = 0;
    return (snapshots) => {
      for (; seen < Math.min(snapshots.length, this.#reference.snapshots.length); seen++)
        for (const effect of this.#compare(snapshots[seen], seen, ignoresLateness))
          getOrCreate(effects, `${effect.type.key} ${effect.property}`, () => effect);
      return [...effects.values()];
    };
  }

  #compare(snapshot: Snapshot, index: number, ignoresLateness: boolean): Effect[] {
    const expected = this.#reference.snapshots[index];
    const earlier = (ignoresLateness && this.#reference.snapshots[index - 1]) || expected;
    const control = this.#control.snapshots[index] ?? expected;
    const at = (index + 1) / CHECKPOINTS_PER_SECOND;
    return [...new Set([...Object.keys(expected), ...Object.keys(snapshot)])].flatMap((key) => {
      const type = this.#types.get(key);
      if (!type) return [];
      const differs = (column: number, margin: number): boolean => {
        const [value, ...allowed] = [snapshot, expected, earlier].map((each) => each[key]?.at(column) ?? 0);
        const noise = Math.abs((control[key]?.at(column) ?? 0) - allowed[0]);
        return getDistanceOutside(value, allowed) > margin + NOISE_FACTOR * noise;
      };
      // The last column is the number of objects.
      if (differs(-1, 0)) return { type, property: "spawns", at };
      return type.properties.slice(0, -1).flatMap(({ name, from, to, resolution }) => {
        const columns = Array.from({ length: to - from }, (_, i) => from + i);
        return columns.some((column) => differs(column, VISIBLE_RESOLUTIONS * resolution))
          ? { type, property: name, at }
          : [];
      });
    });
  }
}
