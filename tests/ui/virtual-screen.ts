// A stand-in for the screen and the GPU. With it a test plays seconds of game time in milliseconds, sees the
// same frame times however busy the machine is, and pays for software WebGL only where it looks at pixels.

export interface VirtualScreen {
  /** While this is false, draw calls are validated by WebGL but draw no vertices. */
  drawing: boolean;
  /** True if the page's latest picture was not really drawn. */
  pictureSkipped: boolean;
  /** Runs frames back to back until this much virtual time has passed. It always runs at least one. */
  runFor(ms: number): Promise<void>;
  /** Turns drawing on, and runs frames until the page has drawn, or has had a second to. */
  startDrawing(): Promise<void>;
  /** Lets virtual time pass with no frame, as in a hidden tab. */
  skip(ms: number): void;
}

declare global {
  var virtualScreen: VirtualScreen;
}

/**
 * Runs in the page, before its scripts. It replaces `requestAnimationFrame` and WebGL's draw calls.
 * Timers and `performance.now` stay real, since the page measures its own work with them.
 */
export function installVirtualScreen(drawing: boolean): void {
  const FRAME_MS = 1000 / 60;
  /** The virtual GPU is a weak one, so that a heavy scene has long frames and the page lowers its quality. */
  const VERTICES_PER_MS = 2000;
  /** When no test drives it, the page still gets a frame this often, so that Playwright's own waits end. */
  const IDLE_INTERVAL_MS = 100;
  /** A running page draws within this time, however heavy its scene. */
  const MAX_DRAW_WAIT_MS = 1000;

  const requestRealFrame = window.requestAnimationFrame.bind(window);
  const callbacks = new Map<number, FrameRequestCallback>();
  let lastHandle = 0;
  let timestampMs = 0;
  let verticesSinceLastFrame = 0;
  let driven = false;

  function runFrame(): void {
    timestampMs += Math.max(FRAME_MS, verticesSinceLastFrame / VERTICES_PER_MS);
    verticesSinceLastFrame = 0;
    for (const handle of [...callbacks.keys()]) {
      const callback = callbacks.get(handle);
      callbacks.delete(handle);
      try {
        callback?.(timestampMs);
      } catch (error) {
        reportError(error);
      }
    }
  }

  /** Lets promises and workers' messages through. A timer would be delayed by 4 ms. */
  function yieldToEventLoop(): Promise<unknown> {
    const { port1, port2 } = new MessageChannel();
    return new Promise((resolve) => {
      port1.onmessage = resolve;
      port2.postMessage(null);
    });
  }

  async function runFramesWhile(shouldContinue: () => boolean): Promise<void> {
    driven = true;
    // Resize and intersection observers are only notified at a real frame.
    await new Promise(requestRealFrame);
    do {
      await yieldToEventLoop();
      runFrame();
    } while (shouldContinue());
    driven = false;
  }

  const screen: VirtualScreen = {
    drawing,
    pictureSkipped: false,
    runFor(ms) {
      const endMs = timestampMs + ms;
      return runFramesWhile(() => timestampMs < endMs);
    },
    async startDrawing() {
      screen.drawing = true;
      // The page draws only when something has changed, which need not be on every frame.
      const endMs = timestampMs + MAX_DRAW_WAIT_MS;
      await runFramesWhile(() => screen.pictureSkipped && timestampMs < endMs);
    },
    skip(ms) {
      timestampMs += ms;
    },
  };
  window.virtualScreen = screen;

  window.requestAnimationFrame = (callback) => {
    callbacks.set(++lastHandle, callback);
    return lastHandle;
  };
  window.cancelAnimationFrame = (handle) => void callbacks.delete(handle);
  setInterval(() => {
    if (!driven && !screen.drawing) runFrame();
  }, IDLE_INTERVAL_MS);

  const { prototype } = WebGL2RenderingContext;
  const { clear } = prototype;
  prototype.clear = function (mask) {
    if (screen.drawing) clear.call(this, mask);
  };
  const countArgumentIndex = { drawArrays: 2, drawArraysInstanced: 2, drawElements: 1 };
  for (const [name, countIndex] of Object.entries(countArgumentIndex)) {
    const draw = Reflect.get(prototype, name);
    Reflect.set(prototype, name, function (this: WebGL2RenderingContext, ...args: number[]) {
      verticesSinceLastFrame += args[countIndex];
      screen.pictureSkipped = !screen.drawing;
      draw.apply(this, screen.drawing ? args : args.with(countIndex, 0));
    });
  }
}
