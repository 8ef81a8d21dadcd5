import { assertValid, isInRange } from "./assert.ts";
import { fixedPoint, fromMs, ONE, SECOND, toSeconds } from "./exact.ts";
import { watchUnits } from "./watch.ts";

export type Stepping = "per-frame" | "variable" | "fixed";

export interface ClockOptions {
  /** `fixed` (the default) runs whole steps, `variable` one step of the frame's dt, and `per-frame` one step whatever the dt. */
  stepping?: Stepping;
  /** Fixed steps a second of game time. Default 60. */
  stepRate?: number;
  /** The longest frame that counts, in seconds. Default 0.1; `Infinity` turns the clamp off. */
  maxDelta?: number;
  /** The most steps in one frame. The surplus is dropped, not queued. Default `Infinity`. */
  maxSteps?: number;
  /** Game seconds a real second. Default 1. */
  timeScale?: number;
  /** Keeps a steady step cadence through timer noise. Default true. */
  snap?: boolean;
  /** Stops game time, while unscaled time runs on. Default false. */
  paused?: boolean;
}

/** What to do in one frame. Durations are seconds. */
export interface Frame {
  /** Run this many updates… */
  steps: number;
  /** …each of this dt… */
  stepSize: number;
  /** …and draw this fraction of the way from the state before the last step to the state after it. */
  alpha: number;
  /** The frame's length, clamped and then scaled. */
  delta: number;
  /** The sum of every `delta`. */
  time: number;
  unscaledDelta: number;
  unscaledTime: number;
  /** A moving average of `delta`, with weight 0.2 on the newest. */
  smoothDelta: number;
}

/** Where every second went: wall = simulated + pending + clamped + dropped + scaled. */
export interface Ledger {
  wall: number;
  simulated: number;
  /** Waiting in the accumulator. Up to half a step below zero while snapping. */
  pending: number;
  /** Cut from long frames by `maxDelta`. */
  clamped: number;
  /** Whole steps beyond `maxSteps`. */
  dropped: number;
  /** Taken away by slow motion, pause or `per-frame` stepping. Negative when the game ran ahead. */
  scaled: number;
}

/** A tick in exact time, for an input queue. */
export interface Tick {
  now: bigint;
  elapsed: bigint;
  clamped: bigint;
  scale: number;
  /** What was in the accumulator before it. */
  stored: bigint;
  step: bigint;
  steps: number;
  /** The steps taken and those dropped. */
  due: bigint;
}

// Private fields would throw behind a Proxy, such as Vue's. Symbols work there, and stay out of JSON.
const OPTIONS: unique symbol = /* @__PURE__ */ Symbol();
const BOOKS: unique symbol = /* @__PURE__ */ Symbol();
const RECENT: unique symbol = /* @__PURE__ */ Symbol();
export const LISTENERS: unique symbol = /* @__PURE__ */ Symbol();
export const WATCH: unique symbol = /* @__PURE__ */ Symbol();

/**
 * Turns frame timestamps into updates. Real time is clamped and scaled into game time, which is
 * dealt out in steps, and the ledger accounts for all of it.
 */
export class Clock {
  private [OPTIONS]: Required<ClockOptions> = {
    stepping: "fixed",
    stepRate: 60,
    maxDelta: 0.1,
    maxSteps: Infinity,
    timeScale: 1,
    snap: true,
    paused: false,
  };
  private [BOOKS] = { wall: 0n, time: 0n, simulated: 0n, pending: 0n, clamped: 0n, dropped: 0n, scaled: 0n };
  private [RECENT] = {
    timestamp: undefined as bigint | undefined,
    frames: 0,
    delta: 0,
    smoothDelta: 0,
    noise: 0,
    snapped: false,
  };
  /** @internal Its input queues. */
  [LISTENERS]: ((tick: Tick) => void)[] = [];
  /** @internal */
  [WATCH]: ((timestampMs: number) => void) | undefined = watchUnits();

