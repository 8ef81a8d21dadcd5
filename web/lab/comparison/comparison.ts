import { forEachPress, type Scene, type Simulation } from "../../sim/index.ts";
import { lerp } from "../../time/index.ts";
import type { Experiment } from "../experiment/index.ts";
import { type PartialStep, Sample } from "./sample.ts";
import { type Retention, TimeSeries } from "./trace.ts";

export type Verdict = "identical" | "close" | "dependent" | "unstable" | "inconclusive";

/** What the checkpoints so far have shown. Times are game seconds, and distances fractions of the scene's size. */
export interface ComparisonResult {
  checkpoints: number;
  /** The worst spread between two lanes, when it came, and between which. */
  spread: number;
  worstAt: number | null;
  worstPair: readonly [number, number];
  /** Each lane's bulk figure, as a mean over the checkpoints, where the scene has one. */
  meanAggregates: readonly number[];
  /** The first checkpoint at which the lanes' bits differed. */
  divergedAt: number | null;
  /** False while the first lane's bodies stand where they did at the first checkpoint. */
  moved: boolean;
  /** `inherited` if it was so at the first checkpoint, before any step. */
  blowUp: { lane: number; at: number; inherited: boolean } | null;
  /** The last checkpoint compared, and the fewest steps that a lane had begun by then. */
  lastAt: number | null;
  steps: number;
  /** Each lane's worst distance from the exact solution; NaN where there is none. */
  errors: readonly number[];
}

export interface ComparisonOptions {
  /** Game seconds between checkpoints. */
  readonly interval: number;
  readonly retention: Retention;
  /** The last checkpoint, where that is known. */
  readonly last?: number;
}

export type ComparisonView = Readonly<Pick<Comparison, "result" | "stalled" | "verdict" | "hasEnergy">> & {
  readonly history: Pick<TimeSeries, "column">;
};

interface Reading {
  readonly sample: Sample;
  readonly hash: string;
  readonly steps: number;
  readonly error: number;
  readonly exactProbe: number;
  /** The energy's excess over the exact solution's, or else over what it began with, as a fraction of the latter. */
  readonly drift: number;
}

export const CHECKPOINT_SECONDS = 0.1;

/** A body this many scene sizes away has blown up, unless the exact solution goes there too. */
const BLOWN_UP = 100;

/** Bodies that the pointer has crushed together go on springing apart for this many seconds. */
const PRESS_LINGERS = 1;

/** Motion under this fraction of the scene's size is rounding. */
const STILL = 1e-6;

const ALWAYS_HASHED = 100_000;

/** How far one lane may run ahead of another, in checkpoints, before its readings are let go. */
const LONGEST_LEAD = 600;

/** Compares lanes at equal game time. Each reports in at every checkpoint, whenever it gets there. */
export class Comparison {
  /** Time, spread, the exact probe, then each lane's probe and each lane's energy drift. */
  history: TimeSeries;
  result: ComparisonResult;
  readonly #experiment: Experiment;
  readonly #scene: Scene;
  readonly #origin: number;
  readonly #options: ComparisonOptions;
  /** Each lane's readings that wait for the other lanes', by checkpoint. */
  #waiting: Map<number, Reading>[];
  #firstSample: Sample | undefined;
  #firstEnergy = NaN;
  #firstStep = 0;
  /** For each lane, the most energy that it has had by right. */
  #energyGiven: readonly number[] = [];

  constructor(experiment: Experiment, scene: Scene, origin: number, options: ComparisonOptions) {
    const lanes = experiment.displays.length;
    this.history = new TimeSeries(3 + 2 * lanes, options.retention === "all" ? 600 : 200, options.retention);
    this.result = {
      checkpoints: 0,
      spread: 0,
      worstAt: null,
      worstPair: [0, lanes - 1],
      meanAggregates: [],
      divergedAt: null,
      moved: false,
      blowUp: null,
      lastAt: null,
      steps: 0,
      errors: new Array<number>(lanes).fill(NaN),
    };
    this.#experiment = experiment;
    this.#scene = scene;
    this.#origin = origin;
    this.#options = options;
    this.#waiting = experiment.displays.map(() => new Map());
  }

  timeOf(checkpoint: number): number {
    return this.#origin + checkpoint * this.#options.interval;
  }

  /** True while one lane is so far ahead of another that nothing can be compared. */
  get stalled(): boolean {
    return this.#waiting.some((readings) => readings.size >= LONGEST_LEAD);
  }

