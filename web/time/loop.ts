import { assertValid, isInRange } from "./assert.ts";
import { Clock, type Frame } from "./clock.ts";

/** The little of a browser window that the loop uses. */
export interface FrameSource {
  requestAnimationFrame(callback: (timestampMs: number) => void): number;
  cancelAnimationFrame(handle: number): void;
  document?: {
    addEventListener(type: "visibilitychange", listener: () => void): void;
    removeEventListener(type: "visibilitychange", listener: () => void): void;
  };
}

export interface LoopOptions {
  /** Called `frame.steps` times a frame. `step` counts those from 0, for `InputQueue.take`. */
  update?: (dt: number, frame: Frame, step: number) => void;
  /** Called once a frame, after the updates. */
  render?: (alpha: number, frame: Frame) => void;
  /** Default: a new clock with fixed steps at 60 a second. */
  clock?: Clock;
  /** The most frames a second, on average. Default `Infinity`. */
  maxFps?: number;
  /** Default: the global window. */
  source?: FrameSource;
}

export interface Loop {
  readonly clock: Clock;
  maxFps: number;
  stop(): void;
}

/** Runs a clock on `requestAnimationFrame`. Time spent in a hidden tab is skipped. */
export function startLoop(options: LoopOptions): Loop {
  const { update, render, clock = new Clock(), source = globalThis as unknown as FrameSource } = options;
  assertValid(
    !!source.requestAnimationFrame,
    "source",
    "something with requestAnimationFrame",
    options.source,
  );
  let maxFps = Infinity;
  let dueMs = -Infinity;
  let lastMs = -Infinity;
  let running = true;
  let handle = 0;

  function onFrame(timestampMs: number): void {
    const intervalMs = 1000 / maxFps;
    // A timestamp that has run backward starts the count again.
    if (timestampMs < lastMs) dueMs = -Infinity;
    lastMs = timestampMs;
    // A frame a little early counts, or a cap equal to the screen's rate would lose frames to noise.
    if (timestampMs >= dueMs - Math.min(2, intervalMs / 4)) {
      // Counting from when the frame was due, not from now, is what makes 60 on 144 Hz average 60.
      dueMs = (timestampMs - dueMs > intervalMs ? timestampMs : dueMs) + intervalMs;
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
      if (value !== maxFps) dueMs = -Infinity;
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
