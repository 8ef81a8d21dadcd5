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

/** Up to four vectors of one column, for an unrolled loop. It has no data of its own: `this` is the address. */
@unmanaged
export class Run<T> {
  // An offset goes into the instruction only as a literal. `k`, which is 0, 4, 8 or 12, picks one at compile time.
  @inline get(k: i32): T {
    const at = changetype<usize>(this);
    return k === 0 ? load<T>(at) : k === 4 ? load<T>(at, 16) : k === 8 ? load<T>(at, 32) : load<T>(at, 48);
  }
  @inline put(k: i32, value: T): void {
    const at = changetype<usize>(this);
    if (k === 0) store<T>(at, value);
    else if (k === 4) store<T>(at, value, 16);
    else if (k === 8) store<T>(at, value, 32);
    else store<T>(at, value, 48);
  }
}

export function runFrom<T>(address: usize, i: i32): Run<T> {
  return changetype<Run<T>>(address + ((<usize>i) << 2));
}
