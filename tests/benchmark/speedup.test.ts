import { expect, test } from "vitest";
import { describeSimdSpeedup } from "../../web/benchmark/index.ts";
import { median } from "../../web/util/statistics.ts";

function createResult(contender, rounds) {
  return { contender, rounds, nsPerBodyStep: median(rounds) };
}

const JS = createResult("js", [90, 90, 90]);
const JS_TUNED = createResult("js-tuned", [8, 8, 8]);

test.each([
  ["simd wins", [2, 2, 2], "4.0× as fast as js-tuned"],
  ["JavaScript wins", [16, 16, 16], "slower than js-tuned, taking 2.0× as long"],
  ["the rounds have different winners", [6, 7, 10], "as fast as js-tuned, within noise"],
  ["the difference is under 5%", [7.9, 7.9, 7.9], "as fast as js-tuned, within noise"],
])("the speedup is against the fastest JavaScript when %s", (_description, simdRounds, expected) => {
  expect(describeSimdSpeedup([JS, JS_TUNED, createResult("simd", simdRounds)])).toBe(expected);
});

test("no speedup is claimed for a scene with no tuned JavaScript", () => {
  expect(describeSimdSpeedup([JS, createResult("simd", [2, 2, 2])])).toBe(
    "not compared (no js-tuned version)",
  );
});
