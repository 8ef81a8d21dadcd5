import { expect, test } from "vitest";
import { Payoff } from "../../../web/sim/runtime/threads/payoff.ts";

/** The time that jobs of 1 ms take on a made-up clock, where a shared one takes `shared(job)`. */
function timeOf(jobs, shared) {
  const payoff = new Payoff();
  let now = 0;
  for (let job = 0; job < jobs; job++) {
    if (!payoff.pays(now)) now += 1;
    else {
      now += shared(job);
      payoff.add(0, shared(job), 1, now);
    }
  }
  return now;
}

test("threads that pay are kept, through a rare stall", () => {
  expect(timeOf(10_000, () => 0.5)).toBe(5000);
  expect(timeOf(10_000, (job) => (job % 100 === 50 ? 3 : 0.5))).toBe(5250);
});

test.each([1.5, 4, 30])("threads that take %f times as long cost under 5%", (slowdown) => {
  expect(timeOf(10_000, () => slowdown)).toBeLessThan(10_500);
});

test("threads come back once the machine is free", () => {
  expect(timeOf(10_000, (job) => (job < 2000 ? 4 : 0.5))).toBeLessThan(6400);
});
