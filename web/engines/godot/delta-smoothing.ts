// Godot's delta smoothing. It estimates the display's refresh rate, and then rounds each delta to a whole number
// of refresh periods. Times are whole microseconds, and every constant is Godot's own.

const US_PER_SECOND = 1e6;
/** Deltas outside this range are passed through unsmoothed. */
const MIN_DELTA_US = 1000;
const MAX_DELTA_US = US_PER_SECOND;
/** Each measurement of the refresh rate is the mean of this many frames. */
const FRAMES_PER_MEASUREMENT = 60;
/** A first measurement below this rate is ignored. */
const MIN_INITIAL_HZ = 50;
/** Smoothing starts once this many measurements have matched the estimate. */
const MATCHES_TO_START = 3;
/** After more than this many matches, a much lower measurement no longer lowers the estimate. */
const MATCHES_TO_TRUST = 10;
/** After this many matches, the estimate is final. */
const MATCHES_TO_LOCK = 20;
/** This many much lower measurements weigh as much as one match, since they may be caused by dropped frames. */
const FAR_BELOW_PER_MATCH = 8;
/** Smoothing is suspended while the mean frame rate over this many frames is more than 5% off the estimate. */
const FRAMES_PER_SYNC_CHECK = 64;
const MIN_SYNC_RATIO = 0.95;
const MAX_SYNC_RATIO = 1.05;

/** How many measurements have matched the estimate, or missed it by 1 Hz or by more, since it last changed. */
interface Tally {
  matches: number;
  oneAbove: number;
  farAbove: number;
  oneBelow: number;
  farBelow: number;
}

/** A running total of frames, from which a mean frame rate is taken. */
interface FrameBatch {
  frames: number;
  totalUs: number;
}

export interface DeltaSmoother {
  /** The estimated refresh rate, or 0 before the first usable measurement. */
  estimateHz: number;
  tally: Tally;
  /** The refresh period that deltas are rounded to. It is undefined until smoothing starts. */
  periodUs: number | undefined;
  isLocked: boolean;
  /** False while the frame rate is too far from the estimate for smoothing to apply. */
  isInSync: boolean;
  /** The rounding error that is carried over to the next frame. */
  remainderUs: number;
  measurementBatch: FrameBatch;
  syncBatch: FrameBatch;
}

function createTally(): Tally {
  return { matches: 0, oneAbove: 0, farAbove: 0, oneBelow: 0, farBelow: 0 };
}

export function createDeltaSmoother(): DeltaSmoother {
  return {
    estimateHz: 0,
    tally: createTally(),
    periodUs: undefined,
    isLocked: false,
    isInSync: true,
    remainderUs: 0,
    measurementBatch: { frames: 0, totalUs: 0 },
    syncBatch: { frames: 0, totalUs: 0 },
  };
}

/** Adds a frame to a batch. If that fills the batch, this empties it and returns its mean rate in Hz. */
function addToBatch(batch: FrameBatch, batchSize: number, deltaUs: number): number | undefined {
  batch.totalUs += deltaUs;
  batch.frames++;
  if (batch.frames < batchSize) return undefined;
  const meanUs = Math.floor(batch.totalUs / batchSize);
  batch.frames = 0;
  batch.totalUs = 0;
  return US_PER_SECOND / meanUs;
}

/**
 * Counts a measurement that missed the estimate by `errorHz`, and returns how many Hz to add to the estimate.
 * The estimate rises readily but falls slowly, because a low measurement may only mean dropped frames.
 */
function recordMiss({ tally, periodUs }: DeltaSmoother, errorHz: number): number {
  if (errorHz === 1) {
    tally.oneAbove++;
    return tally.oneAbove > Math.max(tally.matches, 1) ? 1 : 0;
  }
  if (errorHz > 1) {
    tally.farAbove++;
    return tally.farAbove > Math.max(tally.matches, 1) ? Math.floor(errorHz / 2) : 0;
  }
  if (errorHz === -1) {
    tally.oneBelow++;
    return tally.oneBelow > Math.max(tally.matches, 2) ? -1 : 0;
  }
  tally.farBelow++;
  const isTrusted = periodUs !== undefined && tally.matches > MATCHES_TO_TRUST;
  return Math.floor(tally.farBelow / FAR_BELOW_PER_MATCH) > tally.matches && !isTrusted ? -1 : 0;
}

function updateEstimate(smoother: DeltaSmoother, measuredHz: number): void {
  if (smoother.estimateHz === 0 && measuredHz < MIN_INITIAL_HZ) return;
  smoother.estimateHz ||= measuredHz;
  if (measuredHz === smoother.estimateHz) {
    smoother.tally.matches++;
    if (smoother.tally.matches >= MATCHES_TO_START)
      smoother.periodUs ??= Math.floor(US_PER_SECOND / measuredHz);
    smoother.isLocked = smoother.tally.matches === MATCHES_TO_LOCK;
    return;
  }
  const correctionHz = recordMiss(smoother, measuredHz - smoother.estimateHz);
  if (correctionHz === 0) return;
  smoother.estimateHz += correctionHz;
  smoother.tally = createTally();
  smoother.periodUs = undefined;
}

/** Returns the delta rounded to whole refresh periods, or unchanged while the refresh rate is uncertain. */
export function smoothToRefreshRate(smoother: DeltaSmoother, deltaUs: number): number {
  if (deltaUs > MAX_DELTA_US) return deltaUs;
  const recentHz = addToBatch(smoother.syncBatch, FRAMES_PER_SYNC_CHECK, deltaUs);
  if (smoother.periodUs && recentHz !== undefined && Number.isFinite(recentHz)) {
    const ratio = recentHz / smoother.estimateHz;
    smoother.isInSync = ratio > MIN_SYNC_RATIO && ratio < MAX_SYNC_RATIO;
  }
  if (!smoother.isInSync || deltaUs < MIN_DELTA_US) return deltaUs;

  if (!smoother.isLocked) {
    const measuredHz = addToBatch(smoother.measurementBatch, FRAMES_PER_MEASUREMENT, deltaUs);
    if (measuredHz !== undefined) updateEstimate(smoother, Math.round(measuredHz));
  }
  if (!smoother.periodUs) return deltaUs;
  const periods = Math.max(Math.floor((smoother.remainderUs + deltaUs) / smoother.periodUs), 1);
  const smoothedUs = periods * smoother.periodUs;
  smoother.remainderUs += deltaUs - smoothedUs;
  return smoothedUs;
}