  get hasEnergy(): boolean {
    return !Number.isNaN(this.#firstEnergy);
  }

  /** What the waiting readings take. */
  get bytes(): number {
    return (
      this.#waiting.reduce((sum, { size }) => sum + size, 0) * 8 * Math.min(this.#experiment.bodies, 4096)
    );
  }

  verdict(tolerance: number): Verdict {
    const { blowUp: blownUp, divergedAt: partedAt, spread, steps } = this.result;
    if (blownUp) return "unstable";
    if (steps === 0 || this.#waiting.length === 1) return "inconclusive";
    if (partedAt === null) return "identical";
    return spread <= tolerance ? "close" : "dependent";
  }

  clone(): Comparison {
    const copy = new Comparison(this.#experiment, this.#scene, this.#origin, this.#options);
    copy.history = this.history.clone();
    copy.result = this.result;
    copy.#waiting = this.#waiting.map((readings) => new Map(readings));
    copy.#firstSample = this.#firstSample;
    copy.#firstEnergy = this.#firstEnergy;
    copy.#firstStep = this.#firstStep;
    copy.#energyGiven = this.#energyGiven;
    return copy;
  }

  /** Takes a lane's reading at a checkpoint, which may lie some way into its next step. */
  report(
    lane: number,
    checkpoint: number,
    { world, exact }: { world: Simulation; exact?: Simulation },
    part: PartialStep,
  ): void {
    const waiting = this.#waiting[lane];
    if (waiting.size >= LONGEST_LEAD) return;
    const size = this.#size;
    const sample = new Sample(world, part);
    const truth = exact && new Sample(exact, { dt: part.ahead, ahead: part.ahead, fraction: 1 });
    if (checkpoint === 0) [this.#firstEnergy, this.#firstStep] = [sample.energy, world.clock.steps];
    if (!this.result.blowUp && (this.#isFar(sample, truth) || this.#gainedEnergy(lane, world, sample))) {
      const blownUp = { lane, at: this.#rounded(checkpoint), inherited: checkpoint === 0 };
      this.result = { ...this.result, blowUp: blownUp };
    }
    waiting.set(checkpoint, {
      sample,
      steps: world.clock.steps - this.#firstStep + (part.owed && part.dt > 0 ? 1 : 0),
      hash: this.#needsHash(checkpoint) ? world.bodies.hash() : "",
      error: truth ? sample.distanceTo(truth) / size : NaN,
      exactProbe: truth ? this.#probe(truth) : NaN,
      drift: (sample.energy - (truth?.energy ?? this.#firstEnergy)) / Math.abs(this.#firstEnergy),
    });
    if (this.#waiting.every((readings) => readings.has(checkpoint))) this.#compare(checkpoint);
  }

  #isFar(sample: Sample, truth: Sample | undefined): boolean {
    const sizes = truth?.staysWithin((BLOWN_UP / 10) * this.#size) ? BLOWN_UP : 1e6;
    return !sample.staysWithin(this.#scene.physics.unbounded ? Number.MAX_VALUE : sizes * this.#size);
  }

  /** In a scene that can only lose energy, but for what the pointer gives it. */
  #gainedEnergy(lane: number, { settings, clock }: Simulation, { energy }: Sample): boolean {
    const slack = this.#scene.physics.energyTolerance?.(this.#experiment.bodies);
    if (slack === undefined) return false;
    const given = this.#energyGiven[lane];
    let pressed = false;
    forEachPress(settings.input, clock.inputTime - PRESS_LINGERS, clock.inputTime + PRESS_LINGERS, () => {
      pressed = true;
    });
    if (given !== undefined && !pressed) return energy > 1.5 * given + slack;
    this.#energyGiven = Object.assign([...this.#energyGiven], { [lane]: Math.max(given ?? 0, energy) });
    return false;
  }

  get #size(): number {
    return this.#scene.physics.size(this.#experiment.bodies);
  }

  #probe(sample: Sample): number {
    const { aggregate: bulk, plottedAxis: probe } = this.#scene.explanation;
    return bulk ? sample.aggregate : sample[probe?.(this.#experiment.params) ?? "y"][0];
  }

  /** A hash costs a few steps. So it stops once the lanes are known to differ, and a large world skips some. */
  #needsHash(checkpoint: number): boolean {
    if (this.result.divergedAt !== null || this.#waiting.length === 1) return false;
    return (
      this.#experiment.bodies <= ALWAYS_HASHED || checkpoint % 5 === 0 || checkpoint === this.#options.last
    );
  }

  #rounded(checkpoint: number): number {
    return Number(this.timeOf(checkpoint).toFixed(9));
  }

  #compare(checkpoint: number): void {
    const readings = this.#waiting.map((waiting) => waiting.get(checkpoint) as Reading);
    const time = this.#rounded(checkpoint);
    const findings = { ...this.result, checkpoints: this.result.checkpoints + 1, lastAt: time };
    findings.steps = Math.min(...readings.map(({ steps }) => steps));
    findings.meanAggregates = readings.map(({ sample }, lane) =>
      lerp(findings.meanAggregates[lane] ?? 0, sample.aggregate, 1 / findings.checkpoints),
    );
    this.#firstSample ??= readings[0].sample;
    findings.moved ||= !(readings[0].sample.distanceTo(this.#firstSample) <= STILL * this.#size);
    let spread = 0;
    for (const [a, first] of readings.entries()) {
      for (let b = a + 1; b < readings.length; b++) {
        const apart = first.sample.distanceTo(readings[b].sample) / this.#size;
        if (apart > 0 || first.hash !== readings[b].hash) findings.divergedAt ??= time;
        if (!Number.isFinite(apart)) continue;
        if (apart > findings.spread)
          Object.assign(findings, { spread: apart, worstAt: time, worstPair: [a, b] });
        spread = Math.max(spread, apart);
      }
    }
    findings.errors = readings.map(({ error }, lane) =>
      findings.errors[lane] >= 0 && !(error > findings.errors[lane]) ? findings.errors[lane] : error,
    );
    this.result = findings;
    this.history.push([
      time,
      spread,
      readings[0].exactProbe,
      ...readings.map(({ sample }) => this.#probe(sample)),
      ...readings.map(({ drift }) => drift),
    ]);
    for (const waiting of this.#waiting)
      for (const earlier of waiting.keys()) if (earlier <= checkpoint) waiting.delete(earlier);
  }
}
