import { assertNumber, assertScalars } from "./assert.ts";
import type { Motion } from "./motion.ts";
import { partOf, partsOf, setPart, type Vector } from "./parts.ts";

/** One object for every call, so that a step makes no garbage. */
const swing = { even: 1, odd: 0, fade: 0 };

/** Fills in `swing`: how much of a spring's offset and of its velocity is in the offset after `dt`. */
function swingFor(stiffness: number, damping: number, dt: number): void {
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
  swing.even = even;
  swing.odd = odd;
  swing.fade = fade;
}

function positionAfter(offset: number, velocity: number, target: number): number {
  return target + swing.even * offset + swing.odd * (velocity + swing.fade * offset);
}

function velocityAfter(offset: number, velocity: number, stiffness: number): number {
  return swing.even * velocity - swing.odd * (stiffness * offset + swing.fade * velocity);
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
  assertScalars("spring", "springVector, or smoothVector", position, velocity, target);
  if (dt === 0) return { position, velocity };
  swingFor(stiffness, damping, dt);
  const offset = position - target;
  return {
    position: positionAfter(offset, velocity, target),
    velocity: velocityAfter(offset, velocity, stiffness),
  };
}

/** `spring` on each axis. It changes `position` and `velocity` in place, and returns the first. */
export function springVector<V extends Vector>(
  position: V,
  velocity: Vector,
  target: Readonly<Vector>,
  stiffness: number,
  damping: number,
  dt: number,
): V {
  assertNumber("dt", dt);
  const parts = Math.min(partsOf(position, target), partsOf(position, velocity));
  if (dt === 0) return position;
  swingFor(stiffness, damping, dt);
  for (let i = 0; i < parts; i++) {
    const offset = partOf(position, i) - partOf(target, i);
    const speed = partOf(velocity, i);
    setPart(position, i, positionAfter(offset, speed, partOf(target, i)));
    setPart(velocity, i, velocityAfter(offset, speed, stiffness));
  }
  return position;
}
