// Just enough of a browser, and of an engine, for pasted game code to run: frames, timers, and objects that accept anything.
import { type LockOptions, type LockScope, lockScope } from "../../../time/lock-frame-rate.ts";
import { TimerQueue } from "../../core/virtual-time.ts";

/** The size of the window and of any canvas, in pixels. */
const SIZES: Record<string, number> = {
  width: 800,
  height: 600,
  innerWidth: 800,
  innerHeight: 600,
  clientWidth: 800,
  clientHeight: 600,
  devicePixelRatio: 1,
};
/** No key or button is down. */
const INPUT_FLAG = /^(is|just)[A-Z]|(pressed|down)$/i;
const PAGE_OBJECTS =
  "document canvas ctx context navigator localStorage Image Audio Phaser PIXI THREE addEventListener alert".split(
    " ",
  );
/** Code may assign to these without declaring them. */
const HANDLER_NAMES =
  "keydown keyup keypress click mousedown mouseup mousemove pointerdown pointerup pointermove wheel resize blur focus"
    .split(" ")
    .map((type) => `on${type}`);
/** An engine's objects keep these vectors, and games change them in place. */
const VECTOR_NAME = /^(position|rotation|scale|tilePosition)$/;

/** Engines' helpers whose results a game stores. The first names are three.js's, and the others Phaser's. */
const lerp = (from: number, to: number, fraction: number): number => from + (to - from) * fraction;
const clamp = (value: number, min: number, max: number): number => Math.min(Math.max(value, min), max);
const damp = (from: number, to: number, rate: number, dt: number): number =>
  lerp(from, to, -Math.expm1(-rate * dt));
const createMathHelpers = (): object =>
  Object.assign(createStandIn(), { lerp, clamp, damp, Linear: lerp, Clamp: clamp });

/** The browser whose code is running. A stand-in starts an engine's loop there. */
let activeBrowser: FakeBrowser | undefined;

/** What a stand-in gives for a property that has not been set. */
function readMissing(key: PropertyKey): unknown {
  if (key === Symbol.toPrimitive) return () => 0;
  if (typeof key !== "string" || key === "then") return undefined;
  if (/^(setAnimationLoop|runRenderLoop)$/.test(key))
    return (callback: FrameRequestCallback) => activeBrowser?.repeat(callback);
  if (key === "MathUtils" || key === "Math") return createMathHelpers();
  if (key in SIZES) return SIZES[key];
  return INPUT_FLAG.test(key) && key !== "down" ? false : createCallable();
}

const HANDLER: ProxyHandler<object> = {
  get(target, key, receiver) {
    if (key in target) return Reflect.get(target, key, receiver);
    if (!VECTOR_NAME.test(String(key))) return readMissing(key);
    const size = Number(key === "scale");
    receiver[key] = Object.assign(createStandIn(), { x: size, y: size, z: size });
    return receiver[key];
  },
};

/** three.js's clock, which is where its games get dt. */
function createThreeClock(readMs: () => number): object {
  const startMs = readMs();
  let lastMs = startMs;
  function getDelta(): number {
    const previousMs = lastMs;
    lastMs = readMs();
    return (lastMs - previousMs) / 1000;
  }
  return Object.create({ getDelta, getElapsedTime: () => (readMs() - startMs) / 1000 });
}

/** An object that has every property and method. Numbers that the code stores in it are compared like any others. */
export const createStandIn = (): object => new Proxy({}, HANDLER);

/** It can be called, constructed or extended. What a call returns has a position, since it may be a sprite. */
function createCallable(): unknown {
  function callable(): void {}
  callable.prototype = createStandIn();
  return new Proxy(callable, { ...HANDLER, apply: () => Object.assign(createStandIn(), { x: 0, y: 0 }) });
}

export class FakeBrowser {
  readonly globals: Record<string, unknown>;
  readonly #timers = new TimerQueue();
  #frameCallbacks: FrameRequestCallback[] = [];
  /** What a locked loop has thrown. */
  readonly #errors: unknown[] = [];
  #nowMs = 0;

  constructor() {
    activeBrowser = this;
    const createScheduler = (repeats: boolean) => (callback: () => void, delayMs?: number) =>
      this.#timers.add(callback, this.#nowMs, delayMs, repeats);
    const clearTimer = (id: number): void => this.#timers.remove(id);
    // Many runs are alive at once, so each has globals of its own for `lockFrameRate` to replace.
    const scope: LockScope = {
      requestAnimationFrame: (callback) => this.#frameCallbacks.push(callback),
      cancelAnimationFrame: () => void this.#frameCallbacks.splice(0),
      reportError: (error) => this.#errors.push(error),
      performance: { now: () => globalThis.performance.now() },
      Date: globalThis.Date,
    };
    const own = {
      requestAnimationFrame: (callback: FrameRequestCallback) => scope.requestAnimationFrame(callback),
      cancelAnimationFrame: (handle: number) => scope.cancelAnimationFrame(handle),
      performance: scope.performance,
      Date: new Proxy(scope.Date, {
        construct: (_, args) => Reflect.construct(scope.Date, args),
        get: (_, key) => Reflect.get(scope.Date, key),
      }),
      setTimeout: createScheduler(false),
      setInterval: createScheduler(true),
      clearTimeout: clearTimer,
      clearInterval: clearTimer,
      innerWidth: SIZES.innerWidth,
      innerHeight: SIZES.innerHeight,
    };
    const pageObjects = Object.fromEntries(PAGE_OBJECTS.map((name) => [name, createCallable()]));
    Object.assign(pageObjects.THREE as object, {
      Clock: createThreeClock.bind(null, () => scope.performance.now()),
    });
    const window = new Proxy({ ...own, ...pageObjects }, HANDLER);
    this.globals = {
      ...Object.fromEntries(HANDLER_NAMES.map((name) => [name, null])),
      ...own,
      ...pageObjects,
      window,
      lockFrameRate: (options: LockOptions = {}) => lockScope(scope, options),
    };
  }

  /** Whether the code has a loop of its own, which is waiting for a frame. */
  get hasLoop(): boolean {
    return this.#frameCallbacks.length > 0;
  }

  /** Runs a callback in every frame, as an engine's loop does. */
  repeat(callback: FrameRequestCallback | null): void {
    const request = this.globals.requestAnimationFrame as typeof requestAnimationFrame;
    function runFrame(timeMs: number): void {
      request(runFrame);
      callback?.(timeMs);
    }
    if (callback) request(runFrame);
  }

  /** Runs the timers that are due by a time, and then a frame. */
  runFrame(timeMs: number): void {
    activeBrowser = this;
    const moveClock = (nowMs: number): void => {
      this.#nowMs = nowMs;
    };
    while (this.#timers.runNext(timeMs, moveClock));
    moveClock(timeMs);
    for (const callback of this.#frameCallbacks.splice(0)) callback(timeMs);
    if (this.#errors.length > 0) throw this.#errors[0];
  }
}
