import { assertNumber, assertScalars, assertValid, isInRange } from "./assert.ts";

/** Below this value of |drag × dt|, drag is smaller than a double's rounding error. */
const NEGLIGIBLE_DRAG = 1e-16;
/** Below this value of |drag × dt|, the closed form loses digits to cancellation, and a Taylor series is used. */
const TAYLOR_SERIES_LIMIT = 1e-3;

/**
 * The state of an object along one axis.
 *
 * @example
 * const falling: Motion = moveWithDrag(0, 0, 0, 1, -10);
 * falling; // { position: -5, velocity: -10 }
 */
export interface Motion {
  /** The position, in any unit of length. */
  position: number;
  /** The velocity, in that unit per second. */
  velocity: number;
}

/**
 * Clamps a frame's dt between 0 and `maximum`, so that one long frame cannot send objects through walls.
 *
 * @param dt The frame's duration, in seconds.
 * @param maximum The longest dt to allow, in seconds.
 * @example
 * clampDt(0.016); // 0.016
 * clampDt(5); // 0.1
 */
export function clampDt(dt: number, maximum = 0.1): number {
  assertNumber("dt", dt);
  assertValid(isInRange(maximum, 0, Infinity), "maximum", "0 or more", maximum);
  return Math.min(Math.max(dt, 0), maximum);
}

/**
 * Moves `current` toward `target` at a constant speed, without overshooting.
 *
 * @param speed Units per second.
 * @param dt The timestep, in seconds.
 * @example
 * moveToward(0, 10, 4, 0.5); // 2
 * moveToward(9, 10, 4, 0.5); // 10
 */
export function moveToward(current: number, target: number, speed: number, dt: number): number {
  assertScalars("moveToward", "moveTowardVector", current, target);
  assertNumber("dt", dt);
  // A zero dt is handled separately, because multiplying it by an infinite speed would give NaN.
  const maxDistance = dt && speed * dt;
  if (Math.abs(target - current) <= maxDistance) return target;
  return current + Math.sign(target - current) * maxDistance;
}

/**
 * The frame-rate independent form of `value *= factor` once per frame.
 *
 * @param factor The fraction of the value that remains after one frame at `referenceFps`.
 * @param dt The timestep, in seconds.
 * @param referenceFps The frame rate at which `factor` was tuned.
 * @example
 * damp(100, 0.9, 1 / 60); // 90
 * damp(100, 0.9, 1 / 30); // 81
 */
export function damp(value: number, factor: number, dt: number, referenceFps = 60): number {
  assertScalars("damp", "it on each axis, or smoothVector toward zero", value, factor);
  return factor === 1 ? value : value * factor ** (dt * referenceFps);
}

/**
 * Advances an object exactly under linear drag and a constant acceleration. Damping the velocity and then
 * adding `velocity × dt` gets the velocity right, but the distance still depends on the frame rate.
 *
 * @param velocity Units per second.
 * @param drag The rate at which velocity decays, per second.
 * @param dt The timestep, in seconds.
 * @param acceleration Units per second squared, such as gravity.
 * @example
 * const { position, velocity } = moveWithDrag(0, 100, 6, 1);
 * position; // 16.625
 * velocity; // 0.248
 */
export function moveWithDrag(
  position: number,
  velocity: number,
  drag: number,
  dt: number,
  acceleration = 0,
): Motion {
  assertScalars("moveWithDrag", "it on each axis", position, velocity, acceleration);
  if (dt === 0) return { position, velocity };
  const z = drag * dt;
  // These are the first and second integrals of exp(-drag·t) over the step. With no drag they are dt and dt²/2.
  const firstIntegral = Math.abs(z) < NEGLIGIBLE_DRAG ? dt : -Math.expm1(-z) / drag;
  const secondIntegral =
    Math.abs(z) < TAYLOR_SERIES_LIMIT
      ? dt * dt * (1 / 2 - z * (1 / 6 - z * (1 / 24 - z / 120)))
      : (dt - firstIntegral) / drag;
  // A zero acceleration is handled separately, because multiplying it by an infinite integral would give NaN.
  const accelerationTerm = acceleration && acceleration * secondIntegral;
  return {
    position: position + velocity * firstIntegral + accelerationTerm,
    velocity: velocity * Math.exp(-z) + acceleration * firstIntegral,
  };
}