  constructor(options: ClockOptions = {}) {
    const names = Object.keys(this[OPTIONS]);
    for (const [name, value] of Object.entries(options)) {
      assertValid(names.includes(name), "an option", `one of ${names.join(", ")}`, name);
      if (value !== undefined) Object.assign(this, { [name]: value });
    }
  }

  get stepping(): Stepping {
    return this[OPTIONS].stepping;
  }
  set stepping(value: Stepping) {
    assertValid(
      ["per-frame", "variable", "fixed"].includes(value),
      "stepping",
      "per-frame, variable or fixed",
      value,
    );
    this[OPTIONS].stepping = value;
  }

  get stepRate(): number {
    return this[OPTIONS].stepRate;
  }
  set stepRate(value: number) {
    assertValid(isInRange(value, 1e-6, 1e6), "stepRate", "from 0.000001 to 1000000", value);
    this[OPTIONS].stepRate = value;
  }

  get maxDelta(): number {
    return this[OPTIONS].maxDelta;
  }
  set maxDelta(value: number) {
    assertValid(isInRange(value, 1e-9, Infinity), "maxDelta", "above 0", value);
    this[OPTIONS].maxDelta = value;
  }

  get maxSteps(): number {
    return this[OPTIONS].maxSteps;
  }
  set maxSteps(value: number) {
    assertValid(
      isInRange(value, 1, Infinity) && Math.floor(value) === value,
      "maxSteps",
      "a whole number from 1",
      value,
    );
    this[OPTIONS].maxSteps = value;
  }

  get timeScale(): number {
    return this[OPTIONS].timeScale;
  }
  set timeScale(value: number) {
    assertValid(isInRange(value, 0, 1e6), "timeScale", "from 0 to 1000000", value);
    this[OPTIONS].timeScale = value;
  }

  get snap(): boolean {
    return this[OPTIONS].snap;
  }
  set snap(value: boolean) {
    assertValid(typeof value === "boolean", "snap", "true or false", value);
    this[OPTIONS].snap = value;
  }

  get paused(): boolean {
    return this[OPTIONS].paused;
  }
  set paused(value: boolean) {
    assertValid(typeof value === "boolean", "paused", "true or false", value);
    this[OPTIONS].paused = value;
  }

  get ledger(): Ledger {
    const { wall, simulated, pending, clamped, dropped, scaled } = this[BOOKS];
    // A step taken a nanosecond early is the timestamp's rounding, not a debt.
    const rounding = pending < 0n && !this[RECENT].snapped ? pending : 0n;
    return {
      wall: toSeconds(wall),
      simulated: toSeconds(simulated + rounding),
      pending: toSeconds(pending - rounding),
      clamped: toSeconds(clamped),
      dropped: toSeconds(dropped),
      scaled: toSeconds(scaled),
    };
  }

  /** Makes the next tick only set the origin, as after a hidden tab. The gap enters no account. */
  skipGap(): void {
    this[RECENT].timestamp = undefined;
  }

  /** An independent copy, for rollback or rewind. */
  clone(): Clock {
    const copy = new Clock(this[OPTIONS]);
    copy[BOOKS] = { ...this[BOOKS] };
    copy[RECENT] = { ...this[RECENT] };
    // A copy must step as this one does, but feed none of its queues and repeat no warning.
    copy[LISTENERS] = this[LISTENERS].map(() => () => {});
    copy[WATCH] = undefined;
    return copy;
  }

