// Further runs of a subject, which the rules ask for. Each is made once, however many fields need it.
import { isNear, REFERENCE_RATE } from "../../core/thresholds.ts";
import type { FieldSpread } from "./compare.ts";
import type { Field } from "./fields.ts";
import { type Frames, listSteadyFrames } from "./frames.ts";
import { type Setup, SubjectRun } from "./subject-run.ts";

/** Some fields at the start and after every frame of one run. A field is NaN while it is not there. */
export interface FieldTrace {
  readonly times: readonly number[];
  get(spread: FieldSpread): readonly number[];
}

/** In a long run, experiments end at `factor` times the moment when the last field diverged, but not before `minSeconds`. */
const HORIZON = { factor: 1.5, minSeconds: 2 };
/** Changes in every frame at this rate must add up to `share` of the tolerance to matter, and to `minShare` of the range. */
const RESOLUTION = { rate: 144, share: 0.1, minShare: 1e-6 };
/** Two runs of the same frames differ if a field is this fraction of its range apart. Less is rounding. */
const SAME_RUN_MARGIN = 1e-4;
/** A field is pushed by this fraction of its range in every so many frames. Odd numbers avoid a game's own periods. */
const PUSH = { share: 0.13, frames: 23 };

/** The subject runs under frames that it has never met, and may throw. That only means that the experiment shows nothing. */
export function tryExperiment<Result>(experiment: () => Result): Result | undefined {
  try {
    return experiment();
  } catch {
    return undefined;
  }
}

export class Experiments {
  readonly setup: Setup;
  /** The fields that are recorded. */
  readonly spreads: readonly FieldSpread[];
  /** When experiments end, in seconds. */
  readonly horizon: number;
  readonly #fields: readonly Field[];
  readonly #results = new Map<string, unknown>();

  constructor(setup: Setup, spreads: readonly FieldSpread[]) {
    this.setup = setup;
    this.spreads = spreads;
    this.#fields = spreads.map(({ field }) => field);
    const lastDivergence = Math.max(0, ...spreads.map(({ from }) => from).filter(Number.isFinite));
    this.horizon = Math.min(setup.seconds, Math.max(HORIZON.minSeconds, HORIZON.factor * lastDivergence));
  }

  cache<Result>(name: string, experiment: () => Result): Result {
    if (!this.#results.has(name)) this.#results.set(name, experiment());
    return this.#results.get(name) as Result;
  }

  start(changes?: Partial<Setup>): SubjectRun {
    return new SubjectRun(changes ? { ...this.setup, ...changes } : this.setup);
  }

  /** A run that has played up to a time at 60 fps. */
  startAt(time: number): SubjectRun {
    return this.start().play(listSteadyFrames(REFERENCE_RATE, time));
  }

  /** Samples the fields now, and whenever `play` calls `sample`. */
  record(run: SubjectRun, play: (sample: () => void) => void): FieldTrace {
    const times: number[] = [];
    const series = this.#fields.map((): number[] => []);
    const sample = (): void => {
      times.push(run.time);
      const values = run.get(this.#fields);
      for (let i = 0; i < series.length; i++) series[i].push(values[i]);
    };
    sample();
    play(sample);
    return { times, get: ({ field }) => series[this.#fields.indexOf(field)] };
  }

  trace(frames: Frames, run = this.start()): FieldTrace {
    return this.record(run, (sample) => run.play(frames, sample));
  }

  /** As much of some seconds as the budget allows at a frame rate. */
  getAffordableSeconds(rate: number, seconds = this.horizon): number {
    return Math.min(seconds, this.setup.frameBudget / rate);
  }

  /** A run of whole frames at a steady rate. */
  traceAt(rate: number, seconds = this.horizon): FieldTrace {
    const count = Math.ceil(rate * this.getAffordableSeconds(rate, seconds) - 1e-6);
    return this.cache(`${count} at ${rate}`, () => this.trace(listSteadyFrames(rate, count / rate)));
  }

  /** The run at 60 fps. */
  get reference(): FieldTrace {
    return this.traceAt(REFERENCE_RATE);
  }

  /** The fields' values after some frames. */
  readAfter(frames: Frames, run = this.start()): (spread: FieldSpread) => number {
    const values = run.play(frames).get(this.#fields);
    return ({ field }) => values[this.#fields.indexOf(field)];
  }

  /** A field's value at a time, at a steady rate. With `alignInputs`, a frame ends at each input. */
  getValueAt(spread: FieldSpread, rate: number, time: number, alignInputs = false): number {
    const restarts = alignInputs ? this.setup.inputs.map(([at]) => at) : [];
    return this.cache(`${rate} to ${time} ${alignInputs}`, () =>
      this.readAfter(listSteadyFrames(rate, time, restarts)),
    )(spread);
  }

  /** A smaller change in one frame could not add up to anything that matters. */
  getResolution({ range }: FieldSpread): number {
    const { tolerance, seconds } = this.setup;
    return (
      (Math.max(RESOLUTION.share * tolerance, RESOLUTION.minShare) * range) / (RESOLUTION.rate * seconds)
    );
  }

  /** Whether two runs of the same frames differ in a field. */
  differ(a: FieldTrace, b: FieldTrace, spread: FieldSpread): boolean {
    const others = b.get(spread);
    const isSame = (value: number, i: number): boolean =>
      Object.is(value, others[i]) || isNear(value, others[i], SAME_RUN_MARGIN * spread.range);
    return a.get(spread).some((value, i) => i < others.length && !isSame(value, i));
  }

  /** Whether pushing one field shows in another. It is undefined if the first cannot be set. */
  drives(from: FieldSpread, to: FieldSpread): boolean | undefined {
    const pushed = this.cache(`push ${from.field.index}`, () => tryExperiment(() => this.#tracePushed(from)));
    return pushed && this.differ(pushed, this.reference, to);
  }

  #tracePushed({ field, range, magnitude }: FieldSpread): FieldTrace | undefined {
    const run = this.start();
    const amount = magnitude === 0 ? Math.ceil(PUSH.share * range) : PUSH.share * range;
    let wasPushed = false;
    const trace = this.record(run, (sample) =>
      run.play(this.reference.times.slice(1), (frame) => {
        sample();
        if (frame % PUSH.frames !== 0) return;
        const [value] = run.get([field]);
        if (run.set(field, field.isCategory ? 1 - value : value + amount)) wasPushed = true;
      }),
    );
    return wasPushed ? trace : undefined;
  }
}
