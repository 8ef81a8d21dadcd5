import { expect, test } from "vitest";
import { ThreadGovernor } from "../../../web/sim/runtime/threads/governor.ts";

const JOB_COUNT = 10_000;
const SINGLE_THREAD_MS = 1;

/** Runs the jobs on a fake clock, and returns their total time. With threads, a job takes `getThreadedMs(job)`. */
function measureTotalMs(getThreadedMs) {
  const governor = new ThreadGovernor();
  let nowMs = 0;
  for (let job = 0; job < JOB_COUNT; job++) {
    if (governor.shouldUseThreads(nowMs)) {
      nowMs += getThreadedMs(job);
      governor.recordJob(0, getThreadedMs(job), SINGLE_THREAD_MS, nowMs);
    } else nowMs += SINGLE_THREAD_MS;
  }
  return nowMs;
}

test("threads that save time stay in use, even if a job occasionally stalls", () => {
  expect(measureTotalMs(() => 0.5)).toBe(5000);
  expect(measureTotalMs((job) => (job % 100 === 50 ? 3 : 0.5))).toBe(5250);
});

test("a worker that is slow while it warms up is not given up on", () => {
  expect(measureTotalMs((job) => (job < 4 ? 8 : 0.5))).toBe(5030);
});

test.each([1.5, 4, 30])("threads that take %f times as long add under 5% to the total time", (slowdown) => {
  expect(measureTotalMs(() => slowdown * SINGLE_THREAD_MS)).toBeLessThan(1.05 * JOB_COUNT * SINGLE_THREAD_MS);
});

test("threads come back into use once the machine is no longer busy", () => {
  // The best possible total is 6,000 ms: 2,000 jobs on one thread, and then 8,000 with threads.
  expect(measureTotalMs((job) => (job < 2000 ? 4 : 0.5))).toBeLessThan(6400);
});

test("threads are not paused again because the first job after a pause had to wake them", () => {
  const governor = new ThreadGovernor();
  governor.recordJob(0, 100, 1, 0);
  expect(governor.shouldUseThreads(1000)).toBe(false);
  governor.recordJob(1, 0.15, 0.1, 3000);
  expect(governor.shouldUseThreads(3000)).toBe(true);
});
