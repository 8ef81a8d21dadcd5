import { Cross, Pass } from "../../../assembly/slots.ts";
import type { Views } from "../arena.ts";
import { addMul } from "./f32.ts";

export function cross({ floats, ints }: Views, pass: number, from: number, to: number): void {
  const xs = ints[pass + Pass.X];
  const ys = ints[pass + Pass.Y];
  const vxs = ints[pass + Pass.VX];
  const vys = ints[pass + Pass.VY];
  const dt = floats[pass + Cross.Dt];
  const depth = floats[pass + Cross.Depth];
  for (let i = from; i < to; i++) {
    const x = floats[xs + i];
    const next = addMul(x, floats[vxs + i], dt);
    const bounces = next > 0 && next < depth && !(x > 0);
    floats[xs + i] = bounces ? -next : next;
    if (bounces) floats[vxs + i] *= -1;
    floats[ys + i] = addMul(floats[ys + i], floats[vys + i], dt);
  }
}
