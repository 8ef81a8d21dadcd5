import { demand, within } from "./demand.ts";

export interface Motion {
  position: number;
  velocity: number;
}

/** Holds a frame's dt between 0 and `maximum`, so that one long frame cannot wreck the game. */
export function clampDt(dt: number, maximum = 0.1): number {
  demand(within(dt, -Infinity, Infinity), "dt", "a number", dt);
  demand(within(maximum, 0, Infinity), "maximum", "0 or more", maximum);
  return Math.min(Math.max(dt, 0), maximum);
}

/** `value *= factor` once a frame at `referenceFps`, made the same at any frame rate. */
export function damp(value: number, factor: number, dt: number, referenceFps = 60): number {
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

/** The exact step of a damped spring of unit mass: x″ = -stiffness·(x - target) - damping·x′. */
export function spring(
  position: number,
  velocity: number,
  target: number,
  stiffness: number,
  damping: number,
  dt: number,
): Motion {
  if (dt === 0) return { position, velocity };
  const t = Math.min(dt, Number.MAX_VALUE);
  const fade = damping / 2;
  const natural = Math.sqrt(stiffness);
  const frequency = Math.sqrt(Math.abs(natural - fade)) * Math.sqrt(natural + fade);

  // Every case is exp(-fade·t) times cos(ωt) and sin(ωt)/ω, or their hyperbolic twins.
  let even: number;
  let odd: number;
  if (fade < natural) {
    const envelope = Math.exp(-fade * t);
    const phase = Math.min(frequency * t, Number.MAX_VALUE);
    even = envelope * Math.cos(phase);
    odd = (envelope * Math.sin(phase)) / frequency;
  } else {
    // Written from the slower root, so that nothing overflows and nothing cancels near critical.
    const envelope = stiffness === 0 ? 1 : Math.exp((-stiffness / (fade + frequency)) * t);
    odd = envelope * (frequency * t < 1e-17 ? t : -Math.expm1(-2 * frequency * t) / (2 * frequency));
    even = envelope - frequency * odd;
  }

  const offset = position - target;
  return {
    position: target + even * offset + odd * (velocity + fade * offset),
    velocity: even * velocity - odd * (stiffness * offset + fade * velocity),
  };
}
