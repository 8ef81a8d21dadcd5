import { Emit, Pass } from "../../../assembly/slots.ts";
import type { Views } from "../arena.ts";
import { noise } from "../noise.ts";
import { addMul, f, larger, quarterAhead, wave } from "./f32.ts";

export function emit({ floats, ints }: Views, pass: number, from: number, to: number): void {
  const salt = ints[pass + Emit.Salt];
  const drag = floats[pass + Emit.Drag];
  const spread = floats[pass + Emit.Spread];
  const dt = floats[pass + Emit.Dt];
  for (let i = from; i < to; i++) {
    const age = addMul(
      floats[pass + Emit.NewestAge],
      floats[pass + Emit.Newest] - i,
      floats[pass + Emit.Spacing],
    );

    const nozzle = Math.floor(f(noise(i, salt, 0) * 7)) - 3;
    const phase = f(floats[pass + Emit.Sway] - f(age * floats[pass + Emit.SwayRate]));
    const fan = f(nozzle * addMul(f(0.015), f(0.005), wave(phase)));
    const scatter = f(noise(i, salt, 1) - noise(i, salt, 2));
    const angle = f(spread * addMul(fan, scatter, f(0.004)));
    const weakening = addMul(f(Math.abs(nozzle) * f(0.06)), noise(i, salt, 3), f(0.05));
    const speed = f(floats[pass + Emit.Speed] * f(1 - f(spread * weakening)));
    const launchX = f(speed * wave(angle));
    const launchY = f(speed * wave(quarterAhead(angle)));

    const z = f(drag * age);
    const bend = addMul(0.5, z, f(1 / 12));
    const vFromA = f(age / addMul(1, z, bend));
    const xFromA = f(f(vFromA * age) * bend);
    const ax = f(0 - f(drag * launchX));
    const ay = f(floats[pass + Emit.Gravity] - f(drag * launchY));
    const x = addMul(f(launchX * age), ax, xFromA);
    const y = larger(addMul(f(launchY * age), ay, xFromA), 0);
    const vx = addMul(launchX, ax, vFromA);
    const vy = addMul(launchY, ay, vFromA);
    floats[ints[pass + Pass.X] + i] = x;
    floats[ints[pass + Pass.Y] + i] = y;
    floats[ints[pass + Pass.VX] + i] = vx;
    floats[ints[pass + Pass.VY] + i] = vy;
    floats[ints[pass + Emit.PreviousX] + i] = x - f(vx * dt);
    floats[ints[pass + Emit.PreviousY] + i] = larger(f(y - f(vy * dt)), 0);
  }
}
