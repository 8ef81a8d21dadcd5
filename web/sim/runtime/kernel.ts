// Arrays in a world's memory: no other will do as a kernel's argument. `address` is the `byteOffset`, whose
// getter is slow. They are classes because a property added to one plain Float32Array makes V8 check the
// shape of every Float32Array in the thread at each access, which slows users' loops too.
export class Floats extends Float32Array {
  static readonly [Symbol.species] = Float32Array;
  readonly address = this.byteOffset;
}

export class Ints extends Int32Array {
  static readonly [Symbol.species] = Int32Array;
  readonly address = this.byteOffset;
}

/** Part of an array, which a kernel can take as an array of its own. */
export function createSubarray(whole: Floats, first: number, length: number): Floats {
  return new Floats(whole.buffer, whole.address + 4 * first, length);
}

/** WebAssembly's types come with the DOM's, which a Node project that reads our declarations may lack. */
export type WasmMemory = { readonly buffer: ArrayBuffer };
export type WasmModule = object;

/** The whole of a memory, seen both ways. */
export interface Words {
  readonly floats: Float32Array;
  readonly ints: Int32Array;
}

/** The host's side of a kernel. The build makes one from each description in assembly/. */
export interface Kernel<Arguments> {
  /** Its place in `KERNEL_NAMES`. */
  readonly number: number;
  /** It reads other bodies than its own, so it runs after all before it and ahead of all after it. */
  readonly isBarrier: boolean;
  /** How much of its range a thread takes at a time, if it waits. One that names none stays on one thread. */
  readonly grain: number;
  write(given: Arguments, memory: Words, at: number): void;
}

/** A kernel on a backend. Only small integers cross to it: the byte address of its arguments, and a range. */
export type Routine = (at: number, from: number, to: number) => void;
