import { expect, test } from "vitest";
import {
  buildCauseRows,
  buildResultTable,
  describeHeadline,
  describeSimdSpeedup,
} from "../../web/benchmark/index.ts";
import { summariseRounds } from "../../web/benchmark/results.ts";
import { createRoundTimer } from "../../web/benchmark/timing.ts";

/** With a million bodies, milliseconds per step are nanoseconds per body. */
function createResult(contender, rounds, rest = {}) {
  return { scene: "swarm", bodies: 1e6, threads: 1, contender, ...summariseRounds(rounds, 1e6), ...rest };
}

const JS = createResult("js", [90, 90, 90]);
const JS_TUNED = createResult("js-tuned", [8, 8, 8]);

test.each([
  ["simd wins", [2, 2, 2], "4.0× as fast as js-tuned"],
  ["JavaScript wins", [16, 16, 16], "2.0× as slow as js-tuned"],
  ["the rounds have different winners", [6, 7, 10], "too noisy to tell from js-tuned"],
  ["the medians agree but the rounds do not", [4, 8, 16], "too noisy to tell from js-tuned"],
  ["the difference is under 5%", [7.9, 7.9, 7.9], "within 5% of js-tuned"],
])("the speedup is against the fastest JavaScript when %s", (_description, simdRounds, expected) => {
  expect(describeSimdSpeedup([JS, JS_TUNED, createResult("simd", simdRounds)])).toBe(expected);
});

test("medians of 12.2 and 23.3 are never called the same", () => {
  const results = [
    createResult("js-tuned", [12, 12, 23.3, 24, 24]),
    createResult("simd", [12.2, 12.1, 12.2, 24, 24]),
  ];
  expect(describeSimdSpeedup(results)).toBe("too noisy to tell from js-tuned");
});

test("no time is shown as exact", () => {
  expect(buildResultTable([JS_TUNED, createResult("simd", [200, 200, 200])])[1]).toContain("200 ±1%");
});

test("a scene with no tuned JavaScript is headed by what its table does show", () => {
  const fluid = { scene: "fluid", bodies: 20_000 };
  const results = [
    createResult("js", [90, 90, 90], fluid),
    createResult("wasm", [6, 6, 6], fluid),
    createResult("simd", [2, 2, 2], fluid),
    createResult("simd-threads", [1, 1, 1], { ...fluid, threads: 2 }),
  ];
  expect(describeHeadline(results)).toBe(
    "On fluid (20,000 bodies), simd is 3.0× as fast as wasm. Running on 2 threads is 2.0× as fast as simd. This case has no tuned JavaScript to compare with.",
  );
});

test("the causes multiply to the whole gain", () => {
  const times = { "js-objects": 48, "js-arrays": 24, "js-tuned": 8, wasm: 16, simd: 4 };
  const results = Object.entries(times).map(([contender, ns]) => createResult(contender, [ns]));
  expect(buildCauseRows([...results, createResult("simd-threads", [2], { threads: 2 })])).toEqual([
    ["swarm", "1,000,000", "2.00×", "3.00×", "0.50×", "4.00×", "2.00×", "24.0×"],
  ]);
});

test.each([0.005, 0.1, 1])("a timer that ticks every %f ms measures a step of 0.0173 ms to 2%", (tickMs) => {
  for (const rewinds of [false, true]) {
    let ms = 0;
    const now = () => {
      ms += 1e-5;
      return Math.floor(ms / tickMs) * tickMs;
    };
    const advanceBy = (length) => () => {
      ms += length;
    };
    const timeRound = createRoundTimer(advanceBy(0.0173), rewinds ? advanceBy(0.0041) : undefined, now);
    expect(Math.abs(timeRound(10) / 0.0173 - 1)).toBeLessThan(0.02);
  }
});
