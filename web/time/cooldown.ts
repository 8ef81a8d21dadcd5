import { assertNonNegative, assertValid, isInRange } from "./assert.ts";

/** Seconds of rounding error to ignore. Fifteen steps of 1/60 s add up to slightly less than 0.25 s. */
const EPSILON = 1e-9;
/** The shortest cooldown, in seconds. With a duration of 0, `while (gun.use())` would never end. */
const MIN_DURATION = 1e-6;

/** A symbol key is used because a `#private` field throws when the object is wrapped in a Proxy. */
const STATE: unique symbol = /* @__PURE__ */ Symbol();

function assertDuration(duration: number): void {
  assertValid(
    isInRange(duration, MIN_DURATION, Number.MAX_VALUE),
    "duration",
    "finite and at least 0.000001",
    duration,
  );
}

/**
 * A timer that limits how often something can happen, at the same rate on any display.
 *
 * A gun that resets its timer to 0.07 s at each shot fires every third frame at 30 Hz, which is 10 shots per
 * second instead of 14. The reset throws away the time by which the frame overshot the timer. A cooldown
 * carries that time over to the next shot, but does not save up idle time for a burst.
 *
 * @example
 * const gun = new Cooldown(0.07);
 * let shots = 0;
 * for (let frame = 0; frame < 30; frame++) {
 *   gun.update(1 / 30);
 *   while (gun.use()) shots++;
 * }
 * shots; // 14
 */
export class Cooldown {
  /** Seconds from one use to the next. A change takes effect at the next use. */
  duration: number;
  /**
   * `timer` counts down in seconds, and goes negative by the overshoot. `fired` is the result of the latest
   * `use`, or undefined if `use` has not been called since the last `update`.
   */
  private [STATE] = { timer: 0, fired: undefined as boolean | undefined };

  /** Creates a cooldown of `duration` seconds, which is ready at once. */
  constructor(duration: number) {
    assertDuration(duration);
    this.duration = duration;
  }

  /** True if {@link use} would succeed now. */
  get ready(): boolean {
    return this[STATE].timer <= EPSILON;
  }

  /** Seconds until the cooldown is ready, or 0 if it is. */
  get remaining(): number {
    return this.ready ? 0 : this[STATE].timer;
  }

  /** Advances the cooldown by `dt` seconds. Call it once per step, before {@link use}. */
  update(dt: number): void {
    assertNonNegative("dt", dt);
    const state = this[STATE];
    // If a long frame allowed more shots than the caller took, the rest are discarded.
    if (state.fired && this.ready) state.timer = this.duration;
    // Time spent ready and idle is not saved up.
    state.timer = this.ready ? 0 : state.timer - dt;
    // Only a caller that is waiting to fire keeps an overshoot of a whole duration or more.
    if (state.fired !== false && state.timer <= -this.duration) state.timer = 0;
    state.fired = undefined;
  }

  /**
   * If the cooldown is ready, restarts it and returns true. If one step can be longer than `duration`, call
   * this in a loop until it returns false.
   */
  use(): boolean {
    assertDuration(this.duration);
    const state = this[STATE];
    state.fired = this.ready;
    if (state.fired) state.timer += this.duration;
    return state.fired;
  }
}
