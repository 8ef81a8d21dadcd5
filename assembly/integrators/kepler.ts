// The closed-form solution of the two-body problem, which is the `exact` method for orbits.
import { abs, eachBody, pmax, pmin, Real, splat, sqrt } from "../runtime";
import { Motion } from "./force";

/** A fixed count keeps the SIMD lanes in step. The host keeps steps short, so the first guess is already close. */
const NEWTON_ITERATIONS = 4;
/** The lower bound on divisors, for a body at the centre or on a parabolic orbit. */
const MIN_DIVISOR: f32 = 1e-6;

/** The Stumpff function c₂, by a Taylor series that is accurate to f32 for |z| ≤ 1. */
function stumpff2(z: Real): Real {
  const tail = splat(1.0 / 720) + z * (splat(-1.0 / 40320) + z * splat(1.0 / 3628800));
  return splat(0.5) + z * (splat(-1.0 / 24) + z * tail);
}

/** The Stumpff function c₃, likewise. */
function stumpff3(z: Real): Real {
  const tail = splat(1.0 / 5040) + z * splat(-1.0 / 362880);
  return splat(1.0 / 6) + z * (splat(-1.0 / 120) + z * tail);
}

/**
 * Advances each body along its orbit around a point mass at the origin, using the universal variable formulation.
 * Newton's method solves Kepler's equation, dt = r₀·s + η·G₂ + ζ·G₃, for the universal anomaly s. Every s lies
 * on the true orbit, so even a body that grazes the centre, where the solve is poor, keeps its energy.
 */
@kernel(eachBody)
export class Kepler extends Motion {
  /** The gravitational parameter GM, in m³/s². */
  mass: Real;

  each(): void {
    const x = this.x;
    const y = this.y;
    const vx = this.vx;
    const vy = this.vy;
    const mu = this.mass;
    const minDivisor = splat(MIN_DIVISOR);
    const startRadius = pmax(sqrt(x * x + y * y), minDivisor);
    const eta = x * vx + y * vy;
    // β is -2 × the orbital energy per unit mass, so it is positive for a bound orbit.
    const beta = (mu + mu) / startRadius - (vx * vx + vy * vy);
    const zeta = mu - beta * startRadius;
    // This bound keeps |z| ≤ 1, where the series are accurate.
    const maxAnomaly = splat(1) / sqrt(pmax(abs(beta), minDivisor));

    let s = this.dt / startRadius;
    let g1 = splat(1);
    let g2 = splat(1);
    let radius = splat(1);
    for (let iteration = 0; iteration < NEWTON_ITERATIONS; iteration++) {
      s = pmin(pmax(s, splat(0)), maxAnomaly);
      const z = beta * (s * s);
      const g3 = s * s * s * stumpff3(z);
      g2 = s * s * stumpff2(z);
      g1 = s - beta * g3;
      radius = pmax(startRadius + eta * g1 + zeta * g2, minDivisor);
      s += (this.dt - (startRadius * s + eta * g2 + zeta * g3)) / radius;
    }

    // These are the Lagrange coefficients f and g and their derivatives. Both f and ġ are close to 1 on a short
    // step, so they are kept as differences from 1 to avoid losing precision.
    const oneMinusF = (mu * g2) / startRadius;
    const g = startRadius * g1 + eta * g2;
    const minusFDot = (mu * g1) / (radius * startRadius);
    const oneMinusGDot = (mu * g2) / radius;
    this.x = x + (g * vx - oneMinusF * x);
    this.y = y + (g * vy - oneMinusF * y);
    this.vx = vx - (minusFDot * x + oneMinusGDot * vx);
    this.vy = vy - (minusFDot * y + oneMinusGDot * vy);
  }
}
