import { expect, test } from "vitest";
import { QualityFinder } from "../../web/ui/viewport/quality.ts";

const MILLION = { bodies: 1_000_000, thins: true, glows: false, pixelRatio: 1, rest: "" };

function settle(costOf, workload = MILLION, finder = new QualityFinder()) {
  finder.expect(workload);
  for (let frame = 0; frame < 200; frame++) finder.observe(costOf(finder.moving));
  return finder;
}

const FINEST = { stride: 1, plain: false, sharpness: 1 };

test("a good GPU draws everything, and so does one on a 30 Hz screen", () => {
  expect(settle(() => 16.7).moving).toEqual(FINEST);
  expect(settle(() => 33.3).moving).toEqual(FINEST);
});

test("where bodies are the cost, it draws as many as there is time for, and keeps the glow", () => {
  expect(settle(({ stride }) => 140 / stride).moving).toEqual({ ...FINEST, stride: 8 });
});

test("where the glow is the cost, that goes, and a still picture has it back", () => {
  const { moving, still } = settle(({ plain }) => (plain ? 16.7 : 120), { ...MILLION, bodies: 100 });
  expect([moving, still]).toEqual([{ ...FINEST, plain: true }, FINEST]);
});

test("it never thins a picture that needs every body", () => {
  const { moving } = settle(({ stride, sharpness }) => (500 * sharpness) / stride, {
    ...MILLION,
    thins: false,
  });
  expect(moving).toEqual({ stride: 1, plain: true, sharpness: 0.6 });
});

test("a machine that was only busy gets its quality back", () => {
  const finder = settle(({ stride }) => 35 / stride);
  expect(finder.moving.stride).toBe(2);
  for (let frame = 0; frame < 2000; frame++) finder.observe(16.7);
  expect(finder.moving).toEqual(FINEST);
});
