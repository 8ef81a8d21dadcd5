/** A window whose frames come when the test says. */
export function fakeScreen() {
  let waiting = null;
  return {
    document: new EventTarget(),
    requestAnimationFrame(callback) {
      waiting = callback;
      return 1;
    },
    cancelAnimationFrame() {
      waiting = null;
    },
    frame(timestampMs) {
      const callback = waiting;
      waiting = null;
      callback?.(timestampMs);
    },
  };
}
