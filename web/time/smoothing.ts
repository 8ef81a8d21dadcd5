/** The point the fraction `t` of the way from `a` to `b`. Once a frame with a constant `t`, it is the bug. */
export function lerp(a: number, b: number, t: number): number {
  return t === 1 ? b : a + (b - a) * t;
}

/**
 * Eases toward a target, the same at any frame rate: two steps multiply to one, because
 * exp(-k·a)·exp(-k·b) = exp(-k·(a + b)). `rate` is per second.
 */
export function decay(current: number, target: number, rate: number, dt: number): number {
  if (rate === 0 || dt === 0) return current;
  return target + (current - target) * Math.exp(-rate * dt);
}

/** `decay`, tuned by the seconds in which half of the gap closes. */
export function smooth(current: number, target: number, halfLife: number, dt: number): number {
  return decay(current, target, rateFromHalfLife(halfLife), dt);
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
