import { Motion, Pass } from "../../../assembly/slots.ts";
import type { Views } from "../arena.ts";
import { addMul, f, larger, smaller } from "./f32.ts";

const TINY = f(1e-6);

function stumpff2(z: number): number {
  const tail = addMul(f(1 / 720), z, addMul(f(-1 / 40320), z, f(1 / 3628800)));
  return addMul(0.5, z, addMul(f(-1 / 24), z, tail));
}

function stumpff3(z: number): number {
  return addMul(f(1 / 6), z, addMul(f(-1 / 120), z, addMul(f(1 / 5040), z, f(-1 / 362880))));
}

export function kepler({ floats, ints }: Views, pass: number, from: number, to: number): void {
  const dt = floats[pass + Motion.Dt];
  const mass = floats[pass + Motion.Strength];
  for (let i = from; i < to; i++) {
    const x = floats[ints[pass + Pass.X] + i];
    const y = floats[ints[pass + Pass.Y] + i];
    const vx = floats[ints[pass + Pass.VX] + i];
    const vy = floats[ints[pass + Pass.VY] + i];
    const start = larger(f(Math.sqrt(addMul(f(x * x), y, y))), TINY);
    const outward = addMul(f(x * vx), y, vy);
    const binding = f(f((2 * mass) / start) - addMul(f(vx * vx), vy, vy));
    const excess = f(mass - f(binding * start));
    const furthest = f(1 / f(Math.sqrt(larger(Math.abs(binding), TINY))));

    let s = f(dt / start);
    let g1 = 1;
    let g2 = 1;
    let radius = 1;
    for (let round = 0; round < 4; round++) {
      s = smaller(larger(s, 0), furthest);
      const squared = f(s * s);
      const z = f(binding * squared);
      const g3 = f(f(squared * s) * stumpff3(z));
      g2 = f(squared * stumpff2(z));
      g1 = f(s - f(binding * g3));
      radius = larger(addMul(addMul(start, outward, g1), excess, g2), TINY);
      const taken = addMul(addMul(f(start * s), outward, g2), excess, g3);
      s = f(s + f(f(dt - taken) / radius));
    }

    const fall = f(f(mass * g2) / start);
    const g = addMul(f(start * g1), outward, g2);
    const turn = f(f(mass * g1) / f(radius * start));
    const slow = f(f(mass * g2) / radius);
    floats[ints[pass + Pass.X] + i] = x + f(f(g * vx) - f(fall * x));
    floats[ints[pass + Pass.Y] + i] = y + f(f(g * vy) - f(fall * y));
    floats[ints[pass + Pass.VX] + i] = vx - addMul(f(turn * x), slow, vx);
    floats[ints[pass + Pass.VY] + i] = vy - addMul(f(turn * y), slow, vy);
  }
}
