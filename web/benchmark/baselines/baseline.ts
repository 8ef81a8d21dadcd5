// A baseline is a plain JavaScript version of a scene's hot kernels, with its own storage for the bodies. The
// scene still decides which kernels a step calls, so every contender does the same work.
//
// The tuned baselines are written for the JIT, so time them again after any edit:
// - Their columns (one typed array per field) are constants of a closure that is created once per thread, so
//   the JIT can compile the arrays' addresses and lengths into the loop.
// - Values that are the same for every body are computed before the loop.
// - `Math.fround` on an argument and `| 0` on a bound fix its type outside the loop, as a double or an integer.
import type { Kernel, Positions } from "../../sim/index.ts";

/** Does a kernel's work for the bodies from index `from` up to, but not including, `to`. */
export type KernelLoop<Arguments> = (args: Arguments, from: number, to: number) => void;

/** A baseline's access to the world that it takes over. */
export interface BaselineHost {
  /** The number of bodies. */
  readonly count: number;
  /** The world's own columns, from which a baseline copies its initial state. */
  readonly arrays: Required<Positions>;
  /** Makes the scene call `loop` wherever it would call `kernel`. */
  replaceKernel<Arguments>(kernel: Kernel<Arguments>, loop: KernelLoop<Arguments>): void;
  /** Runs the real kernel, for work that is too rare to need a baseline version. */
  runKernel<Arguments>(kernel: Kernel<Arguments>, args: Arguments, from: number, to: number): void;
}

/** Where a whole frame writes the points to draw. A packed coordinate is position × `scale` + `offset`. */
export interface PointBuffer {
  readonly scale: number;
  readonly offset: number;
  /** One word per body, with x in the low 16 bits and y in the high 16 bits. */
  readonly points: Int32Array;
}

/** Returns the position of body `i` from a baseline's own storage. */
export type PositionReader = (i: number) => [x: number, y: number];

/** f64 columns avoid a conversion at every load and store, and f32 columns halve the memory. Both are timed. */
export type ColumnConstructor = Float64ArrayConstructor | Float32ArrayConstructor;

/** A scene's baselines, for its default integrator. Each method sets up its storage and replaces the kernels. */
export interface Baseline {
  /** The `js-objects` contender: an array of objects and the textbook formula, as most people would write it. */
  objects(host: BaselineHost): PositionReader;
  /** The `js-arrays` contender: the same formula, on typed arrays. */
  arrays(host: BaselineHost): PositionReader;
  /** The `js-tuned` contender: the fastest JavaScript that we could write. */
  tuned(host: BaselineHost, Column: ColumnConstructor): PositionReader;
  /** `js-tuned` for a whole frame. One loop saves the previous position, steps, and packs the midpoint of the two. */
  tunedFrame?(host: BaselineHost, Column: ColumnConstructor, pointBuffer: PointBuffer): PositionReader;
}

/** Clamps two coordinates to 16 bits and packs them in one word. It truncates, so callers add 0.5 to round. */
export function packPoint(x: number, y: number): number {
  let low = 0;
  if (x > 0) low = x < 65_535 ? x | 0 : 65_535;
  let high = 0;
  if (y > 0) high = y < 65_535 ? y | 0 : 65_535;
  return low | (high << 16);
}

/**
 * An object literal would share its hidden class with other `{ x, y, vx, vy }` literals that hold arrays, and V8
 * would then box its numbers. A class avoids that, and the initial 0.5 marks each field as a double.
 */
class Particle {
  x = 0.5;
  y = 0.5;
  vx = 0.5;
  vy = 0.5;
}

/** Copies the world's bodies into an array of objects. */
export function copyToParticles({ count, arrays: { x, y, vx, vy } }: BaselineHost): Particle[] {
  return Array.from({ length: count }, (_, i) =>
    Object.assign(new Particle(), { x: x[i], y: y[i], vx: vx[i], vy: vy[i] }),
  );
}

/** Copies the world's bodies into new typed arrays. */
export function copyToColumns({ arrays: { x, y, vx, vy } }: BaselineHost, Column: ColumnConstructor) {
  return { xs: new Column(x), ys: new Column(y), vxs: new Column(vx), vys: new Column(vy) };
}
