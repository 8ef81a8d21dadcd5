import { Floats, Ints, type MemoryViews, type WasmMemory } from "./kernel.ts";
import { QUEUE_END } from "./queue.ts";

/** A scene's declaration of one array in its world's memory. */
export interface ArraySpec<Data = unknown> {
  readonly type: typeof Floats | typeof Ints | Float64ArrayConstructor;
  /** Absent for a column, which has one value for each body. */
  readonly length?: number;
  /** Whether it is simulation state, which snapshots and saves must hold. Saved columns make up the state hash. */
  readonly saved?: boolean;
  /** Never set. It only carries the array's type to `Arrays`. */
  readonly data?: Data;
}

/** A world's arrays, by name. The order of the saved ones is part of the save format. */
export type Layout = Readonly<Record<string, ArraySpec>>;

/** The typed arrays that a layout declares. */
export type Arrays<Specs extends Layout> = {
  readonly [Name in keyof Specs]: NonNullable<Specs[Name]["data"]>;
};

/** One f32 for each body. Unless it is wrapped in `saved`, it must be constant or recomputed on every step. */
export const COLUMN: ArraySpec<Floats> = { type: Floats };
export const floats = (length: number): ArraySpec<Floats> => ({ type: Floats, length });
export const ints = (length: number): ArraySpec<Ints> => ({ type: Ints, length });
/** Only the host can use these, because kernels work in 32 bits. */
export const doubles = (length: number): ArraySpec<Float64Array> => ({ type: Float64Array, length });
export const saved = <Data>(spec: ArraySpec<Data>): ArraySpec<Data> => ({ ...spec, saved: true });

const WASM_PAGE_BYTES = 65_536;
const MEGABYTE = 2 ** 20;
/** Addresses that are a multiple of this apart compete for the same set in a CPU's first-level cache. */
const CACHE_ALIASING_BYTES = 4096;
/**
 * Each array is shifted by five more cache lines than the last, so that columns read together do not evict one
 * another. The gap also lets a SIMD load run past the end of an array.
 */
const STAGGER_BYTES = 5 * 64;

function padArrayBytes(bytes: number): number {
  return Math.ceil(bytes / CACHE_ALIASING_BYTES) * CACHE_ALIASING_BYTES + STAGGER_BYTES;
}

/**
 * A world's memory: the threads' control words, the queue of passes, and then the arrays.
 * It never grows, so no array is ever detached.
 */
export class Memory implements MemoryViews {
  /** Undefined in a runtime with no WebAssembly. */
  readonly wasm: WasmMemory | undefined;
  readonly floats: Float32Array;
  readonly ints: Int32Array;
  arrays: Readonly<Record<string, unknown>>;
  readonly #spareColumns: Floats[];

  constructor(layout: Layout, bodyCount: number, shared: boolean, spareColumnCount = 0) {
    let end = 4 * QUEUE_END;
    const allocations = Object.entries(layout).map(([name, { type, length = bodyCount }]) => {
      const start = end;
      end += padArrayBytes(length * type.BYTES_PER_ELEMENT);
      return { name, type, start, length };
    });
    const spareStart = end;
    const columnBytes = padArrayBytes(4 * bodyCount);
    end += spareColumnCount * columnBytes;

    const pages = Math.ceil(end / WASM_PAGE_BYTES);
    let buffer: ArrayBuffer;
    try {
      if (typeof WebAssembly === "object")
        this.wasm = new WebAssembly.Memory({ initial: pages, maximum: pages, shared });
      buffer = this.wasm?.buffer ?? new ArrayBuffer(end);
    } catch (cause) {
      const megabytes = Math.ceil(end / MEGABYTE);
      throw new RangeError(`Could not allocate ${megabytes} MB of memory. Try fewer bodies.`, { cause });
    }
    this.floats = new Float32Array(buffer);
    this.ints = new Int32Array(buffer);
    this.arrays = Object.fromEntries(
      allocations.map(({ name, type, start, length }) => [name, new type(buffer, start, length)]),
    );
    this.#spareColumns = Array.from(
      { length: spareColumnCount },
      (_, i) => new Floats(buffer, spareStart + i * columnBytes, bodyCount),
    );
  }

  /** Switches to a layout that only adds or removes columns. The others keep their values, and new ones are zeroed. */
  changeLayout(layout: Layout): void {
    const { arrays } = this;
    const removedNames = Object.keys(arrays).filter((name) => !(name in layout));
    this.#spareColumns.unshift(...removedNames.map((name) => arrays[name] as Floats));
    this.arrays = Object.fromEntries(
      Object.keys(layout).map((name) => [name, arrays[name] ?? this.#spareColumns.shift()?.fill(0)]),
    );
  }
}
