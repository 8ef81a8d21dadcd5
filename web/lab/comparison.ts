import type { Range } from "../sim/queue.ts";
import type { Scene } from "../sim/scene.ts";
import type { Simulation } from "../sim/simulation.ts";
import type { Experiment } from "./experiment.ts";
import { Sample, sampledRanges } from "./sample.ts";
import { Trace } from "./trace.ts";

export type Verdict = "identical" | "close" | "dependent" | "unstable";

/** What the checkpoints so far have shown. Times are game seconds, and distances shares of the scene's size. */
export interface Findings {
  checkpoints: number;
  /** The worst spread between two lanes, when it came, and between which. */
  spread: number;
  worstAt: number | null;
  worstPair: readonly [number, number];
  /** The first checkpoint at which the lanes' bits differed. */
  partedAt: number | null;
  blownUp: { lane: number; at: number } | null;
  /** Each lane's worst distance from the exact solution; NaN where there is none. */
  errors: readonly number[];
}

interface Reading {
  readonly sample: Sample;
  hash: string;
  error: number;
  exactProbe: number;
  /** The energy's excess over the exact solution's, or else over what it began with, as a share of the latter. */
  drift: number;
}

/** A body this many scene sizes away has blown up, unless the exact solution goes there too. */
const BLOWN_UP = 100;

const ALWAYS_HASHED = 100_000;

/** How far one lane may run ahead of another, in checkpoints, before its readings are let go. */
const LONGEST_LEAD = 600;

/** Compares lanes at equal game time. Each reports in at every checkpoint, whenever it gets there. */
export class Comparison {
  readonly ranges: readonly Range[];
  /** Time, spread, the exact probe, then each lane's probe and each lane's energy drift. */
  readonly trace: Trace;
  findings: Findings;
  readonly #origin: number;
  readonly #interval: number;
  readonly #end: number;
  readonly #size: number;
  readonly #axis: "x" | "y";
  readonly #waiting: Map<number, Reading>[];
  readonly #spare: Reading[] = [];
  readonly #exact: Sample;
  /** The last checkpoint compared. */
  #latest = -1;
  #firstEnergy = NaN;

  constructor(
    experiment: Experiment,
    scene: Scene,
    origin: number,
    interval: number,
    keeps: "latest" | "all",
  ) {
    const lanes = experiment.displays.length;
    this.ranges = sampledRanges(experiment.bodies);
    this.trace = new Trace(3 + 2 * lanes, keeps === "all" ? 600 : 200, keeps);
    this.findings = {
      checkpoints: 0,
      spread: 0,
      worstAt: null,
      worstPair: [0, lanes - 1],
      partedAt: null,
      blownUp: null,
      errors: new Array<number>(lanes).fill(NaN),
    };
    this.#origin = origin;
    this.#interval = interval;
    this.#end = Number(experiment.seconds.toFixed(9));
    this.#size = scene.size(experiment.bodies);
    this.#axis = scene.probe?.(experiment.params) ?? "y";
    this.#waiting = experiment.displays.map(() => new Map());
    this.#exact = new Sample(this.ranges);
  }

  timeOf(checkpoint: number): number {
    return this.#origin + checkpoint * this.#interval;
  }

  /** True while one lane is so far ahead of another that nothing can be compared. */
  get stalled(): boolean {
    return this.#waiting.some((readings) => readings.size >= LONGEST_LEAD);
  }

