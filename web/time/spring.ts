// The closed-form solution of a damped harmonic oscillator. With decay rate γ = damping / 2 and damped
// frequency ω, the offset from the target after time t is
//   x(t) = exp(-γt)·cos(ωt)·x₀ + exp(-γt)·sin(ωt)/ω·(v₀ + γx₀).
// An overdamped spring has cosh and sinh in place of cos and sin.
import { assertNumber, assertScalars } from "./assert.ts";
import { countSharedComponents, getComponent, setComponent, type Vector } from "./components.ts";
import type { Motion } from "./motion.ts";

/** Below this value of ωt, sinh(ωt)/ω equals t in double precision. This avoids 0/0 at critical damping. */
const NEGLIGIBLE_PHASE = 1e-17;

/**
 * The current step's coefficients: exp(-γt)·cos(ωt), exp(-γt)·sin(ωt)/ω and γ. Every call shares this object,
 * so that computing them allocates nothing.
 */
const coefficients = { cosTerm: 1, sinTerm: 0, decayRate: 0 };

function updateCoefficients(stiffness: number, damping: number, dt: number): void {
  const t = Math.min(dt, Number.MAX_VALUE);
  const decayRate = damping / 2;
  const naturalFrequency = Math.sqrt(stiffness);
  const frequency =
    Math.sqrt(Math.abs(naturalFrequency - decayRate)) * Math.sqrt(naturalFrequency + decayRate);

  let cosTerm: number;
  let sinTerm: number;
  if (decayRate < naturalFrequency) {
    // The spring is underdamped, so it oscillates.
    const envelope = Math.exp(-decayRate * t);
    const phase = Math.min(frequency * t, Number.MAX_VALUE);
    cosTerm = envelope * Math.cos(phase);
    sinTerm = (envelope * Math.sin(phase)) / frequency;
  } else {
    // The spring is critically damped or overdamped. Factoring out the slower of its two exponentials avoids
    // overflow in cosh and sinh, and cancellation near critical damping.
    const envelope = stiffness === 0 ? 1 : Math.exp((-stiffness / (decayRate + frequency)) * t);
    sinTerm =
      envelope * (frequency * t < NEGLIGIBLE_PHASE ? t : -Math.expm1(-2 * frequency * t) / (2 * frequency));
    cosTerm = envelope - frequency * sinTerm;
  }
  coefficients.cosTerm = cosTerm;
  coefficients.sinTerm = sinTerm;
  coefficients.decayRate = decayRate;
}

function solvePosition(offset: number, velocity: number, target: number): number {
  const { cosTerm, sinTerm, decayRate } = coefficients;
  return target + cosTerm * offset + sinTerm * (velocity + decayRate * offset);
}

function solveVelocity(offset: number, velocity: number, stiffness: number): number {
  const { cosTerm, sinTerm, decayRate } = coefficients;
  return cosTerm * velocity - sinTerm * (stiffness * offset + decayRate * velocity);
}

/**
 * Advances a damped spring of unit mass exactly: x″ = -stiffness·(x - target) - damping·x′. Unlike an Euler
 * step, it is stable at any stiffness and any dt.
 *
 * @param velocity Units per second.
 * @param stiffness The square of the undamped angular frequency, in 1/s².
 * @param damping In 1/s. Critical damping, the least that does not oscillate, is 2·√stiffness.
 * @param dt The timestep, in seconds.
 * @example
 * const { position, velocity } = spring(0, 0, 1, 100, 20, 0.1);
 * position; // 0.264
 * velocity; // 3.679
 */
export function spring(
  position: number,
  velocity: number,
  target: number,
  stiffness: number,
  damping: number,
  dt: number,
): Motion {
  assertScalars("spring", "springVector, or smoothVector", position, velocity, target);
  if (dt === 0) return { position, velocity };
  updateCoefficients(stiffness, damping, dt);
  const offset = position - target;
  return {
    position: solvePosition(offset, velocity, target),
    velocity: solveVelocity(offset, velocity, stiffness),
  };
}

/**
 * Applies {@link spring} to each axis. It changes `position` and `velocity` in place, and returns `position`.
 *
 * @param velocity Units per second.
 * @param stiffness The square of the undamped angular frequency, in 1/s².
 * @param damping In 1/s. Critical damping, the least that does not oscillate, is 2·√stiffness.
 * @param dt The timestep, in seconds.
 * @example
 * const position = { x: 0, y: 0 };
 * const velocity = { x: 0, y: 0 };
 * springVector(position, velocity, { x: 1, y: 2 }, 100, 20, 0.1);
 * position; // { x: 0.264, y: 0.528 }
 */
export function springVector<V extends Vector>(
  position: V,
  velocity: Vector,
  target: Readonly<Vector>,
  stiffness: number,
  damping: number,
  dt: number,
): V {
  assertNumber("dt", dt);
  const axes = Math.min(countSharedComponents(position, target), countSharedComponents(position, velocity));
  if (dt === 0) return position;
  updateCoefficients(stiffness, damping, dt);
  for (let i = 0; i < axes; i++) {
    const offset = getComponent(position, i) - getComponent(target, i);
    const axisVelocity = getComponent(velocity, i);
    setComponent(position, i, solvePosition(offset, axisVelocity, getComponent(target, i)));
    setComponent(velocity, i, solveVelocity(offset, axisVelocity, stiffness));
  }
  return position;
}
