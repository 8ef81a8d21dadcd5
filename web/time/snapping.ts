// Snapping keeps the number of steps per frame steady. A 60 Hz display with a 1 ms timer reports frames of 16
// and 17 ms, which a plain accumulator turns into bursts of zero and two steps. So a frame that misses its
// expected step count by no more than the timer's jitter gets that count anyway. The difference stays in the
// accumulator, which keeps the long-run count right.

/** The weight of the newest frame in `smoothDelta`. It reproduces the table in Unity's manual. */
const SMOOTHING_WEIGHT = 0.2;
/** The jitter estimate is multiplied by this every frame, so a spike halves in about 34 frames. */
const JITTER_DECAY = 0.98;
/** Until it can be measured, jitter is assumed to be high: this fraction of the first frame. */
const INITIAL_JITTER_FRACTION = 0.25;
/** Two deltas that differ by less than this many seconds come from a timer with no jitter. */
const NO_JITTER_SECONDS = 1e-6;
/** A jitter-free frame further than this from a whole number of steps has no cadence. The unit is steps. */
const OFF_CADENCE_STEPS = 0.1;
/** Seconds of error that are tolerated on top of the measured jitter, which covers a coarse timer. */
const BASE_TOLERANCE_SECONDS = 0.002;
/** There is a cadence if the average frame is within this many steps of a whole number of steps. */
const CADENCE_TOLERANCE_STEPS = 0.15;
/** An extra tolerance, in steps, that is divided by the frame count, since the first averages are noisy. */
const STARTUP_TOLERANCE_STEPS = 0.35;

/** Statistics of a clock's recent frames. Durations are seconds of game time. */
export interface FrameStats {
  frames: number;
  /** The latest frame's delta. */
  delta: number;
  smoothDelta: number;
  /** A decaying peak of the change in delta from one frame to the next. */
  jitter: number;
}

export function recordFrame(stats: FrameStats, delta: number, stepRate: number): void {
  const change = Math.abs(delta - stats.delta);
  const steps = delta * stepRate;
  // On a 75 Hz display, say, the first two frames already show that there is no cadence to keep.
  const isOffCadence = change < NO_JITTER_SECONDS && Math.abs(steps - Math.round(steps)) > OFF_CADENCE_STEPS;
  if (stats.frames === 0) stats.jitter = delta * INITIAL_JITTER_FRACTION;
  else if (stats.frames === 1 && isOffCadence) stats.jitter = 0;
  else stats.jitter = Math.max(Math.min(change, delta), stats.jitter * JITTER_DECAY);
  stats.smoothDelta += (delta - stats.smoothDelta) * (stats.frames++ === 0 ? 1 : SMOOTHING_WEIGHT);
  stats.delta = delta;
}

/**
 * True if the latest frame should run `snappedSteps` steps instead of the `dueSteps` that its accumulator
 * holds. `pending` is the accumulator's value, and it and `stepSize` are in seconds.
 */
export function canSnap(
  { delta, jitter, smoothDelta, frames }: FrameStats,
  snappedSteps: number,
  dueSteps: number,
  pending: number,
  stepSize: number,
  timeScale: number,
): boolean {
  const tolerance = Math.min(stepSize / 2, BASE_TOLERANCE_SECONDS * timeScale + 2 * jitter);
  // A jittery 100 Hz display has no cadence to keep, and snapping there would only spoil interpolation.
  const hasCadence =
    Math.abs(smoothDelta / stepSize - snappedSteps) <=
    CADENCE_TOLERANCE_STEPS + STARTUP_TOLERANCE_STEPS / frames;
  return (
    hasCadence &&
    snappedSteps > 0 &&
    snappedSteps === Math.round(delta / stepSize) &&
    Math.abs(snappedSteps * stepSize - delta) <= tolerance &&
    Math.abs(Math.max(snappedSteps, dueSteps) * stepSize - pending) <= tolerance
  );
}
