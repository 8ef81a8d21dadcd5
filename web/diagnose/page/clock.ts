// Every clock that a page can read, and the timers and frames that follow them.
import { after, replaceGetter } from "./patch.ts";

export const real = {
  setTimeout: window.setTimeout.bind(window),
  frame: window.requestAnimationFrame.bind(window),
};

interface Timer {
  dueMs: number;
  /** How many timers it was set inside. */
  depth: number;
  readonly everyMs: number | undefined;
  readonly run: () => void;
}

/** As if the page had taken this long to load. Code often takes a time of 0 for none. */
const START_MS = 1000;
const EPOCH_MS = Date.UTC(2025, 0, 1, 12);
/** So many readings in one task are a wait for the clock to move. */
const BUSY_READS = 50_000;

export const clock = {
  nowMs: START_MS,
  /** What the page reads, which a coarse timer keeps behind. */
  stampMs: START_MS,
  frames: 0,
  /** Calls of requestAnimationFrame. */
  requests: 0,
};
const timers = new Map<number, Timer>();
const callbacks = new Map<number, FrameRequestCallback>();
let [lastId, depth, reads] = [0, 0, 0];

function read(): number {
  if (++reads > BUSY_READS) clock.stampMs += 0.001;
  return clock.stampMs;
}

export function moveTo(nowMs: number, stampMs = nowMs): void {
  clock.nowMs = Math.max(clock.nowMs, nowMs);
  clock.stampMs = Math.max(clock.stampMs, stampMs);
  reads = 0;
}

export function guarded(run: () => void): void {
  try {
    run();
  } catch (error) {
    reportError(error);
  }
}

/** Browsers take whole milliseconds, and at least four once timers are nested deep. */
const waitOf = (delay: unknown, nesting: number): number => Math.max(Number(delay) | 0, nesting > 5 ? 4 : 0);

function schedule(repeats: boolean): (handler: TimerHandler, delay?: number, ...args: unknown[]) => number {
  return (handler, delay = 0, ...args) => {
    const run = (): void =>
      // biome-ignore lint/security/noGlobalEval: a timer may be given the page's code as text
      typeof handler === "function" ? handler.apply(window, args) : window.eval(handler);
    const dueMs = clock.nowMs + waitOf(delay, depth + 1);
    timers.set(++lastId, { dueMs, depth: depth + 1, everyMs: repeats ? delay : undefined, run });
    return lastId;
  };
}

/** Runs the first timer that is due by a time, if there is one. */
export function runTimer(untilMs: number): boolean {
  let first: [number, Timer] | undefined;
  for (const entry of timers) if (entry[1].dueMs < (first?.[1].dueMs ?? untilMs + 1e-9)) first = entry;
  depth = first?.[1].depth ?? 0;
  if (!first) return false;
  const [id, timer] = first;
  moveTo(timer.dueMs);
  if (timer.everyMs === undefined) timers.delete(id);
  else timer.dueMs += waitOf(timer.everyMs, ++timer.depth);
  guarded(timer.run);
  return true;
}

/** Runs the callbacks that were waiting for a frame, and says whether there were any. */
export async function runFrame(): Promise<boolean> {
  const [waiting, { stampMs }] = [[...callbacks], clock];
  clock.frames++;
  for (const [id, callback] of waiting) {
    if (callbacks.delete(id)) guarded(() => callback(stampMs));
    await undefined;
  }
  return waiting.length > 0;
}

function replaceDate(): void {
  const now = (): number => EPOCH_MS + Math.floor(read());
  Date.now = now;
  window.Date = new Proxy(Date, {
    construct: (RealDate, args, target) =>
      Reflect.construct(RealDate, args.length > 0 ? args : [now()], target),
    apply: (RealDate) => String(new RealDate(now())),
  });
}

export function installClock(): void {
  const setTimeout = schedule(false);
  const clear = (id: number): void => void timers.delete(Number(id));
  const cancelAnimationFrame = (id: number): void => void callbacks.delete(id);
  const requestAnimationFrame = (callback: FrameRequestCallback): number => {
    clock.requests++;
    callbacks.set(++lastId, callback);
    return lastId;
  };
  Object.assign(window, {
    setTimeout,
    setInterval: schedule(true),
    clearTimeout: clear,
    clearInterval: clear,
    requestAnimationFrame,
    cancelAnimationFrame,
    webkitRequestAnimationFrame: requestAnimationFrame,
    webkitCancelAnimationFrame: cancelAnimationFrame,
    cancelIdleCallback: clear,
    requestIdleCallback(callback: IdleRequestCallback) {
      let left = 8;
      return setTimeout(() => callback({ didTimeout: false, timeRemaining: () => Math.max(left--, 0) }), 8);
    },
  });
  Performance.prototype.now = read;
  replaceGetter(Performance.prototype, "timeOrigin", () => EPOCH_MS);
  replaceGetter(AnimationTimeline.prototype, "currentTime", () => clock.stampMs);
  replaceDate();

  const firstSeen = new WeakMap<object, number>();
  const startOf = (thing: object): number =>
    firstSeen.get(thing) ?? (firstSeen.set(thing, clock.stampMs).get(thing) as number);
  replaceGetter(Event.prototype, "timeStamp", startOf);
  replaceGetter(BaseAudioContext.prototype, "currentTime", (audio) => (read() - startOf(audio)) / 1000);
  // An event may be kept, and its time read in a later frame.
  for (const type of "keydown keyup mousedown mouseup pointerdown pointerup click".split(" "))
    addEventListener(type, startOf, true);
  after(EventTarget.prototype, "dispatchEvent", (_, [event]: [Event]) => startOf(event));
}
