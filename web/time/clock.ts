import { assertValid, isInRange } from "./assert.ts";
import type { ClockOptions, Frame, Ledger, Stepping, TickDetails } from "./clock-types.ts";
import { msToTime, ONE, SECOND, toFixedPoint, toSeconds } from "./fixed-point.ts";
import { canSnap, recordFrame } from "./snapping.ts";
import { createUnitCheck } from "./unit-check.ts";

// State is keyed by symbols because `#private` fields throw when an object is wrapped in a Proxy, as Vue
// does. Symbols work there, and are left out of JSON too.
const OPTIONS: unique symbol = /* @__PURE__ */ Symbol();
const TOTALS: unique symbol = /* @__PURE__ */ Symbol();
const HISTORY: unique symbol = /* @__PURE__ */ Symbol();
export const LISTENERS: unique symbol = /* @__PURE__ */ Symbol();
export const UNIT_CHECK: unique symbol = /* @__PURE__ */ Symbol();

/** A `maxDelta` of this many seconds or more means no clamp, since Infinity has no fixed-point value. */
const UNLIMITED_DELTA = 1e300;

/**
 * Turns frame timestamps into updates, so that a game behaves the same on any display.
 *
 * A jump that is stepped by each frame's delta reaches one height at 30 Hz and another at 144 Hz. And when a
 * laptop wakes from sleep, a single hour-long delta sends the player through the floor. A clock clamps each
 * frame, applies the time scale, and divides the resulting game time into fixed steps. Its {@link ledger}
 * accounts for any time that was lost on the way.
 *
 * @example
 * const clock = new Clock({ stepRate: 60 });
 * clock.tick(0); // The first tick only sets the start time.
 * const { steps, stepSize, alpha } = clock.tick(40);
 * steps; // 2
 * stepSize; // 0.0167
 * alpha; // 0.4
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
  /** The ledger's entries and the total game time, in fixed point. `pending` is the accumulator. */
  private [TOTALS] = { wall: 0n, time: 0n, simulated: 0n, pending: 0n, clamped: 0n, dropped: 0n, scaled: 0n };
  private [HISTORY] = {
    timestamp: undefined as bigint | undefined,
    frames: 0,
    delta: 0,
    smoothDelta: 0,
    jitter: 0,
    snapped: false,
  };
  /** @internal One callback for each `InputQueue` that is attached to this clock. */
  [LISTENERS]: ((tick: TickDetails) => void)[] = [];
  /** @internal Warns about timestamps in the wrong unit. Set it to undefined to turn the warning off. */
  [UNIT_CHECK]: ((timestampMs: number) => void) | undefined = createUnitCheck();

  /** Creates a clock. An unknown option or an invalid value throws a `RangeError`. */
  constructor(options: ClockOptions = {}) {
    const names = Object.keys(this[OPTIONS]);
    for (const [name, value] of Object.entries(options)) {
      assertValid(names.includes(name), "an option", `one of ${names.join(", ")}`, name);
      if (value !== undefined) Object.assign(this, { [name]: value });
    }
  }

  /** Whether to run fixed steps, one variable step, or one constant step per frame. Default `"fixed"`. */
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

  /** Fixed steps per second of game time, from 0.000001 to 1,000,000. Default 60. */
  get stepRate(): number {
    return this[OPTIONS].stepRate;
  }
  set stepRate(value: number) {
    assertValid(isInRange(value, 1e-6, 1e6), "stepRate", "from 0.000001 to 1000000", value);
    this[OPTIONS].stepRate = value;
  }

  /** Longer frames are clamped to this many seconds. Default 0.1; `Infinity` turns the clamp off. */
  get maxDelta(): number {
    return this[OPTIONS].maxDelta;
  }
  set maxDelta(value: number) {
    assertValid(isInRange(value, 1e-9, Infinity), "maxDelta", "above 0", value);
    this[OPTIONS].maxDelta = value;
  }

  /** The maximum number of steps in one frame. Any more are dropped, not queued. Default `Infinity`. */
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

  /**
   * Seconds of game time per wall-clock second. It changes how many fixed steps run, not their size.
   * Default 1.
   */
  get timeScale(): number {
    return this[OPTIONS].timeScale;
  }
  set timeScale(value: number) {
    assertValid(isInRange(value, 0, 1e6), "timeScale", "from 0 to 1000000", value);
    this[OPTIONS].timeScale = value;
  }

  /** Keeps the number of steps per frame steady despite timer jitter. Default true. */
  get snap(): boolean {
    return this[OPTIONS].snap;
  }
  set snap(value: boolean) {
    assertValid(typeof value === "boolean", "snap", "true or false", value);
    this[OPTIONS].snap = value;
  }

  /** Stops game time without changing `timeScale`. Unscaled time keeps running. Default false. */
  get paused(): boolean {
    return this[OPTIONS].paused;
  }
  set paused(value: boolean) {
    assertValid(typeof value === "boolean", "paused", "true or false", value);
    this[OPTIONS].paused = value;
  }

  /**
   * Where the wall-clock time has gone since the first tick, in seconds.
   *
   * @example
   * const clock = new Clock({ maxDelta: 0.1 });
   * clock.tick(0);
   * clock.tick(500);
   * clock.ledger.clamped; // 0.4
   */
  get ledger(): Ledger {
    const { wall, simulated, pending, clamped, dropped, scaled } = this[TOTALS];
    // A step that ran a nanosecond early because of timestamp rounding is not reported as borrowed time.
    const rounding = pending < 0n && !this[HISTORY].snapped ? pending : 0n;
    return {
      wall: toSeconds(wall),
      simulated: toSeconds(simulated + rounding),
      pending: toSeconds(pending - rounding),
      clamped: toSeconds(clamped),
      dropped: toSeconds(dropped),
      scaled: toSeconds(scaled),
    };
  }

  /**
   * Ignores the time between the last tick and the next, such as time spent in a hidden tab. The next tick
   * has a delta of 0, and the gap does not appear in the ledger.
   */
  skipGap(): void {
    this[HISTORY].timestamp = undefined;
  }

  /** Returns an independent copy of the clock in its current state, for rollback or rewind. */
  clone(): Clock {
    const copy = new Clock(this[OPTIONS]);
    copy[TOTALS] = { ...this[TOTALS] };
    copy[HISTORY] = { ...this[HISTORY] };
    // Having listeners changes how a clock snaps, so the copy gets no-op ones in place of the input queues.
    copy[LISTENERS] = this[LISTENERS].map(() => () => {});
    copy[UNIT_CHECK] = undefined;
    return copy;
  }

  /**
   * Advances the clock to a new frame, and returns the updates to run in it. Call it once per frame. The
   * first tick has a delta of 0, and so does a timestamp that repeats or runs backward.
   *
   * @param timestampMs The frame's timestamp in milliseconds, as `requestAnimationFrame` provides.
   */
  tick(timestampMs: number): Frame {
    assertValid(Number.isFinite(timestampMs), "timestampMs", "a finite number", timestampMs);
    this[UNIT_CHECK]?.(timestampMs);
    const { stepping, stepRate, maxDelta, maxSteps, timeScale, paused } = this[OPTIONS];
    const totals = this[TOTALS];
    const history = this[HISTORY];

    const now = msToTime(timestampMs);
    const elapsed = history.timestamp !== undefined && now > history.timestamp ? now - history.timestamp : 0n;
    history.timestamp = now;

    const maxElapsed = maxDelta < UNLIMITED_DELTA ? msToTime(maxDelta * 1000) : elapsed;
    const clamped = elapsed < maxElapsed ? elapsed : maxElapsed;
    const scale = paused ? 0 : timeScale;
    const scaled = (clamped * toFixedPoint(scale)) / ONE;
    totals.wall += elapsed;
    totals.clamped += elapsed - clamped;
    totals.scaled += clamped - scaled;
    totals.time += scaled;

    const delta = toSeconds(scaled);
    if (elapsed > 0n) recordFrame(history, delta, stepRate);

    let steps = scaled > 0n ? 1 : 0;
    let stepSize = delta;
    let alpha = 1;
    const step = (SECOND * ONE) / toFixedPoint(stepRate);
    const accumulator = totals.pending;
    let due = 0n;
    if (stepping === "fixed") {
      totals.pending += scaled;
      if (scaled > 0n) due = this.countSteps(step, scale);
      const taken = due > maxSteps ? BigInt(maxSteps) : due;
      totals.pending -= due * step;
      totals.simulated += taken * step;
      totals.dropped += (due - taken) * step;
      alpha = Math.min(Math.max(Number(totals.pending) / Number(step), 0), 1);
      steps = Number(taken);
      stepSize = 1 / stepRate;
    } else if (stepping === "variable") {
      totals.simulated += scaled;
    } else {
      // Per-frame stepping assumes that every frame lasts exactly one step.
      const assumed = (BigInt(steps) * step * toFixedPoint(scale)) / ONE;
      totals.simulated += assumed;
      totals.scaled += scaled - assumed;
      stepSize = scale / stepRate;
    }

    for (const listener of this[LISTENERS])
      listener({ now, elapsed, clamped, scale, accumulator, step, steps, due });
    return {
      steps,
      stepSize,
      alpha,
      delta,
      time: toSeconds(totals.time),
      unscaledDelta: toSeconds(elapsed),
      unscaledTime: toSeconds(totals.wall),
      smoothDelta: history.smoothDelta,
    };
  }

  /** Counts the fixed steps that are due in this frame, after snapping and before `maxSteps` applies. */
  private countSteps(step: bigint, scale: number): bigint {
    const { pending, time } = this[TOTALS];
    // A step counts as due if it is short by no more than the rounding error. Timestamps are rounded to a
    // nanosecond, and both they and the step rate have only a double's 53 bits of precision.
    const roundingError = toFixedPoint(1 + scale) + (time >> 51n);
    const available = pending + (roundingError < step / 4n ? roundingError : step / 4n);
    const due = available > 0n ? available / step : 0n;

    // Snapping normally runs one step early. That step would miss input events that have yet to happen, so a
    // clock with an input queue delays one step instead.
    const snappedSteps = Number(due) + (this[LISTENERS].length > 0 ? -1 : 1);
    const shouldSnap =
      this.snap &&
      canSnap(this[HISTORY], snappedSteps, Number(due), toSeconds(pending), 1 / this.stepRate, scale);
    this[HISTORY].snapped = shouldSnap || available < 0n;
    return shouldSnap ? BigInt(snappedSteps) : due;
  }
}
