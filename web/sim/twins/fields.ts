import type { Views } from "../arena.ts";
import { f } from "./f32.ts";
import { type Field, integrate } from "./integrators.ts";

const flight: Field = {
  hasFloor: true,
  accelerate(p) {
    p.ax = f(0 - f(p.drag * p.vx));
    p.ay = f(p.strength - f(p.drag * p.vy));
  },
};

export function fly(views: Views, pass: number, from: number, to: number): void {
  integrate(flight, views, pass, from, to);
}
