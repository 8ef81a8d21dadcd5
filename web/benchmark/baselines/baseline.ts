// A baseline keeps the bodies in its own way and replaces a scene's hot kernels. The scene still decides
// what a step is, so all contenders do the same work.
//
// `objects` is how most people write it: an array of objects, and the formula as it reads.
// `tuned` is the fastest JavaScript that we could write. Its columns are constants of a closure that
// exists once per thread, so the engine compiles their addresses and lengths in, and whatever is the
// same for every body is folded beforehand. `Math.fround` on an argument tells the engine, outside the loop,
// that it is a double.
import type { Kernel, Positions } from "../../sim/index.ts";

export type Loop<Arguments> = (given: Arguments, from: number, to: number) => void;

export interface Host {
  readonly count: number;
  readonly arrays: Required<Positions>;
  replace<Arguments>(kernel: Kernel<Arguments>, loop: Loop<Arguments>): void;
  /** Runs the real kernel, for work too rare to be worth a version of its own. */
  original<Arguments>(kernel: Kernel<Arguments>, given: Arguments, from: number, to: number): void;
}

/** A point's place is its position × `scale` + `offset`. */
export interface Grid {
  readonly scale: number;
  readonly offset: number;
  readonly places: Int32Array;
}

/** Two places as one word, each kept from 0 to 65,535. They have a half added, so that truncation rounds. */
export function packed(across: number, up: number): number {
  return (
    (across > 0 ? (across < 65_535 ? across | 0 : 65_535) : 0) |
    ((up > 0 ? (up < 65_535 ? up | 0 : 65_535) : 0) << 16)
  );
}

export type Position = (i: number) => [x: number, y: number];

/** f64 spares a conversion at every load and store, and f32 halves the memory. The harness times both. */
export type Precision = Float64ArrayConstructor | Float32ArrayConstructor;

/** For the scene's default integrator. */
export interface Baseline {
  objects(host: Host): Position;
  tuned(host: Host, Column: Precision): Position;
  /** `tuned` for a whole frame: one loop keeps the previous positions, steps, and packs the points half way between. */
  frame?(host: Host, Column: Precision, grid: Grid): Position;
}

/** A class, since a literal of the same shape as any that holds arrays would have its numbers boxed. */
class Particle {
  x = 0.5;
  y = 0.5;
  vx = 0.5;
  vy = 0.5;
}

export function particlesOf({ count, arrays: { x, y, vx, vy } }: Host): Particle[] {
  return Array.from({ length: count }, (_, i) =>
    Object.assign(new Particle(), { x: x[i], y: y[i], vx: vx[i], vy: vy[i] }),
  );
}

export function columnsOf({ arrays: { x, y, vx, vy } }: Host, Column: Precision) {
  return { xs: new Column(x), ys: new Column(y), vxs: new Column(vx), vys: new Column(vy) };
}
