import { assertNonNegative, assertValid, isInRange } from "./assert.ts";

/** Fifteen steps of 1/60 s add up to a hair under a quarter of a second, and that shot must not wait. */
const ROUNDING = 1e-9;

/** Not a private field, which would throw behind a Proxy. */
const STATE: unique symbol = /* @__PURE__ */ Symbol();

/** With no wait at all, `while (gun.use())` would never end. */
function demandWait(duration: number): void {
  assertValid(
    isInRange(duration, 1e-6, Number.MAX_VALUE),
    "duration",
    "finite and at least 0.000001",
    duration,
  );
}

/**
 * The wait between shots. Setting a timer back to its full length at each shot throws away the part
 * of the frame by which it overran, so a gun fires slower at a low frame rate. This carries it over.
 */
export class Cooldown {
  /** Seconds from one shot to the next. It can change at any time, and counts from the next shot. */
  duration: number;
  /** `fired` is what the last `use` since the last `update` returned. */
  private [STATE] = { left: 0, fired: undefined as boolean | undefined };

  constructor(duration: number) {
    demandWait(duration);
    this.duration = duration;
  }

  get ready(): boolean {
    return this[STATE].left <= ROUNDING;
  }

  /** Seconds until it is ready. */
  get remaining(): number {
    return this.ready ? 0 : this[STATE].left;
  }

  update(dt: number): void {
    assertNonNegative("dt", dt);
    const state = this[STATE];
    // Shots that a long frame allowed and nobody took are not saved up for a burst. Nor is idle time.
    if (state.fired && this.ready) state.left = this.duration;
    state.left = this.ready ? 0 : state.left - dt;
    if (state.fired !== false && state.left <= -this.duration) state.left = 0;
    state.fired = undefined;
  }

  /** Fires if it is ready, and says whether it did. Where a step can outlast the wait, call it until it says no. */
  use(): boolean {
    demandWait(this.duration);
    const state = this[STATE];
    state.fired = this.ready;
    if (state.fired) state.left += this.duration;
    return state.fired;
  }
}
