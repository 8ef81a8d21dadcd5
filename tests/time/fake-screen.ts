/** A `FrameSource` that shows a frame only when the test calls `frame`. */
export function fakeScreen() {
  let pendingCallback = null;
  return {
    document: new EventTarget(),
    requestAnimationFrame(callback) {
      pendingCallback = callback;
      return 1;
    },
    cancelAnimationFrame() {
      pendingCallback = null;
    },
    frame(timestampMs) {
      const callback = pendingCallback;
      pendingCallback = null;
      callback?.(timestampMs);
    },
  };
}

/** The timestamps of a display with no jitter, in milliseconds, including both ends. */
export function makeTimestamps(hz, seconds, startMs = 0) {
  return Array.from({ length: hz * seconds + 1 }, (_, i) => startMs + (1000 * i) / hz);
}
