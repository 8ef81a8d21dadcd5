import { expect, test } from "vitest";
import { parseNumber } from "../../web/util/text/number.ts";

test.each([
  ["100k", 1e5],
  ["1.1K", 1100],
  ["1M", 1e6],
  ["1 million", 1e6],
  ["2,5 M", 2.5e6],
  ["2,000", 2000],
  ["0,500", 0.5],
  ["1e3", 1000],
  ["100m", NaN],
  ["0x10", NaN],
  ["k", NaN],
  ["", NaN],
])("%j is %d", (typed, value) => {
  expect(parseNumber(typed)).toBe(value);
});

test("in a count, m is a million", () => {
  expect(parseNumber("2m", true)).toBe(2e6);
});
