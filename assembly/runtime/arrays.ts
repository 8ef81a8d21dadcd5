import { Real } from "./real";

/**
 * A typed pointer for random access, indexed in 32-bit words. It has no fields and no bounds checks:
 * `this` is the address itself, so indexing compiles to a plain load or store.
 */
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
  /** Returns a pointer this many words further on. */
  from(words: i32): Words<T> {
    return this.offsetBytes(words << 2);
  }
  offsetBytes(bytes: i32): Words<T> {
    return changetype<Words<T>>(changetype<usize>(this) + <usize>bytes);
  }
}

export type Ints = Words<i32>;
export type Floats = Words<f32>;
/** A float array in which `array[i]` loads or stores WIDTH floats, starting at float i. */
export type Reals = Words<Real>;
