// What the JavaScript contenders share. Each keeps the bodies in its own way and replaces a
// scene's hot loops; the scene still decides what a step is, so all contenders do the same work.
import { Emit } from "../../../assembly/slots.ts";
import type { Bodies } from "../../sim/bodies.ts";
import type { KernelName } from "../../sim/kernels.ts";
import { noise } from "../../sim/noise.ts";

/** Like a kernel, but given the pass's word index. */
export type Loop = (pass: number, from: number, to: number) => void;

export interface PlainJs {
  readonly loops: Partial<Record<KernelName, Loop>>;
  position(i: number): [x: number, y: number];
}

/** `original` runs one of the bit-identical kernels, for work too rare to be worth a version of its own. */
export type PlainJsMaker = (bodies: Bodies, original: (kernel: KernelName) => Loop) => PlainJs;

function wave(turns: number): number {
  const phase = turns - Math.floor(turns + 0.5);
  const arch = phase * (8 - 16 * Math.abs(phase));
  return arch * (0.775 + 0.225 * Math.abs(arch));
}

/** The fountain's emitter, with no f32 rounding and no previous positions. It leaves body i's state in `born`. */
export function launch(
  floats: Float32Array,
  ints: Int32Array,
  pass: number,
  i: number,
  born: Float64Array,
): void {
  const salt = ints[pass + Emit.Salt];
  const drag = floats[pass + Emit.Drag];
  const spread = floats[pass + Emit.Spread];
  const age = floats[pass + Emit.NewestAge] + (floats[pass + Emit.Newest] - i) * floats[pass + Emit.Spacing];
  const nozzle = Math.floor(noise(i, salt, 0) * 7) - 3;
  const sway = wave(floats[pass + Emit.Sway] - age * floats[pass + Emit.SwayRate]);
  const angle = spread * (nozzle * (0.015 + 0.005 * sway) + 0.004 * (noise(i, salt, 1) - noise(i, salt, 2)));
  const speed =
    floats[pass + Emit.Speed] * (1 - spread * (0.06 * Math.abs(nozzle) + 0.05 * noise(i, salt, 3)));
  const vx = speed * wave(angle);
  const vy = speed * wave(angle + 0.25);
  const bend = 0.5 + (drag * age) / 12;
  const vFromA = age / (1 + drag * age * bend);
  const ay = floats[pass + Emit.Gravity] - drag * vy;
  born[0] = vx * age * (1 - drag * vFromA * bend);
  born[1] = Math.max(age * (vy + ay * vFromA * bend), 0);
  born[2] = vx * (1 - drag * vFromA);
  born[3] = vy + ay * vFromA;
}
