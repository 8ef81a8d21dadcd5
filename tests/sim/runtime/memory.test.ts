import { expect, test } from "vitest";
import { COLUMN, ints, Memory } from "../../../web/sim/runtime/memory.ts";

// Adding `address` to a plain typed array would slow down every typed-array loop in the thread.
test.each([
  ["x", Float32Array],
  ["cells", Int32Array],
])(
  "the array %s has its address on a subclass, and its copies are plain typed arrays",
  (name, PlainArray) => {
    const array = new Memory({ x: COLUMN, cells: ints(3) }, 5, false).arrays[name];
    expect(array.address).toBe(array.byteOffset);
    expect(Object.getPrototypeOf(array)).not.toBe(PlainArray.prototype);
    expect(array.slice()).toStrictEqual(new PlainArray(array.length));
  },
);
