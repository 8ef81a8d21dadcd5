import type { Gap } from "./compare.ts";
import type { Field } from "./fields.ts";
import { type Frames, steady } from "./frames.ts";
import type { Setup } from "./trial.ts";
import { Trial } from "./trial.ts";

/** Some fields at the start and after every frame of one run. NaN where one is not there. */
export interface Track {
  readonly times: readonly number[];
  of(gap: Gap): readonly number[];
}

/** The subject is run under frames that it has never met, and may throw. That only means that the experiment tells nothing. */
export function tentatively<Result>(experiment: () => Result): Result | undefined {
  try {
    return experiment();
  } catch {
    return undefined;
  }
}

export const changesIn = (values: readonly number[]): number[] =>
  values.slice(1).map((value, i) => value - values[i]);

export const near = (value: number, expected: number, within: number): boolean =>
  Math.abs(value - expected) <= within;

/** Further runs of a subject, watching some of its fields. */
export class Evidence {
  readonly setup: Setup;
  readonly gaps: readonly Gap[];
  /** Experiments end here: with the run or, in a long one, soon after the last field has parted. */
  readonly horizon: number;
  readonly #fields: readonly Field[];
  readonly #made = new Map<string, unknown>();

  constructor(setup: Setup, gaps: readonly Gap[]) {
    this.setup = setup;
    this.gaps = gaps;
    this.#fields = gaps.map(({ field }) => field);
    const parted = Math.max(0, ...gaps.map(({ from }) => from).filter(Number.isFinite));
    this.horizon = Math.min(setup.seconds, Math.max(2, 1.5 * parted));
  }

  /** Makes an experiment once, however many fields ask for it. */
  once<Result>(name: string, make: () => Result): Result {
    if (!this.#made.has(name)) this.#made.set(name, make());
    return this.#made.get(name) as Result;
  }

  begin(changes?: Partial<Setup>): Trial {
    return new Trial(changes ? { ...this.setup, ...changes } : this.setup);
  }

  /** Notes the fields now, and whenever `run` says. */
  record(trial: Trial, run: (note: () => void) => void): Track {
    const times: number[] = [];
    const rows = this.#fields.map((): number[] => []);
    const note = (): void => {
      times.push(trial.time);
      const values = trial.get(this.#fields);
      for (let i = 0; i < rows.length; i++) rows[i].push(values[i]);
    };
    note();
    run(note);
    return { times, of: ({ field }) => rows[this.#fields.indexOf(field)] };
  }

  follow(frames: Frames, trial = this.begin()): Track {
    return this.record(trial, (note) => trial.play(frames, note));
  }

  /** As much of some seconds as the budget allows at a frame rate. */
  affordable(rate: number, seconds = this.horizon): number {
    return Math.min(seconds, this.setup.budget / rate);
  }

  /** In whole frames at a steady rate. */
  at(rate: number, seconds = this.horizon): Track {
    const frames = Math.ceil(rate * this.affordable(rate, seconds) - 1e-6);
    return this.once(`${frames} at ${rate}`, () => this.follow(steady(rate, frames / rate)));
  }

  /** Where some frames leave the fields. */
  after(frames: Frames, trial = this.begin()): (gap: Gap) => number {
    const values = trial.play(frames).get(this.#fields);
    return ({ field }) => values[this.#fields.indexOf(field)];
  }

  /** A change smaller than this could not add up to the tolerance, even on every frame. */
  grain({ scale }: Gap): number {
    return (Math.max(0.1 * this.setup.tolerance, 1e-6) * scale) / (144 * this.setup.seconds);
  }

  /** Whether two runs of the same frames part in a field. */
  part(a: Track, b: Track, gap: Gap): boolean {
    const [first, second] = [a.of(gap), b.of(gap)];
    return first.some(
      (value, i) =>
        i < second.length && !Object.is(value, second[i]) && !near(value, second[i], 1e-4 * gap.scale),
    );
  }

  /** Whether a push to one field shows in another. Undefined where the first cannot be set. */
  drives(from: Gap, to: Gap): boolean | undefined {
    const pushed = this.once(`push ${from.field.index}`, () => tentatively(() => this.#pushed(from)));
    return pushed && this.part(pushed, this.at(60), to);
  }

  #pushed({ field, scale, size }: Gap): Track | undefined {
    const frames = this.at(60).times.slice(1);
    const trial = this.begin();
    let pushes = 0;
    const push = (): void => {
      const [value] = trial.get([field]);
      const by = size === 0 ? Math.ceil(0.13 * scale) : 0.13 * scale;
      if (trial.set(field, field.isLabel ? 1 - value : value + by)) pushes++;
    };
    const track = this.record(trial, (note) =>
      trial.play(frames, (i) => {
        note();
        if (i % 23 === 0) push();
      }),
    );
    return pushes > 0 ? track : undefined;
  }
}
