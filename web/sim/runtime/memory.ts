import { Floats, Ints, type WasmMemory, type Words } from "./kernel.ts";
import { QUEUE_END } from "./queue.ts";

/** One array of a world's memory, as a scene declares it. */
export interface ArraySpec<Data = unknown> {
  readonly type: typeof Floats | typeof Ints | Float64ArrayConstructor;
  /** Absent for a column, which has a value for each body. */
  readonly length?: number;
  /** It decides the future, so snapshots hold it. A saved column is also hashed. */
  readonly saved?: boolean;
  readonly data?: Data;
}

export type Layout = Readonly<Record<string, ArraySpec>>;
export type Arrays<Blocks extends Layout> = {
  readonly [Name in keyof Blocks]: NonNullable<Blocks[Name]["data"]>;
};

/** A value for each body that steps do not change, or that they work out afresh. */
export const COLUMN: ArraySpec<Floats> = { type: Floats };
export const floats = (length: number): ArraySpec<Floats> => ({ type: Floats, length });
export const ints = (length: number): ArraySpec<Ints> => ({ type: Ints, length });
/** Doubles, for the host alone. */
export const doubles = (length: number): ArraySpec<Float64Array> => ({ type: Float64Array, length });
export const saved = <Data>(block: ArraySpec<Data>): ArraySpec<Data> => ({ ...block, saved: true });

const PAGE_BYTES = 65_536;

/** Arrays start 5 cache lines further into a 4 KB page each, so that they do not evict one another. That also leaves room to read a whole vector at the end. */
function spaceFor(bytes: number): number {
  return Math.ceil(bytes / 4096) * 4096 + 320;
}

/** A world's memory: the threads' words and the queue, then its arrays. The size is fixed, so no array is ever detached. */
export class Memory implements Words {
  /** Absent only in an engine with no WebAssembly. */
  readonly wasm: WasmMemory | undefined;
  readonly floats: Float32Array;
  readonly ints: Int32Array;
  arrays: Readonly<Record<string, unknown>>;
  readonly #spare: Floats[];

  constructor(layout: Layout, count: number, shared: boolean, spareColumns = 0) {
    let end = 4 * QUEUE_END;
    const places = Object.entries(layout).map(([name, { type, length = count }]) => {
      const start = end;
      end += spaceFor(length * type.BYTES_PER_ELEMENT);
      return { name, type, start, length };
    });
    const spareStart = end;
    end += spareColumns * spaceFor(4 * count);
    const pages = Math.ceil(end / PAGE_BYTES);
    let buffer: ArrayBuffer;
    try {
      if (typeof WebAssembly === "object")
        this.wasm = new WebAssembly.Memory({ initial: pages, maximum: pages, shared });
      buffer = this.wasm?.buffer ?? new ArrayBuffer(end);
    } catch (cause) {
      throw new RangeError(`Could not allocate ${Math.ceil(pages / 16)} MB for the bodies. Try fewer.`, {
        cause,
      });
    }
    this.floats = new Float32Array(buffer);
    this.ints = new Int32Array(buffer);
    this.arrays = Object.fromEntries(
      places.map(({ name, type, start, length }) => [name, new type(buffer, start, length)]),
    );
    this.#spare = Array.from(
      { length: spareColumns },
      (_, i) => new Floats(buffer, spareStart + i * spaceFor(4 * count), count),
    );
  }

  /** Takes on a layout that differs only in its columns. Those of the same name stay as they are, and new ones are 0. */
  redeclare(layout: Layout): void {
    const { arrays } = this;
    this.#spare.unshift(
      ...Object.keys(arrays).flatMap((name) => (name in layout ? [] : [arrays[name] as Floats])),
    );
    this.arrays = Object.fromEntries(
      Object.keys(layout).map((name) => [name, arrays[name] ?? this.#spare.shift()?.fill(0)]),
    );
  }
}