  /**
   * Takes a lane's reading. The checkpoint is `ahead` game seconds beyond the world, which is the
   * fraction `share` of its next step of `dt`. That part-step is taken on a copy.
   */
  report(
    lane: number,
    checkpoint: number,
    world: Simulation,
    exact: Simulation | undefined,
    ahead: number,
    dt: number,
    share: number,
  ): void {
    const waiting = this.#waiting[lane];
    if (checkpoint <= this.#latest || waiting.size >= LONGEST_LEAD) return;
    const reading = this.#spare.pop() ?? {
      sample: new Sample(this.ranges),
      hash: "",
      error: NaN,
      exactProbe: NaN,
      drift: NaN,
    };
    const sample = reading.sample.take(world, dt * share, ahead, share);
    reading.hash = this.#needsHash(checkpoint, world.bodies.count) ? world.bodies.hash() : "";
    if (exact) {
      reading.error = sample.distanceTo(this.#exact.take(exact, ahead)) / this.#size;
      reading.exactProbe = this.#exact[this.#axis][0];
    }
    if (checkpoint === 0) this.#firstEnergy = sample.energy;
    reading.drift =
      (sample.energy - (exact ? this.#exact.energy : this.#firstEnergy)) / Math.abs(this.#firstEnergy);
    const farIsWrong = exact !== undefined && this.#exact.staysWithin((BLOWN_UP / 10) * this.#size);
    if (!this.findings.blownUp && !sample.staysWithin((farIsWrong ? BLOWN_UP : 1e6) * this.#size)) {
      this.findings = { ...this.findings, blownUp: { lane, at: this.#rounded(checkpoint) } };
    }
    waiting.set(checkpoint, reading);
    if (this.#waiting.every((readings) => readings.has(checkpoint))) this.#compare(checkpoint);
  }

  /** Goes back to earlier findings. Checkpoints that some lane had already passed are skipped. */
  rewind(findings: Findings, lastPassed: number): void {
    this.findings = findings;
    this.#release(Infinity);
    this.#latest = lastPassed;
    this.trace.cut(this.timeOf(lastPassed) + this.#interval / 2);
  }

  verdict(tolerance: number): Verdict {
    const { blownUp, partedAt, spread } = this.findings;
    if (blownUp) return "unstable";
    if (partedAt === null) return "identical";
    return spread <= tolerance ? "close" : "dependent";
  }

  /** A hash costs a few steps. So it stops once the lanes are known to differ, and a large world skips some. */
  #needsHash(checkpoint: number, count: number): boolean {
    if (this.findings.partedAt !== null || this.#waiting.length === 1) return false;
    return count <= ALWAYS_HASHED || checkpoint % 5 === 0 || this.#rounded(checkpoint) === this.#end;
  }

  #rounded(checkpoint: number): number {
    return Number(this.timeOf(checkpoint).toFixed(9));
  }

  #compare(checkpoint: number): void {
    const readings = this.#waiting.map((waiting) => waiting.get(checkpoint) as Reading);
    const time = this.#rounded(checkpoint);
    const findings = { ...this.findings, checkpoints: this.findings.checkpoints + 1 };
    let spread = 0;
    for (const [a, first] of readings.entries()) {
      for (let b = a + 1; b < readings.length; b++) {
        const apart = first.sample.distanceTo(readings[b].sample) / this.#size;
        if (apart > 0 || first.hash !== readings[b].hash) findings.partedAt ??= time;
        if (!Number.isFinite(apart)) continue;
        if (apart > findings.spread)
          Object.assign(findings, { spread: apart, worstAt: time, worstPair: [a, b] });
        spread = Math.max(spread, apart);
      }
    }
    findings.errors = readings.map(({ error }, lane) =>
      findings.errors[lane] >= 0 && !(error > findings.errors[lane]) ? findings.errors[lane] : error,
    );
    this.findings = findings;
    this.trace.push([
      time,
      spread,
      readings[0].exactProbe,
      ...readings.map(({ sample }) => sample[this.#axis][0]),
      ...readings.map(({ drift }) => drift),
    ]);
    this.#latest = checkpoint;
    this.#release(checkpoint);
  }

  #release(upTo: number): void {
    for (const waiting of this.#waiting) {
      for (const [checkpoint, reading] of waiting) {
        if (checkpoint > upTo) break;
        waiting.delete(checkpoint);
        this.#spare.push(reading);
      }
    }
  }
}
