import { abs, eachBody, pmax, pmin, Real, splat, sqrt } from "../runtime";
import { Motion } from "./force";

/** Stumpff's c₂ and c₃ by their series, which these terms hold to f32 for |z| ≤ 1. */
function stumpff2(z: Real): Real {
  const tail = splat(1.0 / 720) + z * (splat(-1.0 / 40320) + z * splat(1.0 / 3628800));
  return splat(0.5) + z * (splat(-1.0 / 24) + z * tail);
}

function stumpff3(z: Real): Real {
  const tail = splat(1.0 / 5040) + z * splat(-1.0 / 362880);
  return splat(1.0 / 6) + z * (splat(-1.0 / 120) + z * tail);
}

/**
 * The exact step round a point mass, in universal variables. Newton's method finds the anomaly s
 * that takes dt. Every s lies on the true orbit, so even a body that grazes the centre keeps its energy.
 */
@kernel(eachBody)
export class Kepler extends Motion {
  mass: Real;

  each(): void {
    const x = this.x;
    const y = this.y;
    const vx = this.vx;
    const vy = this.vy;
    const mass = this.mass;
    const tiny = splat(1e-6);
    const start = pmax(sqrt(x * x + y * y), tiny);
    const outward = x * vx + y * vy;
    const binding = (mass + mass) / start - (vx * vx + vy * vy);
    const excess = mass - binding * start;
    const furthest = splat(1) / sqrt(pmax(abs(binding), tiny));

    let s = this.dt / start;
    let g1 = splat(1);
    let g2 = splat(1);
    let radius = splat(1);
    for (let round = 0; round < 4; round++) {
      s = pmin(pmax(s, splat(0)), furthest);
      const z = binding * (s * s);
      const g3 = s * s * s * stumpff3(z);
      g2 = s * s * stumpff2(z);
      g1 = s - binding * g3;
      radius = pmax(start + outward * g1 + excess * g2, tiny);
      s += (this.dt - (start * s + outward * g2 + excess * g3)) / radius;
    }

    // Lagrange's f, g and their rates, written as changes so that small steps lose no precision.
    const fall = (mass * g2) / start;
    const g = start * g1 + outward * g2;
    const turn = (mass * g1) / (radius * start);
    const slow = (mass * g2) / radius;
    this.x = x + (g * vx - fall * x);
    this.y = y + (g * vy - fall * y);
    this.vx = vx - (turn * x + slow * vx);
    this.vy = vy - (turn * y + slow * vy);
  }
}
