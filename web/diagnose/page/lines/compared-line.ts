// One line on every display, with the questions that the rules ask about it.
import { median } from "../../../util/statistics.ts";
import { matchesRatio } from "../../core/thresholds.ts";
import type { ServedSite } from "../../source/scripts.ts";
import type { SiteSyntax } from "../../source/site.ts";
import type { LineId } from "../recording.ts";
import type { Trace } from "../trace.ts";
import { isConstant, LineRun } from "./line-run.ts";

/** Fewer samples do not show how often a line runs. */
const MIN_SAMPLES = 3;
/** State is carried over in at least this share of frames. A mere sum needs more, since it can match by coincidence. */
const MIN_CARRIED_SHARE = { update: 0.3, sum: 0.7 };
/** Carrying it over this many frames in a row is no coincidence, however seldom that happens, as in a short jump. */
const MIN_CARRIED_IN_A_ROW = 12;
/** A value that is carried over takes at least this many different values. */
const MIN_DISTINCT_VALUES = 3;
/**
 * A measure that is proportional to dt has a `dtPower` of 1, and one that ignores dt has 0. It ignores dt if its power is
 * under this. That leaves room for runs that have diverged, and so have different speeds.
 */
const MAX_IGNORED_POWER = 0.4;
/** A display must change a line's interval by this factor to show whether the line's changes follow it. */
const MIN_INFORMATIVE_FACTOR = 1.15;
/** Counts of runs and of frames are the same to within this fraction if only the ends of the sample differ. */
const SAME_COUNT = 0.03;
/** An engine may round or average dt, so a variable is dt if it follows the interval this closely. */
const DT_MATCH = 0.15;

/** A ratio for each display, by its name. */
export type Ratios = Readonly<Record<string, number>>;

export class ComparedLine {
  readonly id: LineId;
  readonly site: ServedSite;
  /** The call that a helper's body, or a library's line, ran inside. */
  readonly caller: ServedSite | undefined;
  readonly reference: LineRun;
  /** On the other displays where it ran. */
  readonly allOthers: readonly LineRun[];
  /** Those of them on which it ran often enough to measure. */
  readonly others: readonly LineRun[];

  constructor(reference: LineRun, others: readonly LineRun[]) {
    const { site, caller } = reference.log;
    this.id = { site, caller };
    this.site = reference.trace.sites[site];
    this.caller = reference.trace.sites[caller];
    this.reference = reference;
    this.allOthers = others;
    this.others =
      reference.sampleCount >= MIN_SAMPLES
        ? others.filter(({ sampleCount }) => sampleCount >= MIN_SAMPLES)
        : [];
  }

  get syntax(): SiteSyntax {
    return this.site.served.syntax;
  }

  get runs(): LineRun[] {
    return [this.reference, ...this.others];
  }

  /** Whether it changes a value that lasts from frame to frame, in tick after tick. */
  get updatesState(): boolean {
    const { kind } = this.syntax;
    if ((kind !== "update" && kind !== "sum") || this.others.length === 0 || !this.reference.runsEveryTick)
      return false;
    const isCarried = ({ carriedShare }: LineRun): boolean => carriedShare >= MIN_CARRIED_SHARE[kind];
    const isCarriedEnough =
      kind === "sum"
        ? this.runs.every(isCarried)
        : isCarried(this.reference) || this.reference.log.longestCarry >= MIN_CARRIED_IN_A_ROW;
    // Counting from 0 to 1 and back, as a two-frame animation does, is state too.
    return (
      isCarriedEnough &&
      (new Set(this.reference.log.before).size >= MIN_DISTINCT_VALUES || this.reference.carriedShare > 0.9)
    );
  }

  /** Whether it only counts up or down by 1. */
  get isCounter(): boolean {
    return median(this.reference.sizes) === 1 && this.reference.log.before.every(Number.isInteger);
  }

  /** The displays on which it runs at a clearly different interval. */
  get informative(): LineRun[] {
    return this.others.filter(
      ({ interval }) =>
        Math.abs(Math.log(interval / this.reference.interval)) > Math.log(MIN_INFORMATIVE_FACTOR),
    );
  }

  /** The power of dt that a measure is proportional to, between 60 Hz and another display. */
  getDtPower(run: LineRun, measure: (run: LineRun) => number): number {
    return (
      Math.log(measure(run) / measure(this.reference)) / Math.log(run.interval / this.reference.interval)
    );
  }

