// Times one contender's steps, whatever the timer's resolution is. A browser's may be as coarse as a millisecond.
import { median } from "../util/statistics.ts";

/** A sample lasts at least this long, and at least `MIN_TICKS_PER_SAMPLE` ticks, so that rounding costs at most 1%. */
const MIN_SAMPLE_MS = 1;
const MIN_TICKS_PER_SAMPLE = 100;
/** A round takes at least this many samples, unless one alone is as long as a round. */
const MIN_SAMPLES = 3;
const TICKS_TO_MEASURE = 3;

/** Returns the smallest change that the clock shows, in milliseconds. */
function measureTickMs(now: () => number): number {
  const ticks = Array.from({ length: TICKS_TO_MEASURE }, () => {
    const startMs = now();
    let endMs = startMs;
    while (endMs === startMs) endMs = now();
    return endMs - startMs;
  });
  return Math.min(...ticks);
}

/**
 * Returns a function that takes steps for about `roundMs`, and returns the milliseconds per step.
 *
 * @param rewind Puts the world back before each step, in a scene whose cost would drift.
 */
export function createRoundTimer(
  takeStep: () => void,
  rewind: (() => void) | undefined,
  now: () => number,
): (roundMs: number) => number {
  const minSampleMs = Math.max(MIN_SAMPLE_MS, MIN_TICKS_PER_SAMPLE * measureTickMs(now));
  let stepsPerBatch = 1;

  function timeBatch(work: () => void): number {
    const startMs = now();
    // Each step is a separate call, as in a game. Fusing several steps into one call would favour the kernels.
    for (let step = 0; step < stepsPerBatch; step++) work();
    return now() - startMs;
  }

  function rewindAndStep(): void {
    rewind?.();
    takeStep();
  }

  /** One step may be too short for the timer, so the rewinds between steps are timed too, and then subtracted. */
  function takeSample(): number {
    for (;;) {
      const totalMs = timeBatch(rewind ? rewindAndStep : takeStep) - (rewind ? timeBatch(rewind) : 0);
      if (totalMs >= minSampleMs) return totalMs / stepsPerBatch;
      stepsPerBatch *= 2;
    }
  }

  return (roundMs) => {
    const startMs = now();
    const samples = [takeSample()];
    const isLong = now() - startMs > roundMs;
    while (!isLong && (samples.length < MIN_SAMPLES || now() - startMs < roundMs)) samples.push(takeSample());
    return median(samples);
  };
}
