import { assertValid, isInRange } from "./assert.ts";
import { Clock } from "./clock.ts";
import type { Frame } from "./clock-types.ts";

/**
 * A frame may arrive this early and still count under `maxFps`. Otherwise a cap equal to the display's refresh
 * rate would skip frames because of timer jitter.
 */
const EARLY_FRAME_TOLERANCE_MS = 2;

/**
 * The parts of the browser's global object that the loop uses. A test can supply its own.
 *
 * @example
 * const callbacks: ((timestampMs: number) => void)[] = [];
 * const source: FrameSource = {
 *   requestAnimationFrame: (callback) => callbacks.push(callback),
 *   cancelAnimationFrame: () => callbacks.pop(),
 * };
 * const loop = startLoop({ source });
 * for (const timestampMs of [0, 50]) callbacks.pop()?.(timestampMs);
 * loop.clock.ledger.simulated; // 0.05
 */
export interface FrameSource {
  /** Schedules one call of `callback` with the next frame's timestamp in milliseconds, and returns a handle. */
  requestAnimationFrame(callback: (timestampMs: number) => void): number;
  /** Cancels the call that `requestAnimationFrame` scheduled. */
  cancelAnimationFrame(handle: number): void;
  /** Tells the loop when the tab is hidden or shown. Without it, time in a hidden tab is one long frame. */
  document?: {
    /** Called when the loop starts. */
    addEventListener(type: "visibilitychange", listener: () => void): void;
    /** Called when the loop stops. */
    removeEventListener(type: "visibilitychange", listener: () => void): void;
  };
}

/**
 * The callbacks and settings of {@link startLoop}.
 *
 * @example
 * const loop = startLoop({
 *   clock: new Clock({ stepRate: 120 }),
 *   maxFps: 30,
 *   render: (alpha, frame) => console.log(`${frame.steps} steps in this frame`),
 * });
 */
export interface LoopOptions {
  /**
   * Advances the game by `dt` seconds. It is called `frame.steps` times per frame, and `step` is the index of
   * the call within the frame, for `InputQueue.take`.
   */
  update?: (dt: number, frame: Frame, step: number) => void;
  /** Draws the game, once per frame after the updates. `alpha` is the interpolation factor, from 0 to 1. */
  render?: (alpha: number, frame: Frame) => void;
  /** The clock to tick. The default is a new one with 60 fixed steps per second. */
  clock?: Clock;
  /** A cap on the average number of frames per second. Default `Infinity`. */
  maxFps?: number;
  /** Where frames come from. The default is the global object. */
  source?: FrameSource;
}

/**
 * A running game loop, as {@link startLoop} returns.
 *
 * @example
 * const loop: Loop = startLoop({ update: (dt) => console.log(dt) });
 * loop.clock.timeScale = 0.5; // Slow motion.
 * loop.maxFps = 30;
 * loop.stop();
 */
export interface Loop {
  /** The loop's clock. Use it to pause the game or to change the time scale. */
  readonly clock: Clock;
  /** A cap on the average number of frames per second. It can change while the loop runs. */
  maxFps: number;
  /** Stops the loop permanently. If called from `update`, it also skips the rest of that frame. */
  stop(): void;
}

/**
 * Starts a game loop on `requestAnimationFrame`. Each frame it ticks a clock, calls `update` for every step
 * that is due, and then calls `render`. Time spent in a hidden tab is skipped. An exception in a callback ends
 * the loop.
 *
 * @example
 * const ball = { x: 0, drawnX: new Interpolated(0) };
 * const loop = startLoop({
 *   update(dt) {
 *     ball.x += 100 * dt;
 *     ball.drawnX.set(ball.x);
 *   },
 *   render(alpha) {
 *     console.log(ball.drawnX.at(alpha));
 *   },
 * });
 * setTimeout(() => loop.stop(), 1000);
 */
export function startLoop(options: LoopOptions): Loop {
  const { update, render, clock = new Clock(), source = globalThis as unknown as FrameSource } = options;
  assertValid(
    !!source.requestAnimationFrame,
    "source",
    "an object with a requestAnimationFrame method",
    options.source,
  );
  let maxFps = Infinity;
  let nextFrameMs = -Infinity;
  let previousMs = -Infinity;
  let running = true;
  let handle = 0;

  function onFrame(timestampMs: number): void {
    const intervalMs = 1000 / maxFps;
    // Without this reset, a timestamp that jumps backward would stall the loop until time caught up.
    if (timestampMs < previousMs) nextFrameMs = -Infinity;
    previousMs = timestampMs;
    if (timestampMs >= nextFrameMs - Math.min(EARLY_FRAME_TOLERANCE_MS, intervalMs / 4)) {
      // The next frame is scheduled from when this one was due, so a cap of 60 averages 60 on a 144 Hz display.
      const hasFallenBehind = timestampMs - nextFrameMs > intervalMs;
      nextFrameMs = (hasFallenBehind ? timestampMs : nextFrameMs) + intervalMs;
      const frame = clock.tick(timestampMs);
      for (let i = 0; i < frame.steps && running; i++) update?.(frame.stepSize, frame, i);
      if (running) render?.(frame.alpha, frame);
    }
    if (running) handle = source.requestAnimationFrame(onFrame);
  }

  const skipGap = (): void => clock.skipGap();
  const loop: Loop = {
    clock,
    get maxFps() {
      return maxFps;
    },
    set maxFps(value) {
      assertValid(isInRange(value, 1e-3, Infinity), "maxFps", "above 0", value);
      if (value !== maxFps) nextFrameMs = -Infinity;
      maxFps = value;
    },
    stop() {
      running = false;
      source.cancelAnimationFrame(handle);
      source.document?.removeEventListener("visibilitychange", skipGap);
    },
  };
  loop.maxFps = options.maxFps ?? Infinity;
  skipGap();
  source.document?.addEventListener("visibilitychange", skipGap);
  handle = source.requestAnimationFrame(onFrame);
  return loop;
}
