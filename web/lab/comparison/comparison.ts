import type { Scene, Simulation, Work } from "../../sim/index.ts";
import { lerp } from "../../time/index.ts";
import { sum } from "../../util/statistics.ts";
import type { Experiment } from "../experiment/index.ts";
import { EnergyMonitor, hasEscaped } from "./blow-up.ts";
import { MAX_SAMPLED_BODIES, type PartialStep, Sample } from "./sample.ts";
import { POSITION, type Spread, SpreadMeter } from "./spread.ts";
import { TimeSeries } from "./time-series.ts";

/**
 * How well the lanes of a run agree.
 * - `identical`: their state is the same, bit for bit.
 * - `close`: they differ by no more than the tolerance.
 * - `dependent`: they differ by more, so the result depends on the frame rate or on whatever else they differ in.
 *   Or their steps are so long that they all go wrong, as when bodies pass through a wall.
 * - `unstable`: the simulation blew up.
 * - `inconclusive`: nothing was compared.
 */
export type Verdict = "identical" | "close" | "dependent" | "unstable" | "inconclusive";

export interface BlowUp {
  readonly lane: number;
  readonly at: number;
  /** It had already blown up when this comparison began, so earlier settings caused it. */
  readonly inherited: boolean;
}

/** What the checkpoints so far show. Times are seconds of game time, and distances are fractions of the scene's size. */
export interface ComparisonResult extends Spread {
  checkpoints: number;
  /** The largest share of a lane's bodies that went wrong in the scene's own way, such as through a wall. */
  failedShare: number;
  /** Each lane's aggregate metric, averaged over the checkpoints. NaN if the scene has none. */
  meanAggregates: readonly number[];
  /** For each lane, the same for the size of each of a custom scene's compared fields. */
  meanFields: readonly (readonly number[])[];
  /** The first checkpoint at which the lanes' states differed in any bit. */
  divergedAt: number | null;
  /** False while the first lane's bodies are still where they were at the first checkpoint. */
  moved: boolean;
  blowUp: BlowUp | null;
  /** The latest checkpoint that was compared. */
  lastAt: number | null;
  /** The fewest steps that any lane had begun by `lastAt`. */
  steps: number;
  /** Each lane's largest distance from the exact solution. NaN if the scene has none. */
  errors: readonly number[];
}

export interface ComparisonOptions {
  /** Seconds of game time between checkpoints. */
  readonly interval: number;
  /** The index of the final checkpoint, if the run has a fixed length. */
  readonly lastCheckpoint?: number;
}

export type ComparisonView = Readonly<
  Pick<Comparison, "result" | "isStalled" | "getVerdict" | "hasEnergy">
> & {
  readonly history: Pick<TimeSeries, "read">;
};

/** What one lane measured at one checkpoint. */
interface Reading {
  readonly sample: Sample;
  readonly hash: string;
  readonly steps: number;
  /** The distance from the exact solution. */
  readonly error: number;
  readonly exactPlottedValue: number;
  /** Energy above the exact solution's (or, with none, above the initial energy), as a fraction of the initial energy. */
  readonly energyDrift: number;
}

export const CHECKPOINT_SECONDS = 0.1;

/** The columns of `Comparison.history`. After these come each lane's plotted value, then each lane's energy drift. */
export const HISTORY_COLUMNS = { time: 0, spread: 1, exactValue: 2, firstLane: 3 } as const;

/** Motion of less than this fraction of the scene's size is f32 rounding. */
const MIN_MOTION = 1e-6;

/** A hash costs as much as a few steps, so a world with more bodies than this is hashed less often. */
const MAX_BODIES_ALWAYS_HASHED = 100_000;
const LARGE_WORLD_HASH_INTERVAL = 5;

/** A lane that is this many checkpoints ahead of another stops storing readings, which bounds their memory. */
const MAX_QUEUED_READINGS = 600;

/** Compares lanes at equal game time. Each lane reports at every checkpoint, whenever it gets there. */
export class Comparison {
  /** A row for each checkpoint. See `HISTORY_COLUMNS`. */
  history: TimeSeries;
  /** It is replaced and never edited, so clones can share it. */
  result: ComparisonResult;
  readonly #experiment: Experiment;
  readonly #scene: Scene;
  readonly #startTime: number;
  readonly #options: ComparisonOptions;
  /** For each lane, by checkpoint: the readings that are waiting for the other lanes to catch up. */
  #queues: Map<number, Reading>[];
  #energyMonitor = new EnergyMonitor();
  #spreadMeter: SpreadMeter;
  #lastFailedShares: readonly number[] = [];
  #initialSample: Sample | undefined;
  #initialEnergy = NaN;
  #initialSteps = 0;

