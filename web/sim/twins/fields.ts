import { Anchor, Staged } from "../../../assembly/slots.ts";
import type { Views } from "../arena.ts";
import { addMul, f, larger } from "./f32.ts";
import { type Field, integrate } from "./integrators.ts";

type Twin = (views: Views, pass: number, from: number, to: number) => void;

function integrating(field: Field): Twin {
  return (views, pass, from, to) => integrate(field, views, pass, from, to);
}

export const fly: Twin = integrating({
  isUniform: true,
  hasFloor: true,
  accelerate(p) {
    p.ax = f(p.slowing * p.vx);
    p.ay = f(p.strength + f(p.slowing * p.vy));
  },
});

export const oscillate: Twin = integrating({
  isUniform: false,
  hasFloor: false,
  accelerate(p, _stage, i, { floats, ints }, pass) {
    p.ax = f(f(p.strength * f(floats[ints[pass + Anchor.X] + i] - p.x)) + f(p.slowing * p.vx));
    p.ay = f(f(p.strength * f(floats[ints[pass + Anchor.Y] + i] - p.y)) + f(p.slowing * p.vy));
  },
});

export const orbit: Twin = integrating({
  isUniform: false,
  hasFloor: false,
  accelerate(p) {
    const squared = larger(addMul(f(p.x * p.x), p.y, p.y), 0.0625);
    const pull = f(p.strength / f(squared * f(Math.sqrt(squared))));
    p.ax = f(0 - f(pull * p.x));
    p.ay = f(0 - f(pull * p.y));
  },
});

export const interact: Twin = integrating({
  isUniform: false,
  hasFloor: false,
  keepsResult: ({ ints }, pass) => ints[pass + Staged.Wanted] < 0,
  accelerate(p, stage, i, { floats, ints }, pass) {
    const stride = ints[pass + Staged.Stride];
    if (stage === ints[pass + Staged.Wanted]) {
      floats[ints[pass + Staged.Query] + i] = p.x;
      floats[ints[pass + Staged.Query] + stride + i] = p.y;
    }
    const known = ints[pass + Staged.Accelerations] + 2 * stage * stride + i;
    p.ax = floats[known];
    p.ay = floats[known + stride];
  },
});
