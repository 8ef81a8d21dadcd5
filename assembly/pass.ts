import { splat } from "./lanes";

export function integer(pass: usize, slot: i32): i32 {
  return load<i32>(pass + ((<usize>slot) << 2));
}

/** A float argument, in every lane. */
export function argument<T>(pass: usize, slot: i32): T {
  return inline.always(splat<T>(load<f32>(pass + ((<usize>slot) << 2))));
}

/** The byte address of a column. */
export function column(pass: usize, slot: i32): usize {
  return (<usize>inline.always(integer(pass, slot))) << 2;
}

export function get<T>(address: usize, i: i32): T {
  return load<T>(address + ((<usize>i) << 2));
}

export function put<T>(address: usize, i: i32, value: T): void {
  store<T>(address + ((<usize>i) << 2), value);
}
