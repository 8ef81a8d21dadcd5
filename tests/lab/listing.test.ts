// Runs the code that the inspector shows, and checks it against the lane.
import { describe, expect, test } from "vitest";
import { ENGINE_NAMES, engineLoop } from "../../web/engines/index.ts";
import { loadExperiment } from "../../web/lab/experiment/index.ts";
import { traceFrame, writeLoop, writeStep } from "../../web/lab/listing/index.ts";
import { Playback } from "../../web/lab/playback/index.ts";
import { simulate } from "../../web/sim/index.ts";
import { ShapeTransform } from "../../web/sim/scenes/swarm-targets.ts";
import { spring } from "../../web/time/index.ts";
import { canSnap, recordFrame } from "../../web/time/snapping.ts";

/** Runs some code with the given names in scope, and returns the value of `result`. */
const evaluate = (code, names, result) =>
  new Function(...Object.keys(names), `${code}\nreturn ${result};`)(...Object.values(names));

describe("the loop", () => {
  const JITTERY = "60,jitter=3,hitch=400@0.5";
  test.each([
    { displays: ["45"] },
    { displays: ["144"], stepRate: 50, snap: false, interpolate: false },
    { displays: [JITTERY] },
    { displays: [JITTERY], maxDelta: null, maxSteps: 3, snap: false },
    { displays: [JITTERY], timeScale: 0.3, stepRate: 200 },
    { displays: [JITTERY], stepping: "variable" },
    { displays: [JITTERY], stepping: "variable", maxDelta: null, timeScale: 2 },
    { displays: [JITTERY], stepping: "per-frame", timeScale: 0.5 },
    ...ENGINE_NAMES.map((engine) => ({ displays: [JITTERY], engine })),
  ])("takes the lane's steps, and has the values that the trace shows, with %j", async (settings) => {
    const playback = await Playback.create(
      await loadExperiment({ scene: "springs", bodies: 1, ...settings }),
    );
    const { timing } = playback.run.lanes[0].pacer;
    const { lines, roles } = writeLoop(timing);
    const stats = { frames: 0, delta: 0, smoothDelta: 0, jitter: 0 };
    const seen = { steps: [], alpha: 1 };
    const loop = evaluate(
      `${lines.join("\n")}\nfunction isJustShort() { return snaps(accumulator, dt); }`,
      {
        engineLoop,
        stepEveryBody: (dt) => seen.steps.push(dt),
        draw: (alpha = 1) => Object.assign(seen, { alpha }),
        snaps(accumulator, dt) {
          const due = Math.max(Math.floor((accumulator + 1e-8) / dt), 0);
          return canSnap(stats, due + 1, due, accumulator, dt, timing.timeScale);
        },
      },
      `{ frame, getAccumulator: () => typeof accumulator === "number" ? accumulator : undefined }`,
    );
    if (timing.engine) loop.frame(0);

    for (let frame = 0; frame < 90; frame++) {
      playback.seekBy("frames", 1);
      playback.work();
      const { pacer } = playback.run.lanes[0];
      const { unscaledDelta, delta, steps, stepSize } = pacer.frame;
      seen.steps = [];
      recordFrame(stats, delta, timing.stepRate);
      loop.frame(timing.engine ? pacer.display.readTimer(pacer.frameMs) : unscaledDelta);
      expect(seen.steps).toEqual(Array(steps).fill(expect.closeTo(stepSize, 9)));

      const trace = traceFrame(pacer);
      expect(trace.filter(({ role }) => role === "step")).toHaveLength(steps);
      for (const { role } of trace) expect(lines[roles[role]], role).toBeDefined();
      expect(trace.at(-1).alpha).toBeCloseTo(seen.alpha, 5);
      expect(trace.at(-1).accumulator ?? -1).toBeCloseTo(loop.getAccumulator() ?? -1, 7);
      if (trace[0].role === "fill") expect(trace[0].accumulator).toBeGreaterThan(delta - stepSize);
    }
  });
});

describe("the step", () => {
  const DT = 1 / 40;
  const STEPS = 24;
  const TRACKS = ["no dt", "dt twice", "speed × dt", "friction per frame", "friction per second", "jump"];
  const SOURCE = `const k = param(9, 0, 20);
wrap(-1, 1, -1, 1);
function start(b) { b.x = random(); b.vy = 3; b.age = 0; }
function force(b, time) { b.ax = -k * b.x - b.vx / 2 + Math.sin(3 * time); }
function update(b, dt, time) { b.age += dt * time; b.vx += b.age * dt; }`;
  const INTEGRATORS = ["euler", "semi-implicit", "verlet", "rk4"];
  const withEach = (integrators, options) => integrators.map((integrator) => ({ ...options, integrator }));

  function findTarget(b, time) {
    const transform = Object.assign(new ShapeTransform(), { time });
    transform.update();
    const { xx, xy, centreX, yx, yy, yz, centreY } = transform;
    return {
      x: xx * b.shapeX + xy * b.shapeY + centreX,
      y: yx * b.shapeX + yy * b.shapeY + yz * b.shapeZ + centreY,
    };
  }

  test.each([
    ...["lerp", "lerp-dt", "decay"].map((smoothing) => ({ scene: "swarm", smoothing })),
    { scene: "swarm", params: { readsOnce: true } },
    ...withEach([...INTEGRATORS, "exact"], { scene: "springs", bodies: 20 }),
    ...withEach([...INTEGRATORS, "exact"], { scene: "fountain", bodies: 40 }),
    ...withEach([...INTEGRATORS, "exact"], { scene: "race", bodies: 6 }),
    { scene: "race", bodies: 6, params: { corrected: true } },
    ...withEach(INTEGRATORS, { scene: "orbits" }),
    ...[true, false].map((swept) => ({ scene: "tunnel", bodies: 200, params: { swept, thickness: 0.2 } })),
    ...withEach(INTEGRATORS, { source: SOURCE }),
  ])("moves each body as the lane does, with %j", async (options) => {
    const world = await simulate({ bodies: 30, ...options });
    const { code, isOutline } = writeStep({ scene: "custom", ...options }, world.scene, world.settings);
    expect(isOutline).toBe(false);
    const wrapAtEdges = (b) => Object.assign(b, { y: b.y - 2 * Math.floor((b.y + 1) / 2) });
    const step = evaluate(
      code,
      { findTarget, spring, wrapAtEdges, param: (value) => value, wrap() {} },
      "step",
    );
    const columns = Object.entries(world.arrays).filter(([, values]) => values.length === world.count);
    const bodies = Array.from({ length: world.count }, (_, i) => ({
      ...Object.fromEntries(columns.map(([name, values]) => [name.replace("b.", ""), values[i]])),
      row: i,
      track: TRACKS[i],
      floor: world.arrays.y[i],
    }));
    for (let i = 0; i < STEPS; i++) for (const b of bodies) step(b, DT, i * DT);
    world.step(DT, STEPS);

    // The fountain launches its oldest particles again, which is not part of a body's step.
    const relaunched = options.scene === "fountain" ? Math.ceil(world.arrays.spawnCounts[0]) : 0;
    expect(relaunched).toBeLessThan(world.count / 2);
    for (const [i, b] of [...bodies.entries()].slice(relaunched))
      for (const axis of ["x", "y"])
        expect((b[axis] - world.arrays[axis][i]) / (1 + Math.abs(b[axis])), `${axis} of ${i}`).toBeCloseTo(
          0,
          3,
        );
  });
});
