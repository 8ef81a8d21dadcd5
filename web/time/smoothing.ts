import { assertNumber, assertScalars } from "./assert.ts";

/** The point the fraction `t` of the way from `a` to `b`. Once a frame with a constant `t`, it is the bug. */
export function lerp(a: number, b: number, t: number): number {
  assertScalars("lerp", "lerpVector, or smoothVector to ease it", a, b);
  return t === 1 ? b : a + (b - a) * t;
}

/**
 * Eases toward a target, the same at any frame rate: two steps multiply to one, because
 * exp(-k·a)·exp(-k·b) = exp(-k·(a + b)). `rate` is per second.
 */
export function decay(current: number, target: number, rate: number, dt: number): number {
  // Spelt out, so that `decay` alone brings nothing else into a bundle.
  if ((current as unknown) instanceof Object || (target as unknown) instanceof Object)
    throw new TypeError("decay takes numbers. Use smoothVector.");
  if (rate === 0 || dt === 0) return current;
  return target + (current - target) * Math.exp(-rate * dt);
}

/**
 * `decay`, tuned by the seconds in which half of the gap closes. Halving never ends, so a test for
 * equality never passes: a gap of `arriveWithin` or less is closed outright.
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

/** The same direction, within half a turn of another angle. */
export function nearAngle(angle: number, other: number): number {
  return angle - 2 * Math.PI * Math.round((angle - other) / (2 * Math.PI));
}

/** `smooth` for radians, the short way round. It gives an angle within half a turn of the target. */
export function smoothAngle(
  current: number,
  target: number,
  halfLife: number,
  dt: number,
  arriveWithin = 0,
): number {
  assertScalars("smoothAngle", "smoothQuaternion", current, target);
  assertNumber("dt", dt);
  const from = dt === 0 || halfLife === Infinity ? current : nearAngle(current, target);
  return smooth(from, target, halfLife, dt, arriveWithin);
}

/**
 * `decay` toward a target that moved in a straight line during the step. Plain `decay` takes the
 * target to have stood at its new place all along, which helps slow frames more than fast ones.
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

export function rateFromHalfLife(halfLife: number): number {
  return Math.LN2 / halfLife;
}

export function halfLifeFromRate(rate: number): number {
  return Math.LN2 / rate;
}

/** The decay rate that feels like `lerp(current, target, factor)` did at `fps`. */
export function rateFromLerpFactor(factor: number, fps: number): number {
  return -Math.log1p(-factor) * fps;
}
