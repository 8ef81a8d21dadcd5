/** The updates that an engine runs in one frame. */
export interface FrameUpdates {
  readonly steps: number;
  readonly stepMs: number;
  /** The interpolation factor, for an engine with fixed steps. */
  readonly alpha?: number;
  /** The time that the engine discarded from its accumulator. */
  readonly droppedMs?: number;
  /** The dt of the engine's per-frame callback, if that differs from the game time passed to `advance`. */
  readonly deltaMs?: number;
}

export const NO_UPDATES: FrameUpdates = { steps: 0, stepMs: 0 };

/**
 * How one engine's main loop handles a frame, in four stages: `readTimer`, `limitDelta`, `smoothDelta` and
 * `advance`. This base class runs one update per frame with the raw delta, and each engine overrides the
 * stages in which it differs. Fields must be plain data, because `structuredClone` copies them for rewind.
 */
export class Rule {
  /** The size of a fixed step, or undefined if the engine has a variable timestep. */
  readonly fixedStepMs: number | undefined = undefined;
  /** True if the engine skips a timestamp that runs backward, and keeps measuring from the previous one. */
  readonly ignoresBackwardTime: boolean = false;
  /** The game time that has not been simulated yet. */
  pendingMs = 0;

  /** Returns the updates that the engine runs at startup, before its first frame. */
  start(): FrameUpdates {
    return NO_UPDATES;
  }

  /** Rounds a timestamp to the resolution of the engine's timer. */
  readTimer(timestampMs: number): number {
    return timestampMs;
  }

  /** Clamps or replaces an out-of-range delta. The raw delta is negative if the timestamps ran backward. */
  limitDelta(rawMs: number): number {
    return Math.max(rawMs, 0);
  }

  /** Filters the delta, for an engine that averages or rounds its frame times. */
  smoothDelta(limitedMs: number): number {
    return limitedMs;
  }

  /** Turns a frame's game time into updates. */
  advance(deltaMs: number): FrameUpdates {
    return { steps: 1, stepMs: deltaMs };
  }
}

/**
 * Takes whole steps out of an accumulator. It subtracts in a loop, as the engines do, because dividing rounds
 * differently and would sometimes give a different number of steps.
 */
export function drainAccumulator(
  accumulator: number,
  stepSize: number,
  maxSteps = Infinity,
): { steps: number; remainder: number } {
  let steps = 0;
  let remainder = accumulator;
  while (remainder >= stepSize && steps < maxSteps) {
    remainder -= stepSize;
    steps++;
  }
  return { steps, remainder };
}

export function clamp(value: number, min: number, max: number): number {
  return value < min ? min : Math.min(value, max);
}
