import { expect, test } from "vitest";
import { verifyContenders } from "../../web/benchmark/verify.ts";

const SWARM = { scene: "swarm", bodies: 100 };
const REFERENCE = { hash: "a", positions: [1, 2] };

function verifyAgainstReference(benchmarkCase, contender, sample) {
  return verifyContenders(benchmarkCase, ["js", contender], [REFERENCE, sample]);
}

test("a baseline may differ from the kernels by rounding", () => {
  expect(() => verifyAgainstReference(SWARM, "js-tuned", { positions: [1, 2.00001] })).not.toThrow();
});

test.each([
  ["a different state hash", "simd", { hash: "b", positions: [1, 2] }],
  ["a different position", "js-tuned", { positions: [1, 2.01] }],
  ["a position that is NaN", "js-tuned", { positions: [1, NaN] }],
])("%s stops the benchmark", (_description, contender, sample) => {
  expect(() => verifyAgainstReference(SWARM, contender, sample)).toThrow(
    `The ${contender} and js contenders computed different results for swarm with 100 bodies`,
  );
});