  /** Starts a frame. The first tick only sets the origin; a timestamp that repeats or runs backward has delta 0. */
  tick(timestampMs: number): Frame {
    assertValid(Number.isFinite(timestampMs), "timestampMs", "a finite number", timestampMs);
    this[WATCH]?.(timestampMs);
    const { stepping, stepRate, maxDelta, maxSteps, timeScale, paused } = this[OPTIONS];
    const books = this[BOOKS];
    const recent = this[RECENT];

    const now = fromMs(timestampMs);
    const elapsed = recent.timestamp !== undefined && now > recent.timestamp ? now - recent.timestamp : 0n;
    recent.timestamp = now;

    const longest = maxDelta < 1e300 ? fromMs(maxDelta * 1000) : elapsed;
    const clamped = elapsed < longest ? elapsed : longest;
    const scale = paused ? 0 : timeScale;
    const scaled = (clamped * fixedPoint(scale)) / ONE;
    books.wall += elapsed;
    books.clamped += elapsed - clamped;
    books.scaled += clamped - scaled;
    books.time += scaled;

    const delta = toSeconds(scaled);
    if (elapsed > 0n) this.remember(delta);

    let steps = scaled > 0n ? 1 : 0;
    let stepSize = delta;
    let alpha = 1;
    const step = (SECOND * ONE) / fixedPoint(stepRate);
    const stored = books.pending;
    let due = 0n;
    if (stepping === "fixed") {
      books.pending += scaled;
      if (scaled > 0n) due = this.stepsDue(step, delta, scale);
      const taken = due > maxSteps ? BigInt(maxSteps) : due;
      books.pending -= due * step;
      books.simulated += taken * step;
      books.dropped += (due - taken) * step;
      alpha = Math.min(Math.max(Number(books.pending) / Number(step), 0), 1);
      steps = Number(taken);
      stepSize = 1 / stepRate;
    } else if (stepping === "variable") {
      books.simulated += scaled;
    } else {
      const pretended = (BigInt(steps) * step * fixedPoint(scale)) / ONE;
      books.simulated += pretended;
      books.scaled += scaled - pretended;
      stepSize = scale / stepRate;
    }

    for (const listener of this[LISTENERS])
      listener({ now, elapsed, clamped, scale, stored, step, steps, due });
    return {
      steps,
      stepSize,
      alpha,
      delta,
      time: toSeconds(books.time),
      unscaledDelta: toSeconds(elapsed),
      unscaledTime: toSeconds(books.wall),
      smoothDelta: recent.smoothDelta,
    };
  }

  private remember(delta: number): void {
    const recent = this[RECENT];
    const change = Math.abs(delta - recent.delta);
    const steps = delta * this.stepRate;
    // Noise is a fading peak that starts high. Two equal frames of no whole number of steps, as on a
    // 75 Hz screen, show at once that there is no cadence to protect.
    const offBeat = change < 1e-6 && Math.abs(steps - Math.round(steps)) > 0.1;
    if (recent.frames === 0) recent.noise = delta / 4;
    else if (recent.frames === 1 && offBeat) recent.noise = 0;
    else recent.noise = Math.max(Math.min(change, delta), recent.noise * 0.98);
    recent.smoothDelta += (delta - recent.smoothDelta) * (recent.frames++ === 0 ? 1 : 0.2);
    recent.delta = delta;
  }

  private stepsDue(step: bigint, delta: number, scale: number): bigint {
    const { pending, time } = this[BOOKS];
    // Timestamps are rounded to a nanosecond, and to 53 bits; so is the step rate.
    const rounding = fixedPoint(1 + scale) + (time >> 51n);
    const covered = pending + (rounding < step / 4n ? rounding : step / 4n);
    const due = covered > 0n ? covered / step : 0n;

    // A frame that is a whole number of steps long, give or take the timer's noise, may borrow
    // that noise from the next. The debt stays in `pending`, so the long-run count is untouched.
    const size = 1 / this.stepRate;
    const usual = Math.round(delta / size);
    const { noise, smoothDelta, frames } = this[RECENT];
    const allowance = Math.min(size / 2, 0.002 * scale + 2 * noise);
    // An uneven 100 Hz has no cadence to keep, and borrowing there would only spoil interpolation.
    const hasCadence = Math.abs(smoothDelta / size - usual) <= 0.15 + 0.35 / frames;
    // A step taken early would miss the presses still to come in it, so a clock with input lends instead.
    const shift = this[LISTENERS].length > 0 ? -1 : 1;
    const shifts =
      this.snap &&
      hasCadence &&
      usual > 0 &&
      usual === Number(due) + shift &&
      Math.abs(usual * size - delta) <= allowance &&
      Math.abs(Math.max(usual, Number(due)) * size - toSeconds(pending)) <= allowance;
    this[RECENT].snapped = shifts || covered < 0n;
    return shifts ? BigInt(usual) : due;
  }
}
