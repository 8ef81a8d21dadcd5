// The arguments that every force has. A scene makes them once, and refills them for each step.
import {
  Flight,
  type Force,
  type LinearForce,
  Method,
  type Motion,
  type Queue,
} from "../../runtime/index.ts";
import type { Integrator } from "../../world/index.ts";

export const METHODS: Record<Integrator, Method> = {
  euler: Method.Euler,
  "semi-implicit": Method.SemiImplicit,
  verlet: Method.Verlet,
  rk4: Method.RungeKutta,
  exact: Method.Exact,
};

type Moving = Readonly<Omit<Motion, "dt">>;

export function createMotionArgs({ x, y, vx, vy }: Moving): Motion {
  return { x, y, vx, vy, dt: 0 };
}

export function createForceArgs(arrays: Moving): Force {
  return { ...createMotionArgs(arrays), method: Method.SemiImplicit };
}

export function createLinearForceArgs(arrays: Moving): LinearForce {
  return { ...createForceArgs(arrays), stiffness: 0, drag: 0, xFromV: 0, xFromA: 0, vFromV: 0, vFromA: 0 };
}

/**
 * Works out the four factors of the exact step, if that is the method.
 *
 * The velocity obeys v″ = -k·v - c·v′. Let S solve that from S(0) = 0, S′(0) = 1, and Q be its
 * integral. Then v = v₀(1 - kQ) + a₀S and x = x₀ + v₀(S + cQ) + a₀Q. Summing S over a short time
 * and doubling up needs no exp, sin or cos, and no case for critical damping.
 */
export function solveExactly(force: LinearForce): void {
  if (force.method !== Method.Exact) return;
  const { stiffness: k, drag: c } = force;
  let doublings = 0;
  let t = force.dt;
  for (; (Math.sqrt(k) + c) * t > 0.25; doublings++) t /= 2;

  let s = 0;
  let q = 0;
  let before = 0;
  let term = t;
  for (let n = 1; n < 16; n++) {
    s += term;
    q += (term * t) / (n + 1);
    const next = -(c * t * term + (k * t * t * before) / n) / (n + 1);
    before = term;
    term = next;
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

export function createFlightArgs(arrays: Moving): Flight {
  return { ...createLinearForceArgs(arrays), gravity: 0, floor: 0, rebound: -0, lift: 0, keep: 0, fall: 0 };
}

/** Queues a step of flight, with the arguments that follow from the others. */
export function queueFlight(queue: Queue, flight: Flight, from: number, to: number): void {
  flight.lift = flight.floor * (1 - flight.rebound);
  flight.keep = 1 - flight.drag * flight.dt;
  flight.fall = flight.gravity * flight.dt;
  solveExactly(flight);
  queue.add(Flight, flight, from, to);
}
