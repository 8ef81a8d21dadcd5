// What a `Clock` takes and returns.

/**
 * How a frame's time becomes updates.
 *
 * - `fixed`: zero or more steps of a constant size, from an accumulator.
 * - `variable`: one step, whose size is the frame's delta.
 * - `per-frame`: one step of a constant size, however long the frame took. This is the classic bug: the
 *   game runs faster on a faster display.
 *
 * @example
 * const clock = new Clock({ stepping: "variable" });
 * clock.tick(0);
 * clock.tick(40).stepSize; // 0.04
 */
export type Stepping = "per-frame" | "variable" | "fixed";

/**
 * The settings of a `Clock`. Each is also a property of the clock, and can change between ticks.
 *
 * @example
 * const clock = new Clock({ stepRate: 120, maxSteps: 8 });
 * clock.tick(0);
 * clock.tick(50).steps; // 6
 */
export interface ClockOptions {
  /** Whether to run fixed steps, one variable step, or one constant step per frame. Default `"fixed"`. */
  stepping?: Stepping;
  /** Fixed steps per second of game time. Default 60. */
  stepRate?: number;
  /** Longer frames are clamped to this many seconds. Default 0.1; `Infinity` turns the clamp off. */
  maxDelta?: number;
  /** The maximum number of steps in one frame. Any more are dropped, not queued. Default `Infinity`. */
  maxSteps?: number;
  /** Seconds of game time per second of wall-clock time, so 0.5 is slow motion. Default 1. */
  timeScale?: number;
  /** Keeps the number of steps per frame steady despite timer jitter. Default true. */
  snap?: boolean;
  /** Stops game time. Unscaled time keeps running. Default false. */
  paused?: boolean;
}

/**
 * What to do in one frame: run `steps` updates of `stepSize` seconds, and then draw at `alpha`.
 *
 * @example
 * const clock = new Clock({ stepRate: 100 });
 * clock.tick(0);
 * const frame: Frame = clock.tick(23);
 * frame.steps; // 2
 * frame.stepSize; // 0.01
 * frame.alpha; // 0.3
 */
export interface Frame {
  /** How many updates to run in this frame. It can be 0. */
  steps: number;
  /** The dt to pass to each update, in seconds. */
  stepSize: number;
  /**
   * The interpolation factor for drawing: 0 is the state before the last step, and 1 the state after it.
   * It is always 1 unless stepping is fixed.
   */
  alpha: number;
  /** The frame's duration in seconds of game time, after the clamp and the time scale. */
  delta: number;
  /** Game time since the first tick, in seconds. It is the sum of every `delta`. */
  time: number;
  /** The frame's duration in seconds of wall-clock time, neither clamped nor scaled. */
  unscaledDelta: number;
  /** Wall-clock time since the first tick, in seconds. It is the sum of every `unscaledDelta`. */
  unscaledTime: number;
  /** An exponential moving average of `delta`, in seconds, with a weight of 0.2 on the newest frame. */
  smoothDelta: number;
}

/**
 * An account of where the wall-clock time went, for finding out why a game has fallen behind it. All entries
 * are in seconds, and `wall = simulated + pending + clamped + dropped + scaled`.
 *
 * @example
 * const clock = new Clock({ maxDelta: 0.1, timeScale: 0.5 });
 * clock.tick(0);
 * clock.tick(500);
 * const ledger: Ledger = clock.ledger;
 * ledger.clamped; // 0.4
 * ledger.scaled; // 0.05
 * ledger.simulated; // 0.05
 */
export interface Ledger {
  /** Seconds of wall-clock time since the first tick. */
  wall: number;
  /** Seconds that were run as steps. */
  simulated: number;
  /** Seconds left in the accumulator. Snapping can take this up to half a step below zero. */
  pending: number;
  /** Seconds that `maxDelta` cut from long frames. */
  clamped: number;
  /** Seconds of whole steps that were discarded because of `maxSteps`. */
  dropped: number;
  /** Seconds lost to slow motion, a pause or `per-frame` stepping. It is negative if the game ran fast. */
  scaled: number;
}

/** The details of one tick, which an `InputQueue` needs to assign events to steps. Times are fixed-point. */
export interface TickDetails {
  now: bigint;
  /** The wall-clock time since the previous tick. */
  elapsed: bigint;
  /** `elapsed`, limited to `maxDelta`. */
  clamped: bigint;
  /** The time scale, or 0 while paused. */
  scale: number;
  /** The accumulator's value before this tick. */
  accumulator: bigint;
  /** The duration of one fixed step. */
  step: bigint;
  /** The number of steps that run. */
  steps: number;
  /** The number of steps that were due, including any that `maxSteps` dropped. */
  due: bigint;
}
