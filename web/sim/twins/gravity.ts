import { GRAVITY_SHARES, Gravity, Pass } from "../../../assembly/slots.ts";
import type { Views } from "../arena.ts";
import { addMul, f } from "./f32.ts";

export function attract({ floats, ints }: Views, pass: number, from: number, to: number): void {
  const count = ints[pass + Gravity.Count];
  const padded = (count + 3) & ~3;
  const stride = ints[pass + Gravity.Stride];
  const xs = ints[pass + Gravity.Query];
  const ys = xs + stride;
  const softening = floats[pass + Gravity.SofteningSquared];
  for (let share = from; share < to; share++) {
    const pullsX = ints[pass + Gravity.Partials] + 2 * share * stride;
    const pullsY = pullsX + stride;
    floats.fill(0, pullsX, pullsY + stride);
    for (let i = share; i < count; i += GRAVITY_SHARES) {
      const x = floats[xs + i];
      const y = floats[ys + i];
      for (let own = i & ~3; own <= (i | 3); own++) {
        let sumX = -0;
        let sumY = -0;
        for (let j = own; j < padded; j += 4) {
          const dx = f(floats[xs + j] - x);
          const dy = f(floats[ys + j] - y);
          const squared = addMul(addMul(softening, dx, dx), dy, dy);
          const pull = f(1 / f(squared * f(Math.sqrt(squared))));
          const pullX = f(dx * pull);
          const pullY = f(dy * pull);
          sumX = f(sumX + pullX);
          sumY = f(sumY + pullY);
          if (j === own) continue;
          floats[pullsX + j] -= pullX;
          floats[pullsY + j] -= pullY;
        }
        floats[pullsX + i] += sumX;
        floats[pullsY + i] += sumY;
      }
    }
  }
}

export function total({ floats, ints }: Views, pass: number, from: number, to: number): void {
  const stride = ints[pass + Gravity.Stride];
  const partials = ints[pass + Gravity.Partials];
  for (let axis = 0; axis < 2; axis++) {
    for (let i = from; i < to; i++) {
      let sum = 0;
      for (let share = 0; share < GRAVITY_SHARES; share++)
        sum = f(sum + floats[partials + (2 * share + axis) * stride + i]);
      floats[ints[pass + Gravity.Result] + axis * stride + i] = sum * floats[pass + Gravity.Mass];
    }
  }
}

export function nearness({ floats, ints }: Views, pass: number, from: number, to: number): void {
  const count = ints[pass + Gravity.Count];
  const xs = ints[pass + Pass.X];
  const ys = ints[pass + Pass.Y];
  const softening = floats[pass + Gravity.SofteningSquared];
  for (let i = from; i < to; i++) {
    let sum = 0;
    for (let j = 0; j < count; j++) {
      const dx = f(floats[xs + j] - floats[xs + i]);
      const dy = f(floats[ys + j] - floats[ys + i]);
      sum = f(sum + f(1 / f(Math.sqrt(addMul(addMul(softening, dx, dx), dy, dy)))));
    }
    floats[ints[pass + Gravity.Result] + i] = sum;
  }
}
