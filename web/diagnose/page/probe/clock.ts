// Every clock that a page can read, and the timers and animation frames that follow them.
import { getOrCreate } from "../../../util/objects.ts";
import { hashRandom } from "../../../util/random.ts";
import { createVirtualDate, EPOCH_MS, TimerQueue } from "../../core/virtual-time.ts";
import { afterCalls, replaceAccessor, replaceMethods } from "./patch.ts";
import { share } from "./shared.ts";

export const realSetTimeout = window.setTimeout.bind(window);
const realRequestFrame = window.requestAnimationFrame.bind(window);
export const waitForRealFrame = (): Promise<unknown> => new Promise(realRequestFrame);

/** The clock starts as if loading had taken this long, because code often takes a time of 0 to mean "not set". */
export const START_MS = 1000;
/** Chromium rounds its timestamps to 0.1 ms, so frames at 60 Hz seem to be 16.6 or 16.7 ms apart. */
const TIMER_STEPS_PER_MS = 10;
/** Code that reads the clock this often in one task is waiting for it to move, so from then on it does. */
const BUSY_WAIT_READS = 50_000;
const BUSY_WAIT_STEP_MS = 0.001;
/** With no frames to draw, Chromium starts an idle period this often. */
const IDLE_PERIOD_MS = 50;
/** An idle callback is told that it has this long, and 1 ms less at each time of asking. */
const IDLE_BUDGET_MS = 8;

export const clock = share("clock", () => ({
  nowMs: START_MS,
  /** What the page reads. It is rounded, and a display with a coarse timer keeps it further behind. */
  timerMs: START_MS,
  /** Seconds since the warm-up ended. It is negative until then. */
  time: -1,
  originMs: Infinity,
  frame: 0,
  /** The length of the current frame, in seconds. */
  dt: 0,
  frameStartMs: START_MS,
  frameRequests: 0,
  onFrameRequest: (): void => {},
  reads: 0,
  timers: new TimerQueue(),
  frameCallbacks: new Map<number, FrameRequestCallback>(),
  /** The idle callbacks that are waiting, by the ID of the timer that runs each if no frame comes first. */
  idleCallbacks: new Map<number, () => void>(),
}));

export function readClock(): number {
  if (++clock.reads > BUSY_WAIT_READS) clock.timerMs += BUSY_WAIT_STEP_MS;
  return clock.timerMs;
}

/** As in Chromium, the point at which a time is rounded up is a random one for each step. */
function roundTimestamp(ms: number): number {
  const steps = ms * TIMER_STEPS_PER_MS;
  const whole = Math.floor(steps);
  return (whole + Number(steps - whole > hashRandom(whole, 0, 0))) / TIMER_STEPS_PER_MS;
}

export function moveClock(nowMs: number, timerMs = nowMs): void {
  clock.nowMs = Math.max(clock.nowMs, nowMs);
  clock.timerMs = Math.max(clock.timerMs, roundTimestamp(timerMs));
  if (clock.nowMs >= clock.originMs) clock.time = (clock.nowMs - clock.originMs) / 1000;
  clock.reads = 0;
}

/** Runs a callback as the browser would: an error is reported, and an iframe that is gone runs nothing. */
function runAsTask(callback: () => unknown): void {
  try {
    if (document.defaultView) callback();
  } catch (error) {
    reportError(error);
  }
}

export function addTimer(callback: () => unknown, delayMs: unknown, repeats = false): number {
  return clock.timers.add(() => runAsTask(callback), clock.nowMs, delayMs, repeats);
}

/** Runs the callbacks that were waiting for a frame, and says whether there were any. */
export async function runFrameCallbacks(): Promise<boolean> {
  const waiting = [...clock.frameCallbacks];
  const { timerMs } = clock;
  clock.frame++;
  clock.dt = (clock.nowMs - clock.frameStartMs) / 1000;
  clock.frameStartMs = clock.nowMs;
  for (const [id, callback] of waiting) {
    if (clock.frameCallbacks.delete(id)) callback(timerMs);
    // Promises run between callbacks.
    await undefined;
  }
  if (waiting.length > 0) for (const callback of [...clock.idleCallbacks.values()]) callback();
  return waiting.length > 0;
}

function replaceTimers(): void {
  function runHandler(handler: TimerHandler, args: unknown[]): unknown {
    // biome-ignore lint/security/noGlobalEval: a timer may be given the page's code as text
    return typeof handler === "function" ? handler.apply(window, args) : window.eval(handler);
  }
  const createScheduler =
    (repeats: boolean) =>
    (handler: TimerHandler, delayMs?: number, ...args: unknown[]): number =>
      addTimer(() => runHandler(handler, args), delayMs, repeats);
  const clearTimer = (id: number): void => clock.timers.remove(id);
  const cancelAnimationFrame = (id: number): void => void clock.frameCallbacks.delete(id);
  function requestAnimationFrame(callback: FrameRequestCallback): number {
    clock.onFrameRequest();
    clock.frameCallbacks.set(++clock.frameRequests, (timerMs) => runAsTask(() => callback(timerMs)));
    return clock.frameRequests;
  }
  function cancelIdleCallback(id: number): void {
    clearTimer(id);
    clock.idleCallbacks.delete(id);
  }
  function requestIdleCallback(callback: IdleRequestCallback): number {
    let remainingMs = IDLE_BUDGET_MS;
    function run(): void {
      cancelIdleCallback(id);
      callback({ didTimeout: false, timeRemaining: () => Math.max(remainingMs--, 0) });
    }
    const id = addTimer(run, IDLE_PERIOD_MS);
    clock.idleCallbacks.set(id, () => runAsTask(run));
    return id;
  }
  Object.assign(window, {
    setTimeout: createScheduler(false),
    setInterval: createScheduler(true),
    clearTimeout: clearTimer,
    clearInterval: clearTimer,
    requestAnimationFrame,
    cancelAnimationFrame,
    webkitRequestAnimationFrame: requestAnimationFrame,
    webkitCancelAnimationFrame: cancelAnimationFrame,
    requestIdleCallback,
    cancelIdleCallback,
  });
  replaceMethods(
    Reflect.get(window, "scheduler"),
    "postTask",
    (_, [task, options]: [() => unknown, { delay?: number; signal?: AbortSignal }?]) =>
      new Promise((resolve) => addTimer(() => resolve(undefined), options?.delay)).then(() => {
        options?.signal?.throwIfAborted();
        return task();
      }),
  );
}

export function installClock(): void {
  replaceTimers();
  Performance.prototype.now = readClock;
  replaceAccessor(Performance.prototype, "timeOrigin", () => EPOCH_MS);
  replaceAccessor(AnimationTimeline.prototype, "currentTime", () => clock.timerMs);
  window.Date = createVirtualDate(Date, readClock);

  const eventTimes = new WeakMap<Event, number>();
  const getEventTime = (event: Event): number => getOrCreate(eventTimes, event, () => clock.timerMs);
  replaceAccessor(Event.prototype, "timeStamp", getEventTime);
  // An event may be kept, and its time first read in a later frame.
  for (const type of "keydown keyup mousedown mouseup pointerdown pointerup click".split(" "))
    addEventListener(type, getEventTime, true);
  afterCalls(EventTarget.prototype, "dispatchEvent", (_, [event]: [Event]) => getEventTime(event));
}
