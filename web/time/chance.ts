import { assertValid, isInRange } from "./assert.ts";
import { rateFromLerpFactor } from "./smoothing.ts";

/** The probability of at least one event in `dt`, of those that come at random, `rate` a second on average. */
export function chance(rate: number, dt: number): number {
  assertValid(isInRange(rate, 0, Infinity), "rate", "0 or more", rate);
  assertValid(isInRange(dt, 0, Infinity), "dt", "0 or more", dt);
  return rate === 0 || dt === 0 ? 0 : -Math.expm1(-rate * dt);
}

/** The rate for `chance` that feels like `Math.random() < probability` did once a frame at `fps`. */
export function rateFromChance(probability: number, fps: number): number {
  assertValid(isInRange(probability, 0, 1), "probability", "from 0 to 1", probability);
  assertValid(isInRange(fps, Number.MIN_VALUE, Number.MAX_VALUE), "fps", "finite and above 0", fps);
  // The odds of no event yet shrink as a lerp's gap does.
  return rateFromLerpFactor(probability, fps);
}
