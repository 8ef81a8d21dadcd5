import { assertNumber, assertScalars, assertValid, isInRange } from "./assert.ts";

export interface Motion {
  position: number;
  velocity: number;
}

/** Holds a frame's dt between 0 and `maximum`, so that one long frame cannot wreck the game. */
export function clampDt(dt: number, maximum = 0.1): number {
  assertNumber("dt", dt);
  assertValid(isInRange(maximum, 0, Infinity), "maximum", "0 or more", maximum);
  return Math.min(Math.max(dt, 0), maximum);
}

/** Moves at a steady speed, and stops on the target. */
export function moveToward(current: number, target: number, speed: number, dt: number): number {
  assertScalars("moveToward", "moveTowardVector", current, target);
  assertNumber("dt", dt);
  const reach = dt && speed * dt;
  return Math.abs(target - current) <= reach ? target : current + Math.sign(target - current) * reach;
}

/** `value *= factor` once a frame at `referenceFps`, made the same at any frame rate. */
export function damp(value: number, factor: number, dt: number, referenceFps = 60): number {
  assertScalars("damp", "it on each axis, or smoothVector toward zero", value, factor);
  return factor === 1 ? value : value * factor ** (dt * referenceFps);
}

/**
 * Exact motion under linear drag (per second) and a constant acceleration. Damping the velocity
 * and then adding velocity × dt gets the velocity right but the distance wrong.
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
  // The integral of exp(-drag·t) over the step, and the integral of that. The second cancels near 0.
  const once = Math.abs(z) < 1e-16 ? dt : -Math.expm1(-z) / drag;
  const twice =
    Math.abs(z) < 1e-3 ? dt * dt * (1 / 2 - z * (1 / 6 - z * (1 / 24 - z / 120))) : (dt - once) / drag;
  return {
    position: position + velocity * once + (acceleration && acceleration * twice),
    velocity: velocity * Math.exp(-z) + acceleration * once,
  };
}
