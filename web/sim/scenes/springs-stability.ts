// Finds the longest step at which an integrator keeps a damped spring, a = -stiffness·x - damping·v, stable.
import type { Integrator } from "../world/index.ts";

/** Rounding error must not make a spring that neither grows nor decays count as unstable. */
const GROWTH_TOLERANCE = 1e-9;
/** The search lengthens the step by 0.1% at a time, which is enough for the three digits that are shown. */
const SEARCH_FACTOR = 1.001;

interface SpringState {
  x: number;
  v: number;
}

function stepSpring(
  integrator: "verlet" | "rk4",
  k: number,
  c: number,
  dt: number,
  { x, v }: SpringState,
): SpringState {
  const getAcceleration = (position: number, velocity: number): number => -k * position - c * velocity;
  if (integrator === "verlet") {
    const a = getAcceleration(x, v);
    const newX = x + (v + (a * dt) / 2) * dt;
    return { x: newX, v: v + ((a + getAcceleration(newX, v + a * dt)) * dt) / 2 };
  }
  // For a linear force, RK4 equals the matrix exponential's series up to the fourth power. This is its Horner form.
  let sum = { x, v };
  for (let n = 4; n > 0; n--)
    sum = { x: x + (sum.v * dt) / n, v: v + (getAcceleration(sum.x, sum.v) * dt) / n };
  return sum;
}

/** A step multiplies (x, v) by a 2×2 matrix. It is unstable if that has an eigenvalue outside the unit circle. */
function isUnstable(integrator: "verlet" | "rk4", k: number, c: number, dt: number): boolean {
  const fromX = stepSpring(integrator, k, c, dt, { x: 1, v: 0 });
  const fromV = stepSpring(integrator, k, c, dt, { x: 0, v: 1 });
  const determinant = fromX.x * fromV.v - fromV.x * fromX.v;
  const trace = fromX.x + fromV.v;
  return determinant > 1 + GROWTH_TOLERANCE || Math.abs(trace) > 1 + determinant + GROWTH_TOLERANCE;
}

/** Returns seconds, or Infinity if every step is stable. Stiffness is in 1/s², and damping in 1/s. */
export function findLongestStableStep(integrator: Integrator, stiffness: number, damping: number): number {
  if (integrator === "exact") return Infinity;
  if (integrator === "euler") {
    // An overdamped spring has two decay rates, and Euler overshoots the faster one first.
    const discriminant = damping ** 2 - 4 * stiffness;
    return discriminant > 0 ? 4 / (damping + Math.sqrt(discriminant)) : damping / stiffness;
  }
  const semiImplicitLimit = (Math.sqrt(damping ** 2 + 4 * stiffness) - damping) / stiffness;
  if (integrator === "semi-implicit") return semiImplicitLimit;
  // The other two have no simple formula, so search upward from a step that is sure to be stable.
  let step = semiImplicitLimit / 4;
  while (!isUnstable(integrator, stiffness, damping, SEARCH_FACTOR * step)) step *= SEARCH_FACTOR;
  return step;
}
