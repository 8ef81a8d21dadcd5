// How far apart lanes get. That is usually the distance between their bodies, but a scene may be about something else.
import type { Scene } from "../../sim/index.ts";
import type { Experiment } from "../experiment/index.ts";
import type { Sample } from "./sample.ts";

export const POSITION = "position";

/** A field that changes by less than this fraction of its value is measured against that much, since f32 rounds. */
const MIN_RELATIVE_CHANGE = 1e-3;

/** A field whose spread is this many times the positions' is named in their place. */
const MAX_HIDDEN_RATIO = 20;

export interface Spread {
  /** What differs: `POSITION`, the name of the scene's aggregate metric, or a custom scene's field, such as `b.radius`. */
  readonly measure: string;
  /** The largest difference between two lanes, as a fraction of that measure's scale. */
  readonly spread: number;
  readonly worstAt: number | null;
  readonly worstPair: readonly [number, number];
}

/** One measure's record so far. */
interface Gap extends Omit<Spread, "spread"> {
  readonly largest: number;
  readonly latest: number;
  readonly scale: number;
}

function getRms(values: Float32Array, getValue: (value: number, index: number) => number): number {
  let sum = 0;
  for (let i = 0; i < values.length; i++) {
    const value = getValue(values[i], i);
    if (Number.isFinite(value)) sum += value * value;
  }
  return Math.sqrt(sum / values.length);
}

/** Follows every measure from checkpoint to checkpoint. */
export class SpreadMeter {
  readonly #scene: Scene;
  readonly #sceneSize: number;
  readonly #experiment: Experiment;
  #gaps = new Map<string, Gap>();
  #first: Sample | undefined;
  #previous: readonly Sample[] | undefined;
  #usesAggregate = false;

  constructor(scene: Scene, sceneSize: number, experiment: Experiment) {
    this.#scene = scene;
    this.#sceneSize = sceneSize;
    this.#experiment = experiment;
  }

  clone(): SpreadMeter {
    const copy = new SpreadMeter(this.#scene, this.#sceneSize, this.#experiment);
    copy.#gaps = new Map(this.#gaps);
    copy.#first = this.#first;
    copy.#previous = this.#previous;
    copy.#usesAggregate = this.#usesAggregate;
    return copy;
  }

  /** Takes each lane's sample at a checkpoint, and its aggregate metric's mean so far. */
  add(time: number, samples: readonly Sample[], meanAggregates: readonly number[]): void {
    const { aggregate } = this.#scene.explanation;
    const record = (measure: string, scale: number, getDistance: (a: number, b: number) => number): void => {
      let gap: Omit<Gap, "latest"> = this.#gaps.get(measure) ?? {
        measure,
        largest: 0,
        scale,
        worstAt: null,
        worstPair: [0, samples.length - 1] as const,
      };
      let latest = 0;
      for (let a = 0; a < samples.length; a++)
        for (let b = a + 1; b < samples.length; b++) {
          const distance = getDistance(a, b);
          if (!Number.isFinite(distance)) continue;
          latest = Math.max(latest, distance);
          if (distance > gap.largest) gap = { ...gap, largest: distance, worstAt: time, worstPair: [a, b] };
        }
      this.#gaps.set(measure, { ...gap, latest, scale: Math.max(gap.scale, scale, Number.MIN_VALUE) });
    };
    record(POSITION, this.#sceneSize, (a, b) => samples[a].distanceTo(samples[b]));
    this.#usesAggregate =
      !!aggregate?.decides(this.#experiment.params) && meanAggregates.every(Number.isFinite);
    if (aggregate)
      record(aggregate.name, aggregate.scale, (a, b) => Math.abs(meanAggregates[a] - meanAggregates[b]));

    this.#first ??= samples[0];
    const previous = this.#previous ?? samples;
    for (const [field, { name }] of (this.#scene.physics.comparedFields ?? []).entries()) {
      const initial = this.#first.fields[field];
      const changes = samples.map(({ fields }) => getRms(fields[field], (value, i) => value - initial[i]));
      // A velocity matters as far as it moves a body, so it is measured against at least one scene's size a second.
      const minScale = /^b\.v[xy]$/.test(name)
        ? this.#sceneSize
        : MIN_RELATIVE_CHANGE * getRms(initial, Math.abs);
      // A bounce or a wrap that one lane has had, and the other is about to have, differs at only one checkpoint.
      record(name, Math.max(...changes, minScale), (a, b) => {
        const [nowB, beforeA, beforeB] = [samples[b], previous[a], previous[b]].map(
          ({ fields }) => fields[field],
        );
        return getRms(samples[a].fields[field], (value, i) =>
          Math.min(Math.abs(value - nowB[i]), Math.abs(beforeA[i] - beforeB[i])),
        );
      });
    }
    this.#previous = samples;
  }

  /** The spread by the measure that decides the verdict, and that measure's value at the latest checkpoint. */
  get result(): Spread & { readonly latest: number } {
    const { largest, latest, scale, ...rest } = this.#chooseGap();
    return { ...rest, spread: largest / scale, latest: latest / scale };
  }

  #chooseGap(): Gap {
    const { aggregate } = this.#scene.explanation;
    if (aggregate && this.#usesAggregate) return this.#gaps.get(aggregate.name) as Gap;
    const position = this.#gaps.get(POSITION) as Gap;
    const getSpread = ({ largest, scale }: Gap): number => largest / scale;
    const candidates = [...this.#gaps.values()].filter(({ measure }) => measure !== aggregate?.name);
    const worst = candidates.reduce((a, b) => (getSpread(b) > getSpread(a) ? b : a));
    // Positions are what people see, so they are named first, unless that would hide something far worse.
    if (getSpread(position) > Math.max(this.#experiment.tolerance, getSpread(worst) / MAX_HIDDEN_RATIO))
      return position;
    return getSpread(worst) > this.#experiment.tolerance || position.largest === 0 ? worst : position;
  }
}
