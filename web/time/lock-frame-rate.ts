import { assertValid, isInRange } from "./assert.ts";
import { LockedTime } from "./locked-time.ts";
import { StepScheduler } from "./step-scheduler.ts";

/** Our handles start far above the browser's, so that one from before the lock can still be cancelled. */
const FIRST_HANDLE = 2 ** 30;
/** A loop that awaits its frame asks for the next one within this many promise callbacks. */
const MAX_PROMISE_TURNS = 50;
/** It holds the `unlock` of the current lock. The key is shared with any other copy of this library. */
const UNLOCK: unique symbol = /* @__PURE__ */ Symbol.for("timestep-lab.unlock");
/** @internal The audit puts a function here, to learn where one step's drawing ends and the next one's begins. */
export const ON_STEP: unique symbol = /* @__PURE__ */ Symbol.for("timestep-lab.step");

/**
 * The settings of {@link lockFrameRate}.
 *
 * @example
 * const options: LockOptions = { rate: 30, maxDelta: 0.25 };
 * lockFrameRate(options)();
 */
export interface LockOptions {
  /** Animation frames per second, from 1 to 1000. Default 60. */
  rate?: number;
  /** After a slow frame, at most this many seconds are caught up. Default 0.1. It is never less than two frames. */
  maxDelta?: number;
}

/** @internal The globals that a lock reads and replaces. */
export interface LockScope {
  requestAnimationFrame(callback: (timestampMs: number) => void): number;
  cancelAnimationFrame(handle: number): void;
  webkitRequestAnimationFrame?: unknown;
  webkitCancelAnimationFrame?: unknown;
  reportError(error: unknown): void;
  performance: { now(): number };
  Date: DateConstructor;
  document?: Record<"addEventListener" | "removeEventListener", (type: string, listener: () => void) => void>;
  [UNLOCK]?: () => void;
  [ON_STEP]?: () => void;
}

/**
 * Makes animation frames come at a fixed rate on any display, which repairs a game that counts frames. Call it before
 * the game starts. It returns a function that removes the lock, and a second lock replaces the first.
 *
 * A display that is too fast has frames skipped. One that is too slow gets several callbacks in a frame, and time in
 * a hidden tab is not caught up. During a callback, its timestamp, `performance.now()` and `Date` all give that step's
 * time, so code that measures dt sees the same rate. The cost is that motion is no smoother on a fast screen.
 *
 * @example
 * const unlock = lockFrameRate({ rate: 60 });
 * requestAnimationFrame(() => console.log("This runs at most 60 times a second."));
 * unlock();
 */
export function lockFrameRate(options: LockOptions = {}): () => void {
  return lockScope(globalThis as unknown as LockScope, options);
}

/** @internal The same as `lockFrameRate`, for globals other than the real ones. */
export function lockScope(scope: LockScope, options: LockOptions): () => void {
  assertValid(Object(options) === options, "options", "an object", options);
  const { rate = 60, maxDelta = 0.1, ...others } = options;
  const [unknown] = Object.keys(others);
  assertValid(unknown === undefined, "an option", "rate or maxDelta", unknown);
  assertValid(isInRange(rate, 1, 1000), "rate", "from 1 to 1000", rate);
  assertValid(isInRange(maxDelta, 1e-9, 60), "maxDelta", "above 0 and at most 60", maxDelta);
  if (!scope.requestAnimationFrame)
    throw new TypeError("lockFrameRate needs requestAnimationFrame, so call it in a browser.");
  scope[UNLOCK]?.();

  const { requestAnimationFrame: realRequest, cancelAnimationFrame: realCancel } = scope;
  const scheduler = new StepScheduler(rate, Math.max(maxDelta, 2 / rate));
  const time = new LockedTime(scope, scheduler);
  const waiting = new Map<number, (timestampMs: number) => void>();
  let lastHandle = FIRST_HANDLE;
  let realHandle: number | undefined;
  let frames = 0;
  let isLocked = true;

  function runCallbacks(run: (callback: (timestampMs: number) => void) => void): void {
    for (const [handle, callback] of [...waiting])
      try {
        if (waiting.delete(handle)) run(callback);
      } catch (error) {
        scope.reportError(error);
      }
  }

  /** It is synchronous unless a loop awaits its frames. */
  async function onRealFrame(timestampMs: number): Promise<void> {
    const frame = ++frames;
    const stepTimes = scheduler.listSteps(timestampMs);
    if (stepTimes.length > 0 && waiting.size === 0) {
      realHandle = undefined;
      scheduler.restart();
      return;
    }
    realHandle = realRequest.call(scope, onRealFrame);
    for (const stepTimeMs of stepTimes) {
      for (let turn = 0; waiting.size === 0 && turn < MAX_PROMISE_TURNS; turn++) await undefined;
      if (!isLocked || frame !== frames || waiting.size === 0) return;
      scope[ON_STEP]?.();
      const realDurationMs = time.holdAt(stepTimeMs, () => runCallbacks((callback) => callback(time.now())));
      // A game that takes longer than a step to run one can never catch up, and trying would only lower its frame rate.
      if (realDurationMs > scheduler.stepMs) return;
    }
  }

  function request(callback: (timestampMs: number) => void): number {
    // An engine may have kept this function, and the browser's own has the right error for a bad argument.
    if (!isLocked || typeof callback !== "function") return realRequest.call(scope, callback);
    waiting.set(++lastHandle, callback);
    realHandle ??= realRequest.call(scope, onRealFrame);
    return lastHandle;
  }

  function cancel(handle: number): void {
    if (!waiting.delete(handle)) realCancel.call(scope, handle);
  }

  function replaceGlobal(current: unknown, replacement: unknown): void {
    for (const name of ["requestAnimationFrame", "cancelAnimationFrame"] as const)
      if (scope[name] === current) Reflect.set(scope, name, replacement);
  }

  const { webkitRequestAnimationFrame, webkitCancelAnimationFrame } = scope;
  const restart = (): void => scheduler.restart();

  function unlock(): void {
    if (!isLocked) return;
    isLocked = false;
    scope[UNLOCK] = undefined;
    scope.document?.removeEventListener("visibilitychange", restart);
    time.restore();
    if (realHandle !== undefined) realCancel.call(scope, realHandle);
    replaceGlobal(request, realRequest);
    if (webkitRequestAnimationFrame)
      Object.assign(scope, { webkitRequestAnimationFrame, webkitCancelAnimationFrame });
    if (waiting.size === 0) replaceGlobal(cancel, realCancel);
    else
      realRequest.call(scope, (timestampMs) => {
        // The callbacks that were waiting have our handles, so our cancel stays until they have run.
        runCallbacks((callback) => callback(Math.max(timestampMs, time.latestMs)));
        replaceGlobal(cancel, realCancel);
      });
  }

  Object.assign(scope, { requestAnimationFrame: request, cancelAnimationFrame: cancel, [UNLOCK]: unlock });
  // Some old games try the prefixed names first.
  if (webkitRequestAnimationFrame)
    Object.assign(scope, { webkitRequestAnimationFrame: request, webkitCancelAnimationFrame: cancel });
  scope.document?.addEventListener("visibilitychange", restart);
  return unlock;
}
