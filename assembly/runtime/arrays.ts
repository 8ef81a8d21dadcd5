import { Real } from "./real";

/** Memory that is read at any place, counted in 32-bit words. It has no data of its own: `this` is the address. */
@unmanaged
export class Words<T> {
  @operator("[]") get(word: i32): T {
    return load<T>(changetype<usize>(this) + <usize>(word << 2));
  }
  @operator("[]=") set(word: i32, value: T): void {
    store<T>(changetype<usize>(this) + <usize>(word << 2), value);
  }
  @operator("<") isBefore(other: Words<T>): bool {
    return changetype<usize>(this) < changetype<usize>(other);
  }
  from(word: i32): Words<T> {
    return this.fromByte(word << 2);
  }
  fromByte(offset: i32): Words<T> {
    return changetype<Words<T>>(changetype<usize>(this) + <usize>offset);
  }
}

export type Ints = Words<i32>;
export type Floats = Words<f32>;
/** Floats, read a vector at a time. */
export type Reals = Words<Real>;
