// Exponential smoothing: the frame-rate independent replacement for `x = lerp(x, target, 0.1)`.
import { assertNumber, assertScalars } from "./assert.ts";

/**
 * Interpolates linearly from `a`, at `t` = 0, to `b`, at `t` = 1. Calling it once per frame with a constant
 * `t` depends on the frame rate, so use {@link smooth} or {@link decay} to ease toward a target.
 *
 * @example
 * lerp(10, 20, 0.25); // 12.5
 */
export function lerp(a: number, b: number, t: number): number {
  assertScalars("lerp", "lerpVector, or smoothVector to ease it", a, b);
  return t === 1 ? b : a + (b - a) * t;
}

/**
 * Eases `current` toward `target` by exponential decay. The result is the same at any frame rate, because two
 * short steps equal one long one: exp(-k·a)·exp(-k·b) = exp(-k·(a + b)).
 *
 * @param rate The decay rate, per second. About 63% of the distance is covered in 1 / `rate` seconds.
 * @param dt The timestep, in seconds.
 * @example
 * decay(0, 100, 5, 0.2); // 63.2
 */
export function decay(current: number, target: number, rate: number, dt: number): number {
  // This check is written inline so that importing `decay` alone adds nothing else to a bundle.
  if ((current as unknown) instanceof Object || (target as unknown) instanceof Object)
    throw new TypeError("decay takes numbers. Use smoothVector.");
  if (rate === 0 || dt === 0) return current;
  return target + (current - target) * Math.exp(-rate * dt);
}

/**
 * Eases `current` toward `target`, the same at any frame rate. It is {@link decay}, tuned by a half-life.
 *
 * @param halfLife The time in which the remaining distance halves, in seconds.
 * @param dt The timestep, in seconds.
 * @param arriveWithin The result snaps to `target` once it is within this distance. Halving alone never gets
 * there, so set this if you test `value === target`.
 * @example
 * smooth(0, 100, 0.15, 0.15); // 50
 * smooth(99, 100, 0.15, 0.15, 0.5); // 100
 */
export function smooth(
  current: number,
  target: number,
  halfLife: number,
  dt: number,
  arriveWithin = 0,
): number {
  assertScalars("smooth", "smoothVector, or smoothQuaternion for a rotation", current, target);
  const next = decay(current, target, rateFromHalfLife(halfLife), dt);
  return Math.abs(next - target) <= arriveWithin ? target : next;
}

/** Adds or subtracts whole turns to bring `angle` within π radians of `reference`. */
export function unwrapAngle(angle: number, reference: number): number {
  return angle - 2 * Math.PI * Math.round((angle - reference) / (2 * Math.PI));
}

/**
 * {@link smooth} for an angle in radians. It turns by the shortest arc, and the result is within π of `target`.
 *
 * @param halfLife The time in which the remaining angle halves, in seconds.
 * @param dt The timestep, in seconds.
 * @param arriveWithin The result snaps to `target` once it is within this many radians.
 * @example
 * const degree = Math.PI / 180;
 * smoothAngle(350 * degree, 30 * degree, 0.1, 0.1) / degree; // 10
 */
export function smoothAngle(
  current: number,
  target: number,
  halfLife: number,
  dt: number,
  arriveWithin = 0,
): number {
  assertScalars("smoothAngle", "smoothQuaternion", current, target);
  assertNumber("dt", dt);
  // An angle that does not move is not unwrapped either, so that it comes back unchanged.
  const start = dt === 0 || halfLife === Infinity ? current : unwrapAngle(current, target);
  return smooth(start, target, halfLife, dt, arriveWithin);
}

/**
 * {@link decay} toward a target that moved at a constant velocity during the step, such as a player that a
 * camera follows. Plain `decay` treats the target as having been at its new position for the whole step, so
 * the camera trails by less at a low frame rate than at a high one.
 *
 * @param previousTarget The target's position at the start of the step.
 * @param target The target's position at the end of the step.
 * @param rate The decay rate, per second.
 * @param dt The timestep, in seconds.
 * @example
 * decayToMoving(0, 0, 10, 5, 1); // 8.013
 * const halfway = decayToMoving(0, 0, 5, 5, 0.5);
 * decayToMoving(halfway, 5, 10, 5, 0.5); // 8.013
 */
export function decayToMoving(
  current: number,
  previousTarget: number,
  target: number,
  rate: number,
  dt: number,
): number {
  assertScalars("decayToMoving", "it on each axis, or smoothVector", current, previousTarget, target);
  const z = rate * dt;
  if (dt === 0 || rate === 0 || z === 0) return current;
  const lag = ((target - previousTarget) * -Math.expm1(-z)) / z;
  return target - lag + (current - previousTarget) * Math.exp(-z);
}

/**
 * Converts a half-life in seconds to a decay rate per second.
 *
 * @example
 * rateFromHalfLife(0.15); // 4.621
 */
export function rateFromHalfLife(halfLife: number): number {
  return Math.LN2 / halfLife;
}

/**
 * Converts a decay rate per second to a half-life in seconds.
 *
 * @example
 * halfLifeFromRate(5); // 0.139
 */
export function halfLifeFromRate(rate: number): number {
  return Math.LN2 / rate;
}

/**
 * Converts the factor in a per-frame `lerp(current, target, factor)` to the equivalent decay rate, per second.
 *
 * @param factor The fraction of the distance that was covered in each frame, from 0 to 1.
 * @param fps The frame rate at which that factor was tuned.
 * @example
 * const rate = rateFromLerpFactor(0.1, 60);
 * rate; // 6.322
 * decay(0, 100, rate, 1 / 60); // 10
 */
export function rateFromLerpFactor(factor: number, fps: number): number {
  return -Math.log1p(-factor) * fps;
}
