import { Method, Motion, Pass } from "../../../assembly/slots.ts";
import type { Views } from "../arena.ts";
import { addMul, f, larger } from "./f32.ts";

/** A field's question and its answer. Numbers in a lasting object pass without being boxed. */
export class Probe {
  strength = 0;
  slowing = 0;
  x = 0;
  y = 0;
  vx = 0;
  vy = 0;
  ax = 0;
  ay = 0;
}

export interface Field {
  readonly isUniform: boolean;
  readonly hasFloor: boolean;
  keepsResult?(views: Views, pass: number): boolean;
  /** Sets the probe's acceleration. `stage` counts an integrator's evaluations within one step. */
  accelerate(probe: Probe, stage: number, i: number, views: Views, pass: number): void;
}

const p = new Probe();

export function integrate(field: Field, views: Views, pass: number, from: number, to: number): void {
  const { floats, ints } = views;
  const method = ints[pass + Motion.Method];
  const xs = ints[pass + Pass.X];
  const ys = ints[pass + Pass.Y];
  const vxs = ints[pass + Pass.VX];
  const vys = ints[pass + Pass.VY];
  const dt = floats[pass + Motion.Dt];
  const half = f(dt * 0.5);
  const sixth = f(dt * f(1 / 6));
  const keep = floats[pass + Motion.Keep];
  const fall = floats[pass + Motion.Fall];
  const floor = floats[pass + Motion.Floor];
  const rebound = floats[pass + Motion.Rebound];
  const lift = floats[pass + Motion.Lift];
  const keepsResult = field.keepsResult?.(views, pass) ?? true;
  p.strength = floats[pass + Motion.Strength];
  p.slowing = floats[pass + Motion.Slowing];

  for (let i = from; i < to; i++) {
    let x = floats[xs + i];
    let y = floats[ys + i];
    let vx = floats[vxs + i];
    let vy = floats[vys + i];
    p.x = x;
    p.y = y;
    p.vx = vx;
    p.vy = vy;
    field.accelerate(p, 0, i, views, pass);
    const { ax, ay } = p;
    const newVx = field.isUniform ? f(keep * vx) : f(vx + f(ax * dt));
    const newVy = field.isUniform ? f(fall + f(keep * vy)) : f(vy + f(ay * dt));

    if (method === Method.SemiImplicit) {
      vx = newVx;
      vy = newVy;
      x = f(x + f(vx * dt));
      y = f(y + f(vy * dt));
    } else if (method === Method.Euler) {
      x = f(x + f(vx * dt));
      y = f(y + f(vy * dt));
      vx = newVx;
      vy = newVy;
    } else if (method === Method.Verlet) {
      p.vx = addMul(vx, ax, dt);
      p.vy = addMul(vy, ay, dt);
      vx = addMul(vx, ax, half);
      vy = addMul(vy, ay, half);
      p.x = x = addMul(x, vx, dt);
      p.y = y = addMul(y, vy, dt);
      field.accelerate(p, 1, i, views, pass);
      vx = addMul(vx, p.ax, half);
      vy = addMul(vy, p.ay, half);
    } else if (method === Method.RungeKutta) {
      // The sums of the second and third slopes. Each slope is taken where the one before leads.
      let middleVx = -0;
      let middleVy = -0;
      let middleAx = -0;
      let middleAy = -0;
      for (let stage = 1; stage < 4; stage++) {
        const reach = stage < 3 ? half : dt;
        p.x = addMul(x, p.vx, reach);
        p.y = addMul(y, p.vy, reach);
        p.vx = addMul(vx, p.ax, reach);
        p.vy = addMul(vy, p.ay, reach);
        field.accelerate(p, stage, i, views, pass);
        if (stage === 3) break;
        middleVx = f(middleVx + p.vx);
        middleVy = f(middleVy + p.vy);
        middleAx = f(middleAx + p.ax);
        middleAy = f(middleAy + p.ay);
      }
      x = addMul(x, addMul(f(vx + p.vx), 2, middleVx), sixth);
      y = addMul(y, addMul(f(vy + p.vy), 2, middleVy), sixth);
      vx = addMul(vx, addMul(f(ax + p.ax), 2, middleAx), sixth);
      vy = addMul(vy, addMul(f(ay + p.ay), 2, middleAy), sixth);
    } else {
      x = f(x + addMul(f(vx * floats[pass + Motion.XFromV]), ax, floats[pass + Motion.XFromA]));
      y = f(y + addMul(f(vy * floats[pass + Motion.XFromV]), ay, floats[pass + Motion.XFromA]));
      vx = addMul(f(vx * floats[pass + Motion.VFromV]), ax, floats[pass + Motion.VFromA]);
      vy = addMul(f(vy * floats[pass + Motion.VFromV]), ay, floats[pass + Motion.VFromA]);
    }

    if (field.hasFloor && y < floor) {
      vy = f(vy * rebound);
      y = larger(y, f(lift + f(y * rebound)));
    }
    if (keepsResult) {
      floats[xs + i] = x;
      floats[ys + i] = y;
      floats[vxs + i] = vx;
      floats[vys + i] = vy;
    }
  }
}
