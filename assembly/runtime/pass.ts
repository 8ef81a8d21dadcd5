// A kernel is a class that extends Pass. Its fields are its arguments, and the build makes the host's
// side from them (see scripts/kernels). It goes over its bodies by one of the loops here.
import { Real, storeFirst, WIDTH } from "./real";

export { loadSplat } from "./real";

export abstract class Pass {}

/** A field of this type reads and writes the value of the bodies at hand. */
export type Column = Real;

// The bodies at hand are `active` of them, from `first + ahead`. With `ahead` apart, an unrolled
// loop works out each column's address once a turn, and the rest is a constant in the instruction.
let first = 0;
let ahead = 0;
let active = 0;

/** The number of the first body at hand. */
export function bodyIndex(): i32 {
  return first + ahead;
}

/** Less than WIDTH only at the end of a range. */
export function activeBodies(): i32 {
  return active;
}

/** Where a column holds the bodies at hand. */
export function addressIn(column: usize): usize {
  return column + <usize>(first << 2) + <usize>(ahead << 2);
}

export function read(column: usize): Real {
  return load<Real>(addressIn(column));
}

export function write(column: usize, value: Real): void {
  const address = addressIn(column);
  if (active < WIDTH) storeFirst(active, address, value);
  else store<Real>(address, value);
}

function visit<Kernel>(kernel: Kernel, offset: i32, count: i32): void {
  ahead = offset;
  active = count;
  kernel.each();
}

/** A last vector that is not full works on bodies past the end too, and stores nothing for them. */
function finish<Kernel>(kernel: Kernel, to: i32): void {
  for (; first < to; first += WIDTH) visit(kernel, 0, WIDTH > 1 ? to - first : 1);
}

/** Calls `kernel.each()` for the bodies from `from` up to `to`. */
export function eachBody<Kernel>(kernel: Kernel, from: i32, to: i32): void {
  for (first = from; WIDTH > 1 && first + WIDTH <= to; first += WIDTH) visit(kernel, 0, WIDTH);
  finish(kernel, to);
}

/** The same, four vectors a turn: for a formula so short that the loop's own upkeep would be a third of it. */
export function eachBodyUnrolled<Kernel>(kernel: Kernel, from: i32, to: i32): void {
  for (first = from; first + 4 * WIDTH <= to; first += 4 * WIDTH) {
    visit(kernel, 0, WIDTH);
    visit(kernel, WIDTH, WIDTH);
    visit(kernel, 2 * WIDTH, WIDTH);
    visit(kernel, 3 * WIDTH, WIDTH);
  }
  finish(kernel, to);
}
