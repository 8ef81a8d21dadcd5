import { Kick, Pass } from "../../../assembly/slots.ts";
import type { Views } from "../arena.ts";
import { addMul, f, larger } from "./f32.ts";

export function kick({ floats, ints }: Views, pass: number, from: number, to: number): void {
  const vxs = ints[pass + Pass.VX];
  const vys = ints[pass + Pass.VY];
  const pull = floats[pass + Kick.Pull];
  const swirl = floats[pass + Kick.Swirl];
  const grip = floats[pass + Kick.Grip];
  for (let i = from; i < to; i++) {
    const dx = f(floats[pass + Kick.X] - floats[ints[pass + Pass.X] + i]);
    const dy = f(floats[pass + Kick.Y] - floats[ints[pass + Pass.Y] + i]);
    const weight = larger(0, f(1 - f(addMul(f(dx * dx), dy, dy) * floats[pass + Kick.InverseReachSquared])));
    const vx = floats[vxs + i];
    const vy = floats[vys + i];
    const pushX = addMul(f(f(pull * dx) + f(swirl * dy)), grip, f(floats[pass + Kick.VX] - vx));
    const pushY = addMul(f(f(pull * dy) - f(swirl * dx)), grip, f(floats[pass + Kick.VY] - vy));
    floats[vxs + i] = addMul(vx, weight, pushX);
    floats[vys + i] = addMul(vy, weight, pushY);
  }
}
