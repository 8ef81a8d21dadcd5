import { afterEach, expect, test, vi } from "vitest";
import { FrameWork } from "../../web/ui/player/frame-work.ts";

const FRAME = { delta: 1 / 60, unscaledDelta: 1 / 60 };

afterEach(() => vi.restoreAllMocks());

/** A playback with one step to take, on a clock that only its work moves. */
function createPlayback(stepMs) {
  let nowMs = 0;
  vi.spyOn(performance, "now").mockImplementation(() => nowMs);
  const lane = { steps: 0, pacer: { timing: {} } };
  const playback = {
    leftMs: stepMs,
    isMidStep: false,
    calls: 0,
    run: { lanes: [lane], experiment: { displays: [{ display: "60" }] } },
    work(_shouldYield, shouldPause) {
      playback.calls++;
      for (; playback.leftMs > 0 && !shouldPause(); playback.leftMs--) nowMs++;
      playback.isMidStep = playback.leftMs > 0;
      if (!playback.isMidStep) lane.steps = 1;
      return !playback.isMidStep;
    },
  };
  return playback;
}

test.each([
  { stepMs: 30, hasNewLayout: false, isPostponed: false },
  { stepMs: 30, hasNewLayout: true, isPostponed: true },
  { stepMs: 5, hasNewLayout: true, isPostponed: false },
  { stepMs: 45, hasNewLayout: false, isPostponed: false },
  { stepMs: 70, hasNewLayout: false, isPostponed: true },
])("a slow picture is not drawn in a full frame: %o", ({ stepMs, hasNewLayout, isPostponed }) => {
  const playback = createPlayback(stepMs);
  const frameWork = new FrameWork();
  do frameWork.run(playback, FRAME, false);
  while (playback.isMidStep);
  expect(frameWork.postponeDrawing(hasNewLayout)).toBe(isPostponed);
});

test("the frame after a postponement only draws, and its time counts as lost", () => {
  const playback = createPlayback(500);
  const frameWork = new FrameWork();
  frameWork.run(playback, FRAME, false);
  expect(frameWork.postponeDrawing(true)).toBe(true);
  expect(frameWork.run(playback, FRAME, false)).toMatchObject({
    workMs: 0,
    lostSeconds: FRAME.unscaledDelta,
  });
  expect(playback.calls).toBe(1);
  expect(frameWork.postponeDrawing(true)).toBe(false);
  frameWork.run(playback, FRAME, false);
  expect(playback.calls).toBe(2);
});
