// What one line did on one display, summarised from its log.
import { getDifferences, getShare, mean, median, sum } from "../../../util/statistics.ts";
import { isNear, matchesRatio, REFERENCE_RATE } from "../../core/thresholds.ts";
import { removeJumps } from "../drawing/measure.ts";
import type { LineLog } from "../recording.ts";
import type { Trace } from "../trace.ts";

/** A gap over this many times the usual one ends a burst, as when a key is released. */
const BURST_GAP_FACTOR = 3.2;
/** A line that runs at least this often, in seconds, runs once a tick. It allows for a loop that is throttled to 20 fps. */
const MAX_TICK = 0.055;
/** A value is constant if `share` of its samples are within `margin` of the median. The rest may be clamped. */
const CONSTANT = { share: 0.7, margin: 0.02 };
/** A line runs in every frame if this share of its runs directly follow another. */
const EVERY_FRAME_SHARE = 0.95;
const MOST_FRAMES_SHARE = 0.7;
/** A line is regular if `share` of its gaps are within a frame, plus `margin`, of the usual one. */
const REGULAR = { share: 0.9, margin: 0.1, minGaps: 2 };

export function isConstant(values: readonly number[], margin = CONSTANT.margin): boolean {
  const usual = median(values);
  return getShare(values, (value) => matchesRatio(value, usual, margin)) >= CONSTANT.share;
}

export class LineRun {
  readonly log: LineLog;
  readonly trace: Trace;
  readonly changes: readonly number[];
  /** The sizes of the changes, with any wrap or reset left out. */
  readonly sizes: readonly number[];
  /** The seconds between its samples, within a burst. */
  readonly gaps: readonly number[];
  /** The mean of those gaps, in seconds and in frames. */
  readonly interval: number;
  readonly framesPerRun: number;

  constructor(log: LineLog, trace: Trace) {
    this.log = log;
    this.trace = trace;
    this.changes = log.after.map((after, i) => after - log.before[i]);
    this.sizes = removeJumps(this.changes.map(Math.abs));
    const allGaps = getDifferences(log.times);
    const maxGap = BURST_GAP_FACTOR * median(allGaps);
    const isInBurst = (_: number, i: number): boolean => allGaps[i] <= maxGap;
    this.gaps = allGaps.filter(isInBurst);
    this.interval = mean(this.gaps);
    this.framesPerRun = mean(getDifferences(log.frames).filter(isInBurst));
  }

  get sampleCount(): number {
    return this.log.times.length;
  }

  get frameLength(): number {
    return this.interval / this.framesPerRun;
  }

  /** The display's frame rate divided by 60, while the line ran. */
  get rateRatio(): number {
    return 1 / (this.frameLength * REFERENCE_RATE);
  }

  get runsEveryFrame(): boolean {
    return 1 / this.framesPerRun >= EVERY_FRAME_SHARE;
  }

  /** It may skip a frame now and then, as when it has reached a limit. A 60 Hz step never does this at 144 Hz. */
  get runsInMostFrames(): boolean {
    return getShare(this.gaps, (gap) => gap < 1.5 * this.frameLength) >= MOST_FRAMES_SHARE;
  }

  /** Whether its gaps differ by no more than a frame. */
  get isRegular(): boolean {
    const usual = median(this.gaps);
    return (
      this.gaps.length >= REGULAR.minGaps &&
      getShare(this.gaps, (gap) => isNear(gap, usual, this.frameLength + REGULAR.margin * usual)) >=
        REGULAR.share
    );
  }

  /** The fraction by which its measured rate may be out, since each end of the sample waits for a frame. */
  get rateError(): number {
    return this.frameLength / sum(this.gaps);
  }

  get runsEveryTick(): boolean {
    return this.interval <= MAX_TICK || this.runsEveryFrame;
  }

  /** How often it runs in a frame in which it runs at all. */
  get runsPerSample(): number {
    return this.log.runs / this.sampleCount;
  }

  /** The typical size of a change. Large ones weigh more, so that the long tail of a motion that dies away does not count. */
  get amount(): number {
    return sum(this.sizes.map((size) => size * size)) / sum(this.sizes);
  }

  get carriedShare(): number {
    return this.log.carriedFrames / (this.sampleCount - 1);
  }

  /** The typical value of the site's `dtName` (index 0) or of one of its operands. */
  getOperand(index: number): number {
    return median(this.log.operands[index] ?? []) ?? NaN;
  }

  /** When each frame of the first burst ended, counted from the start of its first. */
  listFirstBurst(): number[] {
    const { times } = this.log;
    const [, nextBurst = Infinity] = this.listBurstStarts();
    return times.filter((time) => time < nextBurst).map((time) => time - times[0] + this.interval);
  }

  /** When each burst began. */
  listBurstStarts(): number[] {
    const { times } = this.log;
    return times.filter((time, i) => i === 0 || time - times[i - 1] > BURST_GAP_FACTOR * MAX_TICK);
  }
}
