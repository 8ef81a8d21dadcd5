// Builds the arguments of the kernels that move bodies. A scene creates them once, and refills them on each step.
import {
  Flight,
  type Force,
  type LinearForce,
  Method,
  type Motion,
  type Queue,
} from "../../runtime/index.ts";
import type { Integrator } from "../../world/index.ts";

/** The kernels' enum value for each integrator. */
export const METHODS: Record<Integrator, Method> = {
  euler: Method.Euler,
  "semi-implicit": Method.SemiImplicit,
  verlet: Method.Verlet,
  rk4: Method.RungeKutta,
  exact: Method.Exact,
};

type MotionColumns = Readonly<Omit<Motion, "dt">>;

export function createMotionArgs({ x, y, vx, vy }: MotionColumns): Motion {
  return { x, y, vx, vy, dt: 0 };
}

export function createForceArgs(arrays: MotionColumns): Force {
  return { ...createMotionArgs(arrays), method: Method.SemiImplicit };
}

export function createLinearForceArgs(arrays: MotionColumns): LinearForce {
  return { ...createForceArgs(arrays), stiffness: 0, drag: 0, xFromV: 0, xFromA: 0, vFromV: 0, vFromA: 0 };
}

/** The Taylor series below is accurate to f64 with this many terms, as long as (√k + c)·t stays under the limit. */
const SERIES_TERMS = 15;
const MAX_SERIES_ARGUMENT = 0.25;

/**
 * Computes the four coefficients of the `exact` method, and does nothing for any other method.
 *
 * With stiffness k and drag c, the velocity obeys v″ = -k·v - c·v′. Let S be the solution with S(0) = 0 and
 * S′(0) = 1, and let Q be its integral. Then v = v₀(1 - kQ) + a₀S and x = x₀ + v₀(S + cQ) + a₀Q. S and Q are found
 * by scaling and squaring: a Taylor series covers a short time t, which is then doubled until it reaches dt.
 * That needs no exp, sin or cos, and no special case for critical damping.
 */
export function updateExactCoefficients(force: LinearForce): void {
  if (force.method !== Method.Exact) return;
  const { stiffness: k, drag: c } = force;
  let doublings = 0;
  let t = force.dt;
  for (; (Math.sqrt(k) + c) * t > MAX_SERIES_ARGUMENT; doublings++) t /= 2;

  let s = 0;
  let q = 0;
  let previousTerm = 0;
  let term = t;
  for (let n = 1; n <= SERIES_TERMS; n++) {
    s += term;
    q += (term * t) / (n + 1);
    const nextTerm = -(c * t * term + (k * t * t * previousTerm) / n) / (n + 1);
    previousTerm = term;
    term = nextTerm;
  }
  for (; doublings > 0; doublings--) {
    const doubledS = s * (2 - 2 * k * q - c * s);
    q = q * (2 - k * q) + s * s;
    s = doubledS;
  }
  force.xFromV = s + c * q;
  force.xFromA = q;
  force.vFromV = 1 - k * q;
  force.vFromA = s;
}

/** Every field is spelled out. V8 may box the numbers of an object that was spread from another, which makes garbage in each step. */
export function createFlightArgs({ x, y, vx, vy }: MotionColumns): Flight {
  // biome-ignore format: these are the fields of `LinearForce`
  return {
    x, y, vx, vy, dt: 0, method: Method.SemiImplicit, stiffness: 0, drag: 0, xFromV: 0, xFromA: 0, vFromV: 0, vFromA: 0,
    gravity: 0,
    floor: 0,
    rebound: -0,
    bounceOffset: 0,
    keep: 0,
    fall: 0,
    one: 1,
  };
}

/** Fills in the arguments that are derived from the others, and queues a step for the bodies in [from, to). */
export function queueFlight(queue: Queue, flight: Flight, from: number, to: number): void {
  flight.bounceOffset = flight.floor * (1 - flight.rebound);
  flight.keep = 1 - flight.drag * flight.dt;
  flight.fall = flight.gravity * flight.dt;
  updateExactCoefficients(flight);
  queue.add(Flight, flight, from, to);
}
