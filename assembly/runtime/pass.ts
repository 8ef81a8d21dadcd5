// The base class and the loops that kernels are built from. A kernel is a class that extends Pass. Its fields
// are its arguments, from which scripts/kernels generates the host's bindings. A loop calls its `each()` for
// WIDTH bodies at a time, which are called the current bodies.
import { Real, storeFirstLanes, WIDTH } from "./real";

// The generated field accessors use this, with `readColumn` and `writeColumn`.
export { loadSplat } from "./real";

export abstract class Pass {}

/** An array with one f32 for each body. A field of this type reads and writes the current bodies' values. */
export type Column = Real;

// The current bodies start at `loopIndex + unrollOffset`. Keeping the two apart lets an unrolled loop compute
// each column's address once an iteration, and fold the offset into its load and store instructions.
let loopIndex = 0;
let unrollOffset = 0;
let activeCount = 0;

/** The index of the first current body. */
export function bodyIndex(): i32 {
  return loopIndex + unrollOffset;
}

/** The number of current bodies, which is less than WIDTH only at the end of a range. */
export function activeBodyCount(): i32 {
  return activeCount;
}

/** Returns the byte address of the current bodies' values in a column. */
export function getBodyAddress(column: usize): usize {
  return column + <usize>(loopIndex << 2) + <usize>(unrollOffset << 2);
}

export function readColumn(column: usize): Real {
  return load<Real>(getBodyAddress(column));
}

export function writeColumn(column: usize, value: Real): void {
  const address = getBodyAddress(column);
  if (activeCount < WIDTH) storeFirstLanes(activeCount, address, value);
  else store<Real>(address, value);
}

function runVector<Kernel>(kernel: Kernel, offset: i32, count: i32): void {
  unrollOffset = offset;
  activeCount = count;
  kernel.each();
}

/** A partial last vector also computes values for bodies past the end of the range, but never stores them. */
function runRemainder<Kernel>(kernel: Kernel, to: i32): void {
  for (; loopIndex < to; loopIndex += WIDTH) runVector(kernel, 0, WIDTH > 1 ? to - loopIndex : 1);
}

/** Calls `kernel.each()` for the bodies in [from, to). */
export function eachBody<Kernel>(kernel: Kernel, from: i32, to: i32): void {
  for (loopIndex = from; WIDTH > 1 && loopIndex + WIDTH <= to; loopIndex += WIDTH)
    runVector(kernel, 0, WIDTH);
  runRemainder(kernel, to);
}

/** `eachBody` unrolled four times, for kernels so short that loop overhead would take a third of their time. */
export function eachBodyUnrolled<Kernel>(kernel: Kernel, from: i32, to: i32): void {
  for (loopIndex = from; loopIndex + 4 * WIDTH <= to; loopIndex += 4 * WIDTH) {
    runVector(kernel, 0, WIDTH);
    runVector(kernel, WIDTH, WIDTH);
    runVector(kernel, 2 * WIDTH, WIDTH);
    runVector(kernel, 3 * WIDTH, WIDTH);
  }
  runRemainder(kernel, to);
}
