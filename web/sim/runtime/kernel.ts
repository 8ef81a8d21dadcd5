// The types that the host (the TypeScript side) uses to call the kernels in assembly/.

// `Floats` and `Ints` are arrays inside a world's memory, the only arrays that a kernel can take. `address` caches
// `byteOffset`, whose getter is slow. They are subclasses because adding a property to one plain Float32Array
// makes V8 check the shape of every Float32Array in the thread on each access, which slows users' loops too.
export class Floats extends Float32Array {
  static readonly [Symbol.species] = Float32Array;
  readonly address = this.byteOffset;
}

export class Ints extends Int32Array {
  static readonly [Symbol.species] = Int32Array;
  readonly address = this.byteOffset;
}

/** Like `subarray`, but the result can still be passed to a kernel. */
export function createSubarray(array: Floats, start: number, length: number): Floats {
  return new Floats(array.buffer, array.address + 4 * start, length);
}

// TypeScript declares WebAssembly in its DOM library, which a Node project that reads our declarations may lack.
export type WasmMemory = { readonly buffer: ArrayBuffer };
export type WasmModule = object;

/** Two views of the whole of a world's memory. */
export interface MemoryViews {
  readonly floats: Float32Array;
  readonly ints: Int32Array;
}

/** The host's description of a kernel. scripts/kernels generates one for each kernel class in assembly/. */
export interface Kernel<Arguments> {
  /** Its index in `KERNEL_NAMES`. */
  readonly number: number;
  /** A barrier reads other bodies than the one it writes, so it runs alone, after all earlier passes have finished. */
  readonly isBarrier: boolean;
  /** The most of its range that a thread takes at a time. */
  readonly grain: number;
  /** Copies the arguments into memory, one word each, starting at word `offset`. */
  writeArguments(args: Arguments, memory: MemoryViews, offset: number): void;
}

/** A kernel as compiled for one backend. It takes only small integers, so a call boxes no numbers. */
export type KernelFunction = (argumentsAddress: number, from: number, to: number) => void;
