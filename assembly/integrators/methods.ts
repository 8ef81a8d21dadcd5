// One step of each integrator, for any force. The lessons quote the code between the region markers.
import { Real, splat } from "../runtime";
import { endStep } from "./force";

export function euler<F>(force: F, x: Real, y: Real, vx: Real, vy: Real, dt: Real): void {
  const ax = force.ax(x, y, vx, vy);
  const ay = force.ay(x, y, vx, vy);
  // #region euler
  // Move with the old velocity, then update it.
  x += vx * dt;
  y += vy * dt;
  vx += ax * dt;
  vy += ay * dt;
  // #endregion
  endStep(force, x, y, vx, vy);
}

export function semiImplicit<F>(force: F, x: Real, y: Real, vx: Real, vy: Real, dt: Real): void {
  const ax = force.ax(x, y, vx, vy);
  const ay = force.ay(x, y, vx, vy);
  // #region semi-implicit
  // Update the velocity, then move with the new one.
  vx += ax * dt;
  vy += ay * dt;
  x += vx * dt;
  y += vy * dt;
  // #endregion
  endStep(force, x, y, vx, vy);
}

export function verlet<F>(force: F, x: Real, y: Real, vx: Real, vy: Real, dt: Real): void {
  const halfDt = dt * splat(0.5);
  const ax = force.ax(x, y, vx, vy);
  const ay = force.ay(x, y, vx, vy);
  // Drag depends on the velocity at the end of the step. An Euler estimate of it keeps the method second order.
  const endVx = vx + ax * dt;
  const endVy = vy + ay * dt;
  // #region verlet
  // Half a kick, a whole move, half a kick.
  vx += ax * halfDt;
  vy += ay * halfDt;
  x += vx * dt;
  y += vy * dt;
  vx += force.ax(x, y, endVx, endVy) * halfDt;
  vy += force.ay(x, y, endVx, endVy) * halfDt;
  // #endregion
  endStep(force, x, y, vx, vy);
}

/** k1 + 2·k2 + 2·k3 + k4 */
function weightedSum(k1: Real, k2: Real, k3: Real, k4: Real): Real {
  const middle = k2 + k3;
  return k1 + k4 + (middle + middle);
}

export function rungeKutta<F>(force: F, x: Real, y: Real, vx: Real, vy: Real, dt: Real): void {
  const halfDt = dt * splat(0.5);
  const sixthDt = dt * splat(1.0 / 6);
  const ax = force.ax(x, y, vx, vy);
  const ay = force.ay(x, y, vx, vy);

  const vx2 = vx + ax * halfDt;
  const vy2 = vy + ay * halfDt;
  const ax2 = force.ax(x + vx * halfDt, y + vy * halfDt, vx2, vy2);
  const ay2 = force.ay(x + vx * halfDt, y + vy * halfDt, vx2, vy2);

  const vx3 = vx + ax2 * halfDt;
  const vy3 = vy + ay2 * halfDt;
  const ax3 = force.ax(x + vx2 * halfDt, y + vy2 * halfDt, vx3, vy3);
  const ay3 = force.ay(x + vx2 * halfDt, y + vy2 * halfDt, vx3, vy3);

  const vx4 = vx + ax3 * dt;
  const vy4 = vy + ay3 * dt;
  const ax4 = force.ax(x + vx3 * dt, y + vy3 * dt, vx4, vy4);
  const ay4 = force.ay(x + vx3 * dt, y + vy3 * dt, vx4, vy4);

  x += weightedSum(vx, vx2, vx3, vx4) * sixthDt;
  y += weightedSum(vy, vy2, vy3, vy4) * sixthDt;
  vx += weightedSum(ax, ax2, ax3, ax4) * sixthDt;
  vy += weightedSum(ay, ay2, ay3, ay4) * sixthDt;
  endStep(force, x, y, vx, vy);
}

export function exact<F>(force: F, x: Real, y: Real, vx: Real, vy: Real): void {
  const ax = force.ax(x, y, vx, vy);
  const ay = force.ay(x, y, vx, vy);
  // #region exact
  // A linear force has a closed form.
  // Its four factors depend only on dt.
  x += vx * force.xFromV + ax * force.xFromA;
  y += vy * force.xFromV + ay * force.xFromA;
  vx = vx * force.vFromV + ax * force.vFromA;
  vy = vy * force.vFromV + ay * force.vFromA;
  // #endregion
  endStep(force, x, y, vx, vy);
}
