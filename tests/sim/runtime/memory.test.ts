import { expect, test } from "vitest";
import { COLUMN, ints, Memory } from "../../../web/sim/runtime/memory.ts";

// A property on a plain typed array would slow every typed-array loop in the thread.
test("arrays keep their addresses off the plain typed arrays, and their copies are plain", () => {
  const { arrays } = new Memory({ x: COLUMN, cells: ints(3) }, 5, false);
  for (const [array, Plain] of [
    [arrays.x, Float32Array],
    [arrays.cells, Int32Array],
  ]) {
    expect(array.address).toBe(array.byteOffset);
    expect(Object.getPrototypeOf(array)).not.toBe(Plain.prototype);
    expect(array.slice()).toStrictEqual(new Plain(array.length));
  }
});
