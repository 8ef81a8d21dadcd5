import { createHash } from "node:crypto";
import { describe, expect, test } from "vitest";
import { ENGINE_NAMES, engineLoop } from "../../web/engines/index.ts";
import { hitchTrace, roughTrace, steadyTrace } from "./traces.ts";

function run(name, stamps) {
  const loop = engineLoop(name);
  const frames = stamps.map((stamp) => loop.tick(stamp));
  return { frames, steps: frames.map(({ steps }) => steps), ledger: loop.ledger };
}
const total = (values) => values.reduce((sum, value) => sum + value, 0);

test.each([
  // Calls, game time, and the long frame's steps and their length, in ms.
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
  // ⌊(2000 + 250 + 833.3) / 15.625⌋ and ⌊(2000 + 333.3 + 833.3) / 20⌋ steps.
  ["bevy", 197, 3078.1, 16, 15.6],
  ["unity", 158, 3160, 16, 20],
])("%s through a 500 ms hitch", (name, ...expected) => {
  const { frames, steps, ledger } = run(name, hitchTrace());
  const [calls, timeMs, longSteps, longMs] = expected;
  expect([total(steps), steps[121]]).toEqual([calls, longSteps]);
  expect(1000 * ledger.simulated).toBeCloseTo(timeMs, 1);
  expect(1000 * frames[121].stepSize).toBeCloseTo(longMs, 1);
});

test("GSAP counts 501 ms as 33, and calls at most 240 times a second", () => {
  expect(run("gsap", hitchTrace(501)).ledger.simulated).toBeCloseTo(2.866, 9);
  expect(total(run("gsap", steadyTrace(1000, 1001)).steps)).toBe(240);
});

describe("Godot", () => {
  test("takes 8 steps of a long frame, and cuts the rest from that frame's delta too", () => {
    const { frames, ledger } = run("godot", [0, 512]);
    expect([frames[1].steps, ledger.dropped]).toEqual([8, expect.closeTo(22 / 60, 9)]);
    expect(frames[1].delta).toBeCloseTo(0.512 - 22 / 60, 9);
  });

  const forward = (stamps, now = 0) => stamps.map((ms, i) => (now += Math.max(ms - (stamps[i - 1] ?? 0), 0)));

  // From the timer of Godot 4.6.3, compiled by itself: a hash of every frame's steps, and the sum of the squared deltas.
  test.each([
    ["a rough trace", forward(roughTrace(1, 8000)), "85fbb9b8", 12.4820723],
    ["another", forward(roughTrace(2, 8000)), "5c39179b", 18.2026367],
    [
      "60 Hz and then an uneven 144",
      [...steadyTrace(60, 400), ...steadyTrace(144, 4000).map((ms, i) => ms + 6700 + (i % 2))],
      "d55ca750",
      0.3156942,
    ],
    ["59.94 Hz on a 1 ms timer", steadyTrace(59.94, 4000).map(Math.floor), "7c37459f", 1.1133859],
  ])("follows its timer on %s", (_name, stamps, hash, squares) => {
    const { frames, steps } = run("godot", stamps);
    expect(createHash("sha1").update(steps.slice(1).join("")).digest("hex").slice(0, 8)).toBe(hash);
    expect(total(frames.map(({ delta }) => delta ** 2))).toBeCloseTo(squares, 6);
  });
});

describe.each(ENGINE_NAMES)("%s", (name) => {
  test.each([1, 0.3])("has a ledger that balances on every frame, at time scale %d", (timeScale) => {
    const loop = Object.assign(engineLoop(name), { timeScale });
    let [simulated, worst] = [0, 0];
    for (const stamp of roughTrace(5)) {
      const { steps, stepSize } = loop.tick(stamp);
      const { wall, ...spent } = loop.ledger;
      simulated += steps * stepSize;
      worst = Math.max(
        worst,
        Math.abs(wall - total(Object.values(spent))),
        Math.abs(simulated - spent.simulated),
      );
    }
    expect(worst).toBeLessThan(1e-7);
  });

  test("loses no time on a steady 60 Hz, and stands still at time scale 0", () => {
    const stamps = steadyTrace(60, 1200);
    const loop = engineLoop(name);
    for (const stamp of stamps.slice(0, 601)) loop.tick(stamp);
    const { simulated, clamped, dropped } = loop.ledger;
    expect([Math.abs(simulated - 10) < 0.021, clamped + dropped]).toEqual([true, 0]);
    loop.timeScale = 0;
    expect(total(stamps.slice(601).map((stamp) => loop.tick(stamp).steps))).toBe(0);
  });

  test("has a clone that goes on alike, and by itself", () => {
    const stamps = roughTrace(6, 800);
    const loop = engineLoop(name);
    for (const stamp of stamps.slice(0, 400)) loop.tick(stamp);
    const rest = [loop.clone(), loop].map((each) => stamps.slice(400).map((stamp) => each.tick(stamp)));
    expect(rest[0]).toEqual(rest[1]);
  });
});

test("a wrong name or timestamp is refused by name, and changes nothing", () => {
  expect(() => engineLoop("Phaser3")).toThrow(/engine must be one of phaser, .* not "Phaser3"/);
  expect(() => engineLoop("constructor")).toThrow(RangeError);
  const loop = engineLoop("pixi");
  loop.tick(0);
  expect(() => loop.tick(NaN)).toThrow(/timestampMs/);
  expect(loop.tick(10).stepSize).toBe(0.01);
});
