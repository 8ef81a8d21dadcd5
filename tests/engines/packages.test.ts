// Compares each model with the engine's real npm package, under a fake requestAnimationFrame and timer.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { afterAll, describe, expect, test, vi } from "vitest";
import { ENGINE_NAMES, ENGINES, engineLoop } from "../../web/engines/index.ts";
import { hitchTrace, roughTrace, steadyTrace } from "./traces.ts";

const require = createRequire(import.meta.url);
const resolveInPackages = (path) => new URL(`../../node_modules/${path}`, import.meta.url);
const requirePhaser = (path) => require(resolveInPackages(`phaser/src/${path}.js`).pathname);

let nowMs = 0;
let frameCallbacks = [];
vi.spyOn(performance, "now").mockImplementation(() => nowMs);
vi.stubGlobal("requestAnimationFrame", (callback) => frameCallbacks.push(callback));
vi.stubGlobal("cancelAnimationFrame", () => {});
vi.stubGlobal("navigator", { userAgent: "" });
vi.stubGlobal("window", globalThis);
afterAll(() => {
  vi.restoreAllMocks();
  vi.unstubAllGlobals();
});

function showFrame(timestampMs) {
  nowMs = timestampMs;
  for (const callback of frameCallbacks.splice(0)) callback(timestampMs);
}

/** Each function starts an engine, which then calls `update` with every dt in ms, and `draw` with any alpha. */
const STARTERS = {
  phaser(update) {
    const TimeStep = requirePhaser("core/TimeStep");
    new TimeStep({}, {}).start((_time, ms) => update(ms));
  },
  arcade(update) {
    const World = requirePhaser("physics/arcade/World");
    const Body = requirePhaser("physics/arcade/Body");
    const world = new World({ sys: { scale: { width: 9, height: 9 } } }, {});
    world.add(new Body(world));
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
    // MainLoop.js is a singleton, so each test needs a fresh copy.
    delete require.cache[require.resolve("mainloop.js")];
    const loop = require("mainloop.js").setUpdate(update).start();
    showFrame(nowMs);
    loop.setDraw(draw);
  },
  async three(update) {
    const { Timer } = await import("three");
    const timer = new Timer();
    onEveryFrame((timestampMs) => update(1000 * timer.update(timestampMs).getDelta()));
  },
  async cannon(update, draw) {
    const { World } = await import("cannon-es");
    const world = new World();
    world.addEventListener("postStep", () => update(1000 * world.dt));
    onEveryFrame((timestampMs, lastMs) => {
      world.step(1 / 60, (timestampMs - lastMs) / 1000, 10);
      draw(world.accumulator * 60);
    });
  },
  async excalibur(update) {
    const { Engine, StandardClock } = await import("excalibur");
    const createStats = () => ({ reset() {}, duration: {}, graphics: {} });
    const noop = () => {};
    // A real Engine needs a canvas, so its main loop runs on a stub with only the members that it uses.
    const game = {
      scope: (run) => run(),
      emit: noop,
      timescale: 1,
      stats: { prevFrame: createStats(), currFrame: createStats() },
      clock: new StandardClock({
        tick: (ms) => Engine.prototype._mainloop.call(game, ms),
        onFatalException(error) {
          throw error;
        },
      }),
      _update: update,
      _draw: noop,
      _monitorPerformanceThresholdAndTriggerFallback: noop,
    };
    game.clock.start();
  },
};

function onEveryFrame(run, lastMs = nowMs) {
  requestAnimationFrame((timestampMs) => {
    run(timestampMs, lastMs);
    onEveryFrame(run, timestampMs);
  });
}

const ENGINES_WITH_ALPHA = ["mainloop", "cannon"];

const TRACES = {
  "a hitch": hitchTrace(),
  "a steady 60 Hz": steadyTrace(60, 600),
  "30 Hz on a 1 ms timer": steadyTrace(30, 600).map(Math.floor),
  ...Object.fromEntries([1, 2, 3, 4].map((seed) => [`rough trace ${seed}`, roughTrace(seed)])),
};

describe.each(Object.keys(STARTERS))("%s", (name) => {
  test.each(Object.keys(TRACES))("matches its package call for call on %s", async (trace) => {
    const timestamps = TRACES[trace];
    const loop = engineLoop(name);
    const engineStepsMs = [];
    let engineAlpha = null;
    nowMs = timestamps[0];
    frameCallbacks = [];
    await STARTERS[name](
      (ms) => engineStepsMs.push(ms),
      (alpha) => (engineAlpha = alpha),
    );
    for (const [index, timestamp] of timestamps.entries()) {
      if (index > 0) showFrame(timestamp);
      const { steps, stepSize, alpha } = loop.tick(timestamp);
      expect(engineStepsMs.splice(0), `frame ${index}`).toEqual(
        Array(steps).fill(expect.closeTo(1000 * stepSize, 8)),
      );
      if (engineAlpha !== null) expect(alpha).toBeCloseTo(engineAlpha, 8);
    }
    expect(engineAlpha !== null).toBe(ENGINES_WITH_ALPHA.includes(name));
  });

  test("lists the version that is installed", () => {
    const packages = {
      arcade: "phaser",
      pixi: "pixi.js",
      matter: "matter-js",
      mainloop: "mainloop.js",
      cannon: "cannon-es",
    };
    const { version } = JSON.parse(
      readFileSync(resolveInPackages(`${packages[name] ?? name}/package.json`), "utf8"),
    );
    expect(ENGINES[name]).toMatchObject({ version, basis: "run" });
  });
});

test('every engine whose basis is "run" is compared here, except GSAP, which uses recorded values', () => {
  expect(ENGINE_NAMES.filter((name) => ENGINES[name].basis === "run" && !(name in STARTERS))).toEqual([
    "gsap",
  ]);
});
