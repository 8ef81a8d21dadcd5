// Random events at a rate per second (a Poisson process), in place of a fixed probability per frame.
import { assertValid, isInRange } from "./assert.ts";
import { rateFromLerpFactor } from "./smoothing.ts";

/**
 * The probability that a random event happens at least once in `dt` seconds. Rolling a fixed probability
 * every frame spawns 2.4 times as many enemies at 144 Hz as at 60 Hz; rolling this one does not.
 *
 * One roll gives at most one event, so keep `rate × dt` under about 0.05 if the number of events matters.
 *
 * @param rate The average number of events per second.
 * @param dt The timestep, in seconds.
 * @example
 * chance(2, 1 / 60); // 0.0328
 * const shouldSpawn = Math.random() < chance(2, 1 / 60);
 */
export function chance(rate: number, dt: number): number {
  assertValid(isInRange(rate, 0, Infinity), "rate", "0 or more", rate);
  assertValid(isInRange(dt, 0, Infinity), "dt", "0 or more", dt);
  return rate === 0 || dt === 0 ? 0 : -Math.expm1(-rate * dt);
}

/**
 * Converts a probability that was rolled once per frame to the rate for {@link chance}, in events per second.
 *
 * @param probability The probability per frame, from 0 to 1.
 * @param fps The frame rate at which that probability was tuned.
 * @example
 * rateFromChance(0.02, 60); // 1.212
 */
export function rateFromChance(probability: number, fps: number): number {
  assertValid(isInRange(probability, 0, 1), "probability", "from 0 to 1", probability);
  assertValid(isInRange(fps, Number.MIN_VALUE, Number.MAX_VALUE), "fps", "finite and above 0", fps);
  // The probability of no event after n frames is (1 - p)ⁿ, which is also the distance left after n lerps.
  return rateFromLerpFactor(probability, fps);
}
