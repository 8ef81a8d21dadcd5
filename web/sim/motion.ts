import { Method, Motion } from "../../assembly/slots.ts";
import type { Integrator } from "./scene.ts";

const METHODS: Record<Integrator, Method> = {
  euler: Method.Euler,
  "semi-implicit": Method.SemiImplicit,
  verlet: Method.Verlet,
  rk4: Method.RungeKutta,
  exact: Method.Exact,
};

/**
 * The arguments of an integrator pass. A scene keeps one and refills it each step.
 * `stiffness` matters only to `exact`, which solves x″ = constant - stiffness·x - drag·x′.
 */
export class MotionArguments {
  integrator: Integrator = "semi-implicit";
  dt = 0;
  drag = 0;
  strength = 0;
  stiffness = 0;
  floor = 0;
  bounce = 0;

  writeTo(floats: Float32Array, ints: Int32Array, pass: number): void {
    ints[pass + Motion.Method] = METHODS[this.integrator];
    floats[pass + Motion.Dt] = this.dt;
    floats[pass + Motion.Slowing] = -this.drag;
    floats[pass + Motion.Strength] = this.strength;
    floats[pass + Motion.Floor] = this.floor;
    floats[pass + Motion.Rebound] = -this.bounce;
    floats[pass + Motion.Lift] = this.floor * (1 + this.bounce);
    floats[pass + Motion.Keep] = 1 - this.drag * this.dt;
    floats[pass + Motion.Fall] = this.strength * this.dt;
    if (this.integrator === "exact") this.#writeExact(floats, pass);
  }

  /**
   * The velocity obeys v″ = -k·v - c·v′. Let S solve that from S(0) = 0, S′(0) = 1, and Q be its
   * integral. Then v = v₀(1 - kQ) + a₀S and x = x₀ + v₀(S + cQ) + a₀Q. Summing S over a short time
   * and doubling up needs no exp, sin or cos, and no case for critical damping.
   */
  #writeExact(floats: Float32Array, pass: number): void {
    const { stiffness: k, drag: c } = this;
    let doublings = 0;
    let t = this.dt;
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
    floats[pass + Motion.XFromV] = s + c * q;
    floats[pass + Motion.XFromA] = q;
    floats[pass + Motion.VFromV] = 1 - k * q;
    floats[pass + Motion.VFromA] = s;
  }
}
