export function integer(pass: usize, slot: i32): i32 {
  return load<i32>(pass + ((<usize>slot) << 2));
}

/** A float argument, in every lane. V8 would redo a separate splat inside the loop, but leaves a load where it is. */
export function argument<T>(pass: usize, slot: i32): T {
  if (isVector<T>()) return <T>v128.load32_splat(pass + ((<usize>slot) << 2));
  else return load<T>(pass + ((<usize>slot) << 2));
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
