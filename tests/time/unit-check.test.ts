import { afterEach, expect, test, vi } from "vitest";
import { Clock } from "../../web/time/index.ts";
import { makeTimestamps } from "./fake-screen.ts";

afterEach(() => vi.restoreAllMocks());

function collectWarnings(timestamps) {
  const warn = vi.spyOn(console, "warn").mockImplementation(() => {});
  const clock = new Clock();
  for (const timestamp of timestamps) clock.tick(timestamp);
  return warn.mock.calls.flat();
}

test.each([
  ["seconds at 60 Hz", "seconds", makeTimestamps(60, 3).map((ms) => ms / 1000 + 7)],
  ["seconds at 20 Hz", "seconds", makeTimestamps(20, 9).map((ms) => ms / 1000)],
  ["a constant delta", "deltas", Array(200).fill(16.667)],
  ["jittery deltas", "deltas", makeTimestamps(144, 2).map((ms, i) => (i === 0 ? 0 : 7 + Math.sin(ms)))],
  ["jittery deltas in seconds", "deltas", makeTimestamps(60, 2).map((ms) => (16 + Math.sin(ms)) / 1000)],
])("a clock that is given %s warns once", (_name, mistake, timestamps) => {
  expect(collectWarnings(timestamps)).toEqual([expect.stringContaining(`look like ${mistake}`)]);
});

test.each([
  ["5,000 Hz", makeTimestamps(5000, 1)],
  ["240 Hz on a 100 ms timer", makeTimestamps(240, 2).map((ms) => 100 * Math.floor(ms / 100))],
  ["1,000 Hz on a 2 ms timer", makeTimestamps(1000, 1).map((ms) => 2 * Math.floor(ms / 2))],
  ["a timer that is reset", [...makeTimestamps(60, 1), ...makeTimestamps(60, 1)]],
])("a clock does not warn about real timestamps from %s", (_name, timestamps) => {
  expect(collectWarnings(timestamps)).toEqual([]);
});