  /** Whether a measure is proportional to dt on every display that could show it. */
  followsDt(measure: (run: LineRun) => number, power = 1): boolean {
    const { informative, reference } = this;
    const follows = (run: LineRun): boolean =>
      matchesRatio(measure(run) / measure(reference), (run.interval / reference.interval) ** power, DT_MATCH);
    return informative.length > 0 && informative.every(follows);
  }

  /** The index in `syntax.operands` of the variable that holds dt, or -1. */
  findDtOperand(): number {
    // A clamp may hold dt down on a slow display, so one display is enough.
    const isDt = (index: number): boolean =>
      isConstant(this.reference.log.operands[index] ?? [], DT_MATCH) &&
      this.informative.some((run) =>
        matchesRatio(
          run.getOperand(index) / this.reference.getOperand(index),
          run.interval / this.reference.interval,
          DT_MATCH,
        ),
      );
    return this.syntax.operands.findIndex((_, index) => isDt(index + 1));
  }

  get usesDt(): boolean {
    return this.findDtOperand() >= 0;
  }

  /** Whether its value is itself a frame's length or a frame rate, as when a game averages dt. */
  get holdsFrameTime(): boolean {
    // A steady count passes through 60 too, but an average settles.
    if (isConstant(this.reference.changes)) return false;
    const getLastValue = ({ log }: LineRun): number => log.after[log.after.length - 1];
    const rate = 1 / this.reference.frameLength;
    const isOfThatSize = [rate, 1 / rate, 1000 / rate, 1].some((size) =>
      matchesRatio(getLastValue(this.reference), size, DT_MATCH),
    );
    return isOfThatSize && (this.followsDt(getLastValue) || this.followsDt(getLastValue, -1));
  }

  /** The ratio of some measure on each display to the same at 60 Hz. */
  getRatios(measure: (run: LineRun) => number): Ratios {
    return Object.fromEntries(
      this.others.map((run) => [run.trace.display.display, measure(run) / measure(this.reference)]),
    );
  }

  /**
   * If each run of the line does the same whatever dt is, and it runs at another rate on some display, this gives those
   * rates as ratios. `measure` is the size of what one frame's runs do.
   */
  findPerTickRatios(measure: (run: LineRun) => number, tolerance: number): Ratios | undefined {
    const { reference, others } = this;
    const followsFrames =
      others.some(({ rateRatio }) => rateRatio > MIN_INFORMATIVE_FACTOR) &&
      this.runs.every((run) => run.runsInMostFrames);
    const getRate = (run: LineRun): number => 1 / (followsFrames ? run.frameLength : run.interval);
    const differing = others.filter(
      (run) =>
        !matchesRatio(getRate(run), getRate(reference), tolerance + (followsFrames ? 0 : run.rateError)),
    );
    if (differing.length === 0 || !(followsFrames || this.#isThrottled(differing))) return undefined;
    const getPower = (run: LineRun): number =>
      Math.log(measure(run) / measure(reference)) / Math.log(getRate(reference) / getRate(run));
    return differing.every((run) => getPower(run) < MAX_IGNORED_POWER) ? this.getRatios(getRate) : undefined;
  }

  /** Whether it runs on regular ticks that are not frames, and never makes up for a late one as a fixed step does. */
  #isThrottled(differing: readonly LineRun[]): boolean {
    const { reference } = this;
    // A line that runs in every second frame is driven by a counter, which is the line to blame.
    const countsFrames =
      !reference.runsEveryFrame &&
      differing.every((run) => matchesRatio(run.framesPerRun, reference.framesPerRun, SAME_COUNT));
    const catchesUp = this.others.some(
      (run) => !matchesRatio(run.runsPerSample, reference.runsPerSample, SAME_COUNT),
    );
    return reference.runsEveryTick && this.runs.every((run) => run.isRegular) && !countsFrames && !catchesUp;
  }
}

/** Every line that ran at 60 Hz, which is the first trace. */
export function compareLines([reference, ...others]: readonly Trace[]): ComparedLine[] {
  const getKey = ({ site, caller }: LineId): string => `${site} ${caller}`;
  const logsByKey = others.map(({ lines }) => new Map(lines.map((log) => [getKey(log), log])));
  return reference.lines.map((log) => {
    const runs = others.flatMap((trace, i) => {
      const other = logsByKey[i].get(getKey(log));
      return other ? new LineRun(other, trace) : [];
    });
    return new ComparedLine(new LineRun(log, reference), runs);
  });
}
