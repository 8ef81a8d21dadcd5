import { expect, test } from "vitest";
import { AdaptiveQuality } from "../../web/ui/viewport/quality.ts";

const MILLION_BODIES = {
  bodies: 1_000_000,
  canSkipBodies: true,
  needsGlow: false,
  pixelRatio: 1,
  otherFactors: "",
};

/** Feeds a new controller enough frames for it to settle. `measureMs` gives a frame's cost at a quality. */
function settle(measureMs, workload = MILLION_BODIES) {
  const quality = new AdaptiveQuality();
  quality.setWorkload(workload);
  for (let frame = 0; frame < 200; frame++) quality.addFrame(measureMs(quality.whileMoving));
  return quality;
}

const FINEST = { stride: 1, withoutGlow: false, resolutionScale: 1 };

test("a fast GPU draws at full quality, even on a 30 Hz screen", () => {
  expect(settle(() => 16.7).whileMoving).toEqual(FINEST);
  expect(settle(() => 33.3).whileMoving).toEqual(FINEST);
});

test("when the bodies are slow to draw, as many are drawn as fit in a frame, and the glow stays", () => {
  expect(settle(({ stride }) => 140 / stride).whileMoving).toEqual({ ...FINEST, stride: 8 });
});

test("when the glow is slow to draw, it is left out until the picture is still", () => {
  const { whileMoving, whileStill } = settle(({ withoutGlow }) => (withoutGlow ? 16.7 : 120), {
    ...MILLION_BODIES,
    bodies: 100,
  });
  expect(whileMoving).toEqual({ ...FINEST, withoutGlow: true });
  expect(whileStill).toEqual(FINEST);
});

test("no body is skipped in a scene whose picture needs them all", () => {
  const { whileMoving } = settle(({ stride, resolutionScale }) => (500 * resolutionScale) / stride, {
    ...MILLION_BODIES,
    canSkipBodies: false,
  });
  expect(whileMoving).toEqual({ stride: 1, withoutGlow: true, resolutionScale: 0.6 });
});

test("with no GPU, even a still picture of packed bodies is kept short enough not to hold up the page", () => {
  const { whileMoving, whileStill } = settle(() => 16.7, {
    ...MILLION_BODIES,
    canSkipBodies: false,
    maxDrawn: 64_000,
  });
  expect([whileMoving.stride, whileStill.stride]).toEqual([16, 16]);
});

test("quality returns once a busy machine is idle again", () => {
  const quality = settle(({ stride }) => 35 / stride);
  expect(quality.whileMoving.stride).toBe(2);
  for (let frame = 0; frame < 2000; frame++) quality.addFrame(16.7);
  expect(quality.whileMoving).toEqual(FINEST);
});
