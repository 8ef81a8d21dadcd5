import { expect, test } from "vitest";
import { createWorld, stress } from "../../web/index.ts";
import { buildAccuracyTable, explainAccuracy, measureAccuracy } from "../../web/lab/accuracy/index.ts";
import { loadExperiment } from "../../web/lab/experiment/index.ts";
import { Playback } from "../../web/lab/playback/index.ts";
import { runExperiment } from "../../web/lab/stress/index.ts";
import { compileScene } from "../../web/sim/scenes/custom/index.ts";

const measure = async (input) => measureAccuracy(await loadExperiment(input));
const SPRING = "function start(b) { b.x = 1 + random(); } function force(b) { b.ax = -36 * b.x; }";

test.each([
  { scene: "springs" },
  { scene: "springs", seed: 2, params: { stiffness: 3000, damping: 0 } },
  { scene: "orbits" },
  { source: SPRING },
  // The bug in update must not be blamed on the integrator.
  { source: `${SPRING} function update(b) { b.vx *= 0.9; }` },
])("the integrators have the orders 1, 1, 2 and 4 with %j", async (input) => {
  const { integrators } = await measure(input);
  for (const [i, order] of [1, 1, 2, 4].entries())
    expect(Math.abs(integrators[i].order - order)).toBeLessThan(0.06 * order + 0.02);
});

test("the stability limits and the growth in a step are the closed forms'", async () => {
  const report = await measure({ source: SPRING });
  const [euler, , , rk4] = report.integrators;
  expect(report.integrators.map(({ stabilityLimit }) => stabilityLimit)).toEqual([0, 2, 2, 2.83]);
  expect(report.omega).toBe(6);
  expect(buildAccuracyTable(report)[2]).toEqual(["semi-implicit", "1.0", "ω·dt = 2.00", "0.33 s"]);
  for (const [i, h] of report.omegaDts.entries()) {
    expect(euler.growth[i]).toBeCloseTo(Math.hypot(1, h), 2);
    expect(rk4.growth[i]).toBeCloseTo(Math.sqrt(1 - h ** 6 / 72 + h ** 8 / 576), 2);
  }
});

test("a floor is not taken for a spring, and an integrator that is exact under gravity gets no order", async () => {
  const report = await measure({ scene: "race" });
  expect(report.omega).toBeNull();
  expect(report.integrators.map(({ order }) => order && Math.round(order))).toEqual([1, 1, null, null]);
});

test("a force with a jump is named as the cause of a low order, and a scene with no force is refused", async () => {
  const source = "function start(b) { b.x = 0.2 + random(); } function force(b) { b.ax = b.x > 0 ? -5 : 5; }";
  expect(explainAccuracy(await measure({ source })).join()).toContain("a jump or a kink");
  await expect(measure({ scene: "pile" })).rejects.toThrow("no force to integrate");
});

async function readDrift(input) {
  const { charts } = await runExperiment(
    await loadExperiment({ bodies: 100, seconds: 1, displays: ["60"], ...input }),
  );
  return charts.find(({ title }) => title.startsWith("Energy"))?.series[0].values;
}

test("a source's energy is charted, and under Euler's method it grows by 1 + (ω·dt)² in each step", async () => {
  const source = `${SPRING} function energy(b) { return (b.vx ** 2 + 36 * b.x ** 2) / 2; }`;
  expect((await readDrift({ source, integrator: "euler" })).at(-1)).toBeCloseTo(100 * (1.01 ** 60 - 1), 1);
  expect(await readDrift({ source: SPRING })).toBeUndefined();
});

test("a potential between neighbours is summed at the present positions, and leaves the run's bits alone", async () => {
  const pairs = `function start(b) { b.x = 0.5 * b.index; }
neighbours(9, (b, other, dx) => { b.pull += 18 * dx; b.potential += 4.5 * dx * dx; });
function force(b) { b.ax = b.pull; }`;
  const source = `${pairs} function energy(b) { return b.vx ** 2 / 2 + b.potential; }`;
  expect((await readDrift({ source, bodies: 2, integrator: "euler" })).at(-1)).toBeCloseTo(
    100 * (1.01 ** 60 - 1),
    1,
  );
  for (const integrator of ["semi-implicit", "verlet", "rk4"]) {
    const getHash = async (text) =>
      (await stress({ source: text, bodies: 9, seconds: 1, integrator })).lanes[0].hash;
    expect(await getHash(source)).toBe(await getHash(pairs));
  }
});

test("a helper that happens to be named energy still runs, and an energy that cannot be charted says why", async () => {
  const world = await createWorld({
    source: "function energy(v) { return v * v; } function start(b) { b.x = energy(3); }",
    bodies: 1,
  });
  expect(world.view().x[0]).toBe(9);
  expect(
    compileScene(`${SPRING} function energy(b) { return b.mass; }`).explanation.warnings.join(),
  ).toContain("Nothing sets b.mass");
});

test("a followed body has a point at each step, the exact path beside it, and the same bits as ever", async () => {
  const experiment = await loadExperiment({
    scene: "springs",
    bodies: 1,
    params: { damping: 0 },
    displays: ["20"],
  });
  const [followed, plain] = [await Playback.create(experiment), await Playback.create(experiment)];
  for (const playback of [followed, plain]) {
    playback.seekBy("steps", 30);
    playback.work();
  }
  followed.follow(0, true);
  followed.work();
  const { world, traces } = followed.run.lanes[0].worlds;
  expect(world.bodies.hash()).toBe(plain.run.lanes[0].worlds.world.bodies.hash());
  expect(traces.steps.points.map(({ time }) => time)).toEqual(
    Array.from({ length: 31 }, (_, i) => expect.closeTo(i / 60, 7)),
  );
  expect(traces.exact.points).toHaveLength(61);
  for (const { time, fields } of traces.exact.points) expect(fields.y).toBeCloseTo(Math.cos(20 * time), 4);

  followed.seekBy("steps", -10);
  followed.work();
  expect(traces.steps.points).toHaveLength(21);
  expect(traces.steps.points.at(-1).fields.y).toBe(world.arrays.y[0]);
});

test("the longest stable step in a scene allows for its damping", async () => {
  const { integrators } = await measure({
    source: "function start(b) { b.x = 1; } function force(b) { b.ax = -40 * b.x - 8 * b.vx; }",
  });
  expect(integrators[0].longestStableStep).toBeCloseTo(8 / 40, 2);
  expect(integrators[1].longestStableStep).toBeCloseTo((Math.sqrt(64 + 4 * 40) - 8) / 40, 2);
});
