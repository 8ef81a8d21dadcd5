import { assertNonNegative } from "./assert.ts";

/** Rounding error to ignore, in spawns. Sixty steps of 1/60 s add up to slightly less than one second. */
const EPSILON = 1e-7;

/** A symbol key is used because a `#private` field throws when the object is wrapped in a Proxy. */
const REMAINDER: unique symbol = /* @__PURE__ */ Symbol();

/**
 * Counts how many particles to spawn in each step, at a steady rate per second.
 *
 * `Math.round(50 * dt)` spawns one spark per frame at 60 Hz, and none at all at 144 Hz. An emitter carries the
 * fractional part over to the next step, so it spawns 50 per second on any display.
 *
 * @example
 * const sparks = new Emitter(50);
 * sparks.count(0.05); // 2
 * sparks.age(0); // 0.01
 * sparks.count(0.05); // 3
 */
export class Emitter {
  /** Spawns per second. It can change between calls. */
  rate: number;
  private [REMAINDER] = 0;

  /** Creates an emitter that spawns `rate` particles per second. */
  constructor(rate: number) {
    this.rate = rate;
  }

  /** Advances the emitter by `dt` seconds, and returns how many particles to spawn for that step. */
  count(dt: number): number {
    assertNonNegative("rate", this.rate);
    assertNonNegative("dt", dt);
    const due = this[REMAINDER] + this.rate * dt;
    const spawns = Math.max(0, Math.floor(due + EPSILON));
    this[REMAINDER] = due - spawns;
    return spawns;
  }

  /**
   * The age, in seconds, of a particle from the latest {@link count} at the end of that step. Advance each new
   * particle by its age, so that they are evenly spaced and do not leave in clumps.
   *
   * @param index Which particle, where 0 is the youngest.
   */
  age(index: number): number {
    return Math.max(0, this[REMAINDER] + index) / this.rate;
  }
}
