import { expect, test, vi } from "vitest";
import { startLoop } from "../../web/time/index.ts";
import { fakeScreen } from "./fake-screen.ts";

function startCountingLoop(options = {}) {
  const screen = fakeScreen();
  const counts = { updates: 0, renders: 0 };
  const loop = startLoop({
    source: screen,
    update: () => counts.updates++,
    render: () => counts.renders++,
    ...options,
  });
  return { screen, counts, loop };
}

test.each([
  [144, 60, 60],
  [75, 60, 60],
  [60, 60, 60],
  [60, 30, 30],
  [60, 144, 60],
  [240, 100, 100],
])("on a %i Hz display, a cap of %i fps averages %i fps", (hz, maxFps, expected) => {
  const { screen, counts } = startCountingLoop({ maxFps });
  for (let i = 0; i < hz * 20; i++) screen.frame(Math.round((i * 1000) / hz));
  expect(Math.abs(counts.renders - expected * 20)).toBeLessThanOrEqual(1);
  expect(Math.abs(counts.updates - 1200)).toBeLessThanOrEqual(2);
});

test("time in a hidden tab is skipped", () => {
  const { screen, counts, loop } = startCountingLoop();
  screen.frame(0);
  screen.frame(50);
  screen.document.dispatchEvent(new Event("visibilitychange"));
  screen.frame(60_000);
  screen.frame(60_050);
  expect(counts.updates).toBe(6);
  expect(loop.clock.ledger).toMatchObject({ wall: 0.1, clamped: 0 });
});

test("stopping from inside an update ends the frame and the loop", () => {
  const update = vi.fn(() => loop.stop());
  const { screen, counts, loop } = startCountingLoop({ update });
  const request = vi.spyOn(screen, "requestAnimationFrame");
  for (const ms of [0, 100, 200]) screen.frame(ms);
  // Only the first frame, which has no steps, renders and requests another.
  expect(counts.renders).toBe(1);
  expect(request).toHaveBeenCalledTimes(1);
  expect(update).toHaveBeenCalledTimes(1);
});

test("an invalid cap or a missing requestAnimationFrame throws", () => {
  expect(() => startCountingLoop({ maxFps: 0 })).toThrow("maxFps must be above 0, not 0");
  expect(() => startLoop({})).toThrow("source must be an object with a requestAnimationFrame method");
});

test.each([Infinity, 30])("under a cap of %d, frames continue after a timestamp runs backward", (maxFps) => {
  const { screen, counts } = startCountingLoop({ maxFps });
  for (const ms of [5000, 5040, 100, 140, 180]) screen.frame(ms);
  expect(counts.renders).toBe(5);
});
