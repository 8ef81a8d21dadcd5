/** What a rule makes of one frame. */
export interface Updates {
  readonly steps: number;
  readonly stepMs: number;
  /** Default 1. */
  readonly alpha?: number;
  /** Stored time that it threw away. */
  readonly droppedMs?: number;
  /** The dt of its per-frame callback, where that is not what it was given to deal. */
  readonly deltaMs?: number;
}

export const NO_UPDATES: Updates = { steps: 0, stepMs: 0 };

/**
 * One engine's way with a frame, in milliseconds and in four stages: read, count, smooth and deal.
 * As it stands it passes the raw length on to one update, and an engine overrides where it differs.
 * Its fields must be plain data, since they are copied for rewind.
 */
export class Rule {
  /** The length of a step, where that is fixed. */
  readonly fixedMs: number | undefined = undefined;
  /** It ignores a timestamp that runs backward, and goes on measuring from the one before. */
  readonly holdsOrigin: boolean = false;
  /** What waits to be dealt out. */
  storedMs = 0;

  /** What it does on starting, before any frame. */
  start(): Updates {
    return NO_UPDATES;
  }

  /** What its timer makes of a timestamp. */
  read(timestampMs: number): number {
    return timestampMs;
  }

  /** How much of a frame's length it believes. That length is negative where timestamps ran backward. */
  count(rawMs: number): number {
    return Math.max(rawMs, 0);
  }

  smooth(countedMs: number): number {
    return countedMs;
  }

  /** Turns game time into updates. */
  deal(ms: number): Updates {
    return { steps: 1, stepMs: ms };
  }
}

/** A plain accumulator. It subtracts step by step, as the engines do, since their rounding decides whole steps. */
export function stepsFrom(stored: number, step: number, most = Infinity): { steps: number; left: number } {
  let [steps, left] = [0, stored];
  for (; left >= step && steps < most; steps++) left -= step;
  return { steps, left };
}

export function clamp(value: number, least: number, most: number): number {
  return value < least ? least : Math.min(value, most);
}
