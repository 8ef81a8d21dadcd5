// Each rule beside the engine's own package, on a screen and a timer that the test turns.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { afterAll, describe, expect, test, vi } from "vitest";
import { ENGINE_NAMES, ENGINES, engineLoop } from "../../web/engines/index.ts";
import { hitchTrace, roughTrace, steadyTrace } from "./traces.ts";

const require = createRequire(import.meta.url);
const folder = (path) => new URL(`../../node_modules/${path}`, import.meta.url);
const phaser = (path) => require(folder(`phaser/src/${path}.js`).pathname);

let nowMs = 0;
let waiting = [];
vi.spyOn(performance, "now").mockImplementation(() => nowMs);
vi.stubGlobal("requestAnimationFrame", (callback) => waiting.push(callback));
vi.stubGlobal("cancelAnimationFrame", () => {});
vi.stubGlobal("navigator", { userAgent: "" });
vi.stubGlobal("window", globalThis);
afterAll(() => {
  vi.restoreAllMocks();
  vi.unstubAllGlobals();
});

function showFrame(timestampMs) {
  nowMs = timestampMs;
  for (const callback of waiting.splice(0)) callback(timestampMs);
}

/** Each starts its engine, which then tells `update` every dt in ms, and `draw` any alpha. */
const STARTERS = {
  phaser(update) {
    new (phaser("core/TimeStep"))({}, {}).start((_time, ms) => update(ms));
  },
  arcade(update) {
    const world = new (phaser("physics/arcade/World"))({ sys: { scale: { width: 9, height: 9 } } }, {});
    world.add(new (phaser("physics/arcade/Body"))(world));
    world.on("worldstep", (seconds) => update(1000 * seconds));
    STARTERS.phaser((ms) => world.update(nowMs, ms));
  },
  async pixi(update) {
    const { Ticker } = await import("pixi.js");
    new Ticker().add(({ deltaMS }) => update(deltaMS)).start();
  },
  matter(update) {
    const { Common, Engine, Events, Runner } = require("matter-js");
    Common.logLevel = 0;
    const engine = Engine.create();
    Events.on(engine, "afterUpdate", ({ delta }) => update(delta));
    Runner.run(Runner.create(), engine);
  },
  mainloop(update, draw) {
    delete require.cache[require.resolve("mainloop.js")];
    const loop = require("mainloop.js").setUpdate(update).start();
    showFrame(nowMs);
    loop.setDraw(draw);
  },
  async three(update) {
    const timer = new (await import("three")).Timer();
    everyFrame((timestampMs) => update(1000 * timer.update(timestampMs).getDelta()));
  },
  async cannon(update, draw) {
    const world = new (await import("cannon-es")).World();
    world.addEventListener("postStep", () => update(1000 * world.dt));
    everyFrame((timestampMs, lastMs) => {
      world.step(1 / 60, (timestampMs - lastMs) / 1000, 10);
      draw(world.accumulator * 60);
    });
  },
  async excalibur(update) {
    const { Engine, StandardClock } = await import("excalibur");
    const stats = () => ({ reset() {}, duration: {}, graphics: {} });
    const nothing = () => {};
    const game = {
      scope: (run) => run(),
      emit: nothing,
      timescale: 1,
      stats: { prevFrame: stats(), currFrame: stats() },
      clock: new StandardClock({
        tick: (ms) => Engine.prototype._mainloop.call(game, ms),
        onFatalException(error) {
          throw error;
        },
      }),
      _update: update,
      _draw: nothing,
      _monitorPerformanceThresholdAndTriggerFallback: nothing,
    };
    game.clock.start();
  },
};

function everyFrame(run, lastMs = nowMs) {
  requestAnimationFrame((timestampMs) => {
    run(timestampMs, lastMs);
    everyFrame(run, timestampMs);
  });
}

const TRACES = {
  "a hitch": hitchTrace(),
  "a steady 60 Hz": steadyTrace(60, 600),
  "30 Hz on a 1 ms timer": steadyTrace(30, 600).map(Math.floor),
  ...Object.fromEntries([1, 2, 3, 4].map((seed) => [`rough trace ${seed}`, roughTrace(seed)])),
};

describe.each(Object.keys(STARTERS))("%s", (name) => {
  test.each(Object.keys(TRACES))("matches its package call for call on %s", async (trace) => {
    const stamps = TRACES[trace];
    const loop = engineLoop(name);
    const calls = [];
    let drawn = null;
    [nowMs, waiting] = [stamps[0], []];
    await STARTERS[name](
      (ms) => calls.push(ms),
      (alpha) => (drawn = alpha),
    );
    for (const [index, stamp] of stamps.entries()) {
      if (index > 0) showFrame(stamp);
      const { steps, stepSize, alpha } = loop.tick(stamp);
      expect(calls.splice(0), `frame ${index}`).toEqual(
        Array(steps).fill(expect.closeTo(1000 * stepSize, 8)),
      );
      if (drawn !== null) expect(alpha).toBeCloseTo(drawn, 8);
    }
  });

  test("names the version that was run", () => {
    const packages = {
      arcade: "phaser",
      pixi: "pixi.js",
      matter: "matter-js",
      mainloop: "mainloop.js",
      cannon: "cannon-es",
    };
    const { version } = JSON.parse(readFileSync(folder(`${packages[name] ?? name}/package.json`), "utf8"));
    expect(ENGINES[name]).toMatchObject({ version, basis: "run" });
  });
});

test("no other rule claims to have been run, but for GSAP, whose figures are tested instead", () => {
  expect(ENGINE_NAMES.filter((name) => ENGINES[name].basis === "run" && !(name in STARTERS))).toEqual([
    "gsap",
  ]);
});
