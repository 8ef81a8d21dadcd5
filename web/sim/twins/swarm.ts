import { Ease, Pass, Shape } from "../../../assembly/slots.ts";
import type { Views } from "../arena.ts";
import { evenly, noise } from "../noise.ts";
import { addMul, f, quarterAhead, wave } from "./f32.ts";

export function ease({ floats, ints }: Views, pass: number, from: number, to: number): void {
  const shapeX = ints[pass + Ease.ShapeX];
  const shapeY = ints[pass + Ease.ShapeY];
  const shapeZ = ints[pass + Ease.ShapeZ];
  const keep = floats[pass + Ease.Keep];
  for (let axis = 0; axis < 2; axis++) {
    const values = ints[pass + Pass.X + axis];
    const row = pass + Ease.Matrix + 4 * axis;
    const fromX = floats[row];
    const fromY = floats[row + 1];
    const fromZ = floats[row + 2];
    const centre = floats[row + 3];
    for (let i = from; i < to; i++) {
      const flat = addMul(addMul(centre, fromX, floats[shapeX + i]), fromY, floats[shapeY + i]);
      const pull = axis === 0 ? flat : addMul(flat, fromZ, floats[shapeZ + i]);
      floats[values + i] = addMul(pull, keep, floats[values + i]);
    }
  }
}

export function shape({ floats, ints }: Views, pass: number, from: number, to: number): void {
  const salt = ints[pass + Shape.Salt];
  const strands = floats[pass + Shape.Strands];
  for (let i = from; i < to; i++) {
    const along = evenly(i);
    const across = f(Math.floor(f(noise(i, salt, 0) * strands)) / strands);
    const around = addMul(
      f(along * floats[pass + Shape.AroundAlong]),
      across,
      floats[pass + Shape.AroundAcross],
    );
    const wound = addMul(floats[pass + Shape.CoilStart], along, floats[pass + Shape.CoilAlong]);
    const coil = addMul(wound, across, floats[pass + Shape.CoilAcross]);
    const radius = addMul(floats[pass + Shape.Ring], floats[pass + Shape.Tube], wave(quarterAhead(coil)));

    const stray = noise(i, salt, 1);
    const squared = f(stray * stray);
    const fuzz = f(floats[pass + Shape.Fuzz] * addMul(f(0.04), f(squared * squared), squared));
    const x = f(radius * wave(quarterAhead(around)));
    const y = f(radius * wave(around));
    const z = f(floats[pass + Shape.Depth] * wave(coil));
    floats[ints[pass + Shape.X] + i] = addMul(x, fuzz, f(noise(i, salt, 2) - 0.5));
    floats[ints[pass + Shape.Y] + i] = addMul(y, fuzz, f(noise(i, salt, 3) - 0.5));
    floats[ints[pass + Shape.Z] + i] = addMul(z, fuzz, f(noise(i, salt, 4) - 0.5));
  }
}
