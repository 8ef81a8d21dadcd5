import { assertNonNegative } from "./assert.ts";

/** Sixty steps of 1/60 s add up to a hair under a second, and that second's last birth must count. */
const ROUNDING = 1e-7;

/** Not a private field, which would throw behind a Proxy. */
const CARRY: unique symbol = /* @__PURE__ */ Symbol();

/**
 * Counts births at a rate per second. Rounding rate × dt each frame would emit nothing at a high
 * frame rate, so the fraction is carried over.
 */
export class Emitter {
  /** Births a second. It can change between calls. */
  rate: number;
  private [CARRY] = 0;

  constructor(rate: number) {
    this.rate = rate;
  }

  /** How many are born in the next `dt` seconds. */
  count(dt: number): number {
    assertNonNegative("rate", this.rate);
    assertNonNegative("dt", dt);
    const due = this[CARRY] + this.rate * dt;
    const born = Math.max(0, Math.floor(due + ROUNDING));
    this[CARRY] = due - born;
    return born;
  }

  /** Seconds since one of the last count was born, 0 being the youngest. Move it on by this much to space them evenly. */
  age(index: number): number {
    return Math.max(0, this[CARRY] + index) / this.rate;
  }
}