  constructor(experiment: Experiment, scene: Scene, startTime: number, options: ComparisonOptions) {
    const laneCount = experiment.displays.length;
    this.history = new TimeSeries(HISTORY_COLUMNS.firstLane + 2 * laneCount);
    this.result = {
      checkpoints: 0,
      measure: POSITION,
      failedShare: 0,
      spread: 0,
      worstAt: null,
      worstPair: [0, laneCount - 1],
      meanAggregates: [],
      meanFields: [],
      divergedAt: null,
      moved: false,
      blowUp: null,
      lastAt: null,
      steps: 0,
      errors: new Array<number>(laneCount).fill(NaN),
    };
    this.#experiment = experiment;
    this.#scene = scene;
    this.#startTime = startTime;
    this.#options = options;
    this.#queues = experiment.displays.map(() => new Map());
    this.#spreadMeter = new SpreadMeter(scene, this.#sceneSize, experiment);
  }

  getCheckpointTime(checkpoint: number): number {
    return this.#startTime + checkpoint * this.#options.interval;
  }

  /** True while one lane is so far ahead of another that they can no longer be compared. */
  get isStalled(): boolean {
    return this.#queues.some((queue) => queue.size >= MAX_QUEUED_READINGS);
  }

  get hasEnergy(): boolean {
    return !Number.isNaN(this.#initialEnergy);
  }

  /** The memory that the queued readings take. */
  get bytes(): number {
    const sampledBodies = Math.min(this.#experiment.bodies, MAX_SAMPLED_BODIES);
    const bytesPerReading =
      (2 + (this.#scene.physics.comparedFields?.length ?? 0)) *
      Float32Array.BYTES_PER_ELEMENT *
      sampledBodies;
    return sum(this.#queues.map((queue) => queue.size)) * bytesPerReading;
  }

  getVerdict(tolerance: number): Verdict {
    const { blowUp, divergedAt, spread, steps, failedShare } = this.result;
    if (blowUp) return "unstable";
    if (steps === 0 || this.#queues.length === 1) return "inconclusive";
    // Lanes that all go wrong alike have not passed: a shorter step would give another result.
    if (failedShare > 0) return "dependent";
    if (divergedAt === null) return "identical";
    return spread <= tolerance ? "close" : "dependent";
  }

  clone(): Comparison {
    const copy = new Comparison(this.#experiment, this.#scene, this.#startTime, this.#options);
    copy.history = this.history.clone();
    copy.result = this.result;
    copy.#queues = this.#queues.map((queue) => new Map(queue));
    copy.#energyMonitor = this.#energyMonitor.clone();
    copy.#spreadMeter = this.#spreadMeter.clone();
    copy.#lastFailedShares = this.#lastFailedShares;
    copy.#initialSample = this.#initialSample;
    copy.#initialEnergy = this.#initialEnergy;
    copy.#initialSteps = this.#initialSteps;
    return copy;
  }

  /** Measures a lane at a checkpoint. Once every lane has reached that checkpoint, they are compared. */
  *addReading(
    lane: number,
    checkpoint: number,
    { world, exact }: { world: Simulation; exact?: Simulation },
    partialStep: PartialStep,
  ): Work {
    const queue = this.#queues[lane];
    if (queue.size >= MAX_QUEUED_READINGS) return;
    const { gameTime } = partialStep;
    const sample = yield* Sample.take(world, partialStep);
    const exactSample = exact && (yield* Sample.take(exact, { dt: gameTime, gameTime, fraction: 1 }));
    if (checkpoint === 0) {
      this.#initialEnergy = sample.energy;
      this.#initialSteps = world.clock.steps;
    }
    const hasJustBlownUp =
      !this.result.blowUp &&
      (hasEscaped(this.#scene, this.#sceneSize, sample, exactSample) ||
        this.#energyMonitor.detectGain(lane, world, sample.energy));
    if (hasJustBlownUp) {
      const blowUp = { lane, at: this.#getRoundedTime(checkpoint), inherited: checkpoint === 0 };
      this.result = { ...this.result, blowUp };
    }
    const isInsideStep = partialStep.isPending && partialStep.dt > 0;
    const expectedEnergy = exactSample?.energy ?? this.#initialEnergy;
    queue.set(checkpoint, {
      sample,
      steps: world.clock.steps - this.#initialSteps + (isInsideStep ? 1 : 0),
      hash: this.#needsHash(checkpoint) ? yield* world.bodies.hashGradually() : "",
      error: exactSample ? sample.distanceTo(exactSample) / this.#sceneSize : NaN,
      exactPlottedValue: exactSample ? this.#getPlottedValue(exactSample) : NaN,
      energyDrift: (sample.energy - expectedEnergy) / (Math.abs(this.#initialEnergy) || 1),
    });
    if (this.#queues.every((each) => each.has(checkpoint))) this.#compareAt(checkpoint);
  }

  get #sceneSize(): number {
    return this.#scene.physics.size(this.#experiment.bodies);
  }

  /** The scene's aggregate metric, or else one coordinate of the first body. */
  #getPlottedValue(sample: Sample): number {
    const { aggregate, plottedAxis } = this.#scene.explanation;
    return aggregate ? sample.aggregate : sample[plottedAxis?.(this.#experiment.params) ?? "y"][0];
  }

  /** A hash can only tell whether the lanes are identical, so none is needed once they are known to differ. */
  #needsHash(checkpoint: number): boolean {
    if (this.result.divergedAt !== null || this.#queues.length === 1) return false;
    return (
      this.#experiment.bodies <= MAX_BODIES_ALWAYS_HASHED ||
      checkpoint % LARGE_WORLD_HASH_INTERVAL === 0 ||
      checkpoint === this.#options.lastCheckpoint
    );
  }

  /** Rounded so that a report says 0.3, not 0.30000000000000004. */
  #getRoundedTime(checkpoint: number): number {
    return Number(this.getCheckpointTime(checkpoint).toFixed(9));
  }

  #compareAt(checkpoint: number): void {
    const readings = this.#queues.map((queue) => queue.get(checkpoint) as Reading);
    const time = this.#getRoundedTime(checkpoint);
    const result = { ...this.result, checkpoints: this.result.checkpoints + 1, lastAt: time };
    result.steps = Math.min(...readings.map(({ steps }) => steps));
    result.meanAggregates = readings.map(({ sample }, lane) =>
      lerp(result.meanAggregates[lane] ?? 0, sample.aggregate, 1 / result.checkpoints),
    );
    // Only a scene that has an aggregate metric is chaotic, and needs these.
    if (this.#scene.explanation.aggregate)
      result.meanFields = readings.map(({ sample }, lane) =>
        sample.fields.map((values, field) =>
          lerp(
            result.meanFields[lane]?.[field] ?? 0,
            values.reduce((total, value) => total + Math.abs(value), 0) / values.length,
            1 / result.checkpoints,
          ),
        ),
      );
    result.errors = readings.map(({ error }, lane) => {
      const worstSoFar = result.errors[lane];
      return Number.isNaN(worstSoFar) || error > worstSoFar ? error : worstSoFar;
    });
    this.#initialSample ??= readings[0].sample;
    // Negated, so that a body that has become NaN counts as moved.
    result.moved ||= !(readings[0].sample.distanceTo(this.#initialSample) <= MIN_MOTION * this.#sceneSize);
    const samples = readings.map(({ sample }) => sample);
    const hasDiverged = readings.some(
      ({ hash, sample }) => hash !== readings[0].hash || sample.distanceTo(samples[0]) > 0,
    );
    if (hasDiverged) result.divergedAt ??= time;
    this.#spreadMeter.add(time, samples, result.meanAggregates);
    const { latest: spreadNow, ...spread } = this.#spreadMeter.result;
    this.result = { ...result, ...spread, failedShare: this.#updateFailedShare(samples) };
    this.history.push([
      time,
      spreadNow,
      readings[0].exactPlottedValue,
      ...readings.map(({ sample }) => this.#getPlottedValue(sample)),
      ...readings.map(({ energyDrift }) => energyDrift),
    ]);
    for (const queue of this.#queues)
      for (const queued of queue.keys()) if (queued <= checkpoint) queue.delete(queued);
  }

  /** Only a share that rises counts, since bodies that failed under earlier settings stay where they are. */
  #updateFailedShare(samples: readonly Sample[]): number {
    const { failure } = this.#scene.explanation;
    if (!failure) return 0;
    const shares = samples.map(({ x }) => x.filter(failure.hasFailed).length / x.length);
    const risen = shares.filter((share, lane) => share > this.#lastFailedShares[lane]);
    this.#lastFailedShares = shares;
    return Math.max(this.result.failedShare, ...risen);
  }
}
