import { createHash } from "node:crypto";
import { describe, expect, test } from "vitest";
import { ENGINE_NAMES, engineLoop } from "../../web/engines/index.ts";
import { sum } from "../../web/util/statistics.ts";
import { HITCH_FRAME, hitchTrace, roughTrace, steadyTrace } from "./traces.ts";

function runEngine(name, timestamps) {
  const loop = engineLoop(name);
  const frames = timestamps.map((timestamp) => loop.tick(timestamp));
  return { frames, steps: frames.map(({ steps }) => steps), ledger: loop.ledger };
}

test.each([
  // The engine, its total steps and simulated ms, and the long frame's steps and their size in ms.
  ["phaser", 241, 2893.75, 1, 16.7],
  ["arcade", 173, 2883.3, 1, 16.7],
  ["pixi", 241, 2933.3, 1, 100],
  ["matter", 200, 3333.3, 1, 16.7],
  ["gsap", 241, 3333, 1, 500],
  ["mainloop", 199, 3316.7, 30, 16.7],
  ["three", 241, 3333.3, 1, 500],
  ["cannon", 179, 2983.3, 10, 16.7],
  ["excalibur", 242, 2835.3, 1, 1],
  ["love", 241, 3333.3, 1, 500],
  ["unreal", 241, 2866.7, 1, 33.3],
  // Bevy runs ⌊(2000 + 250 + 833.3) / 15.625⌋ steps, and Unity ⌊(2000 + 333.3 + 833.3) / 20⌋.
  ["bevy", 197, 3078.1, 16, 15.6],
  ["unity", 158, 3160, 16, 20],
])(
  "%s runs the expected steps through a 500 ms hitch",
  (name, totalSteps, simulatedMs, hitchSteps, hitchStepMs) => {
    const { frames, steps, ledger } = runEngine(name, hitchTrace());
    expect(sum(steps)).toBe(totalSteps);
    expect(steps[HITCH_FRAME]).toBe(hitchSteps);
    expect(1000 * ledger.simulated).toBeCloseTo(simulatedMs, 1);
    expect(1000 * frames[HITCH_FRAME].stepSize).toBeCloseTo(hitchStepMs, 1);
  },
);

test("GSAP counts a 501 ms frame as 33 ms, and updates at most 240 times per second", () => {
  expect(runEngine("gsap", hitchTrace(501)).ledger.simulated).toBeCloseTo(2.866, 9);
  expect(sum(runEngine("gsap", steadyTrace(1000, 1001)).steps)).toBe(240);
});

describe("Godot", () => {
  test("takes 8 steps of a long frame, and cuts the rest from that frame's delta too", () => {
    const { frames, ledger } = runEngine("godot", [0, 512]);
    expect(frames[1].steps).toBe(8);
    expect(ledger.dropped).toBeCloseTo(22 / 60, 9);
    expect(frames[1].delta).toBeCloseTo(0.512 - 22 / 60, 9);
  });

  function removeBackwardJumps(timestamps) {
    let now = 0;
    return timestamps.map((ms, i) => {
      now += Math.max(ms - (timestamps[i - 1] ?? 0), 0);
      return now;
    });
  }

  // The expected values were recorded from Godot 4.6.3's timer code, compiled on its own. They are a hash of
  // every frame's step count, and the sum of the squared deltas.
  test.each([
    ["a rough trace", removeBackwardJumps(roughTrace(1, 8000)), "85fbb9b8", 12.4820723],
    ["a second rough trace", removeBackwardJumps(roughTrace(2, 8000)), "5c39179b", 18.2026367],
    [
      "60 Hz and then a jittery 144 Hz",
      [...steadyTrace(60, 400), ...steadyTrace(144, 4000).map((ms, i) => ms + 6700 + (i % 2))],
      "d55ca750",
      0.3156942,
    ],
    ["59.94 Hz on a 1 ms timer", steadyTrace(59.94, 4000).map(Math.floor), "7c37459f", 1.1133859],
  ])("matches Godot's own timer code on %s", (_name, timestamps, hash, sumOfSquares) => {
    const { frames, steps } = runEngine("godot", timestamps);
    expect(createHash("sha1").update(steps.slice(1).join("")).digest("hex").slice(0, 8)).toBe(hash);
    expect(sum(frames.map(({ delta }) => delta ** 2))).toBeCloseTo(sumOfSquares, 6);
  });
});

describe.each(ENGINE_NAMES)("%s", (name) => {
  test.each([1, 0.3])("has a ledger that balances on every frame, at time scale %d", (timeScale) => {
    const loop = Object.assign(engineLoop(name), { timeScale });
    let simulated = 0;
    let maxError = 0;
    for (const timestamp of roughTrace(5)) {
      const { steps, stepSize } = loop.tick(timestamp);
      const { wall, ...entries } = loop.ledger;
      simulated += steps * stepSize;
      maxError = Math.max(
        maxError,
        Math.abs(wall - sum(Object.values(entries))),
        Math.abs(simulated - entries.simulated),
      );
    }
    expect(maxError).toBeLessThan(1e-7);
  });

  test("loses no time on a steady 60 Hz, and stands still at time scale 0", () => {
    const timestamps = steadyTrace(60, 1200);
    const loop = engineLoop(name);
    for (const timestamp of timestamps.slice(0, 601)) loop.tick(timestamp);
    const { simulated, clamped, dropped } = loop.ledger;
    // Up to one step may be pending, and the longest step is Unity's 20 ms.
    expect(Math.abs(simulated - 10)).toBeLessThan(0.021);
    expect(clamped + dropped).toBe(0);
    loop.timeScale = 0;
    expect(sum(timestamps.slice(601).map((timestamp) => loop.tick(timestamp).steps))).toBe(0);
  });

  test("has a clone that is independent of the original, and continues exactly as it does", () => {
    const timestamps = roughTrace(6, 800);
    const loop = engineLoop(name);
    for (const timestamp of timestamps.slice(0, 400)) loop.tick(timestamp);
    const clone = loop.clone();
    const remaining = timestamps.slice(400);
    const cloneFrames = remaining.map((timestamp) => clone.tick(timestamp));
    expect(remaining.map((timestamp) => loop.tick(timestamp))).toEqual(cloneFrames);
  });
});

test("an unknown engine or an invalid timestamp throws, and changes nothing", () => {
  expect(() => engineLoop("Phaser3")).toThrow(/engine must be one of phaser, .* not "Phaser3"/);
  expect(() => engineLoop("constructor")).toThrow(/engine must be one of .* not "constructor"/);
  const loop = engineLoop("pixi");
  loop.tick(0);
  expect(() => loop.tick(NaN)).toThrow("timestampMs must be a finite number, not NaN");
  expect(loop.tick(10).stepSize).toBe(0.01);
});
