import { expect, test } from "vitest";
import { createDisplay } from "../../web/displays/index.ts";
import { Pacer } from "../../web/lab/run/pacer.ts";

test("a lane's frames can go through any loop rule", () => {
  // Two half steps a frame, and never more than 20 ms of them.
  const createRule = (lastMs, ledger) => ({
    ledger,
    clone: () => createRule(lastMs, { ...ledger }),
    tick(ms) {
      const unscaledDelta = (ms - (lastMs ?? ms)) / 1000;
      const delta = Math.min(unscaledDelta, 0.02);
      lastMs = ms;
      ledger.clamped += unscaledDelta - delta;
      return { steps: 2, stepSize: delta / 2, alpha: 1, delta, unscaledDelta };
    },
  });
  const timing = { stepping: "variable", maxDelta: 0.02, timeScale: 1 };
  const pacer = new Pacer(
    createDisplay({ display: "25" }, 1),
    createRule(undefined, { clamped: 0, dropped: 0 }),
    timing,
    0,
  );
  pacer.beginFrame(Infinity);
  const copy = pacer.clone();
  pacer.beginFrame(Infinity);
  expect(pacer).toMatchObject({ frames: 2, pendingSteps: 2, gameTimePerStep: 0.01, timeLost: 0.04 });
  expect(copy).toMatchObject({ frames: 1, timeLost: 0.02 });
});
