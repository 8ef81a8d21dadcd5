import { expect, test } from "vitest";
import { stress } from "../../web/index.ts";
import { TimeSeries } from "../../web/lab/comparison/index.ts";
import { parseExperiment, withFreshScene } from "../../web/lab/experiment/index.ts";
import { Playback } from "../../web/lab/playback/index.ts";
import {
  buildComparisonCharts,
  buildFrameChart,
  explainVerdict,
  WHOLE_RUN,
} from "../../web/lab/report/index.ts";
import { SCENE_NAMES } from "../../web/sim/index.ts";
import { buildFixUpdate } from "../../web/ui/page/applied-fix.ts";

function play(playback, seconds) {
  for (let frame = 0; frame < 50 * seconds; frame++) {
    playback.addFrame(20);
    playback.work();
  }
  return explainVerdict(playback.run);
}

test.each(SCENE_NAMES.filter((scene) => scene !== "custom"))(
  "%s opens on a bug even after another scene's fix, and one press of its own fix cures it",
  async (scene) => {
    const fixedBefore = parseExperiment({ stepping: "fixed", smoothing: "decay", displays: ["30", "144"] });
    const fresh = withFreshScene(fixedBefore, { scene });
    const playback = await Playback.create({ ...fresh, bodies: Math.min(fresh.bodies, 1000) });
    const bug = play(playback, 4);
    expect(bug.verdict, bug.finding).toMatch(/dependent|unstable/);
    await playback.change(buildFixUpdate(playback.experiment, bug.fix.changes));
    if (bug.verdict === "unstable") playback.restart();
    const fixed = play(playback, 8);
    expect(fixed.verdict, fixed.finding).toMatch(/close|identical/);
  },
);

test("lanes that all let bodies through the wall do not pass", async () => {
  const thin = { scene: "tunnel", bodies: 2000, seconds: 4, params: { thickness: 0.1 } };
  const report = await stress(thin);
  expect(report).toMatchObject({ verdict: "dependent", dependsOn: "step-rate", spread: 0 });
  // A body gets through unless a step ends inside the wall, so the share is the mean of 1 − thickness / step over the beams.
  const shares = Array.from({ length: 9 }, (_, beam) => 1 - (0.1 * 60) / (24 * (1 - (0.55 * beam) / 8)));
  const percent = Number(/agree, but ([\d.]+)% of the bodies got through/.exec(report.finding)[1]);
  expect(Math.abs(percent - (100 * shares.reduce((a, b) => a + b)) / 9)).toBeLessThan(4);
  expect((await stress({ ...thin, stepRate: 250 })).verdict).toBe("identical");
  expect((await stress({ ...thin, params: { thickness: 0.1, swept: true } })).verdict).toBe("identical");
});

const stressUpdate = (update, start = "") =>
  stress({
    source: `function start(b) { b.x = random(); b.y = random(); ${start} }\nfunction update(b, dt) { ${update} }`,
    bodies: 200,
    stepping: "variable",
  });

test.each([
  ["b.radius += 0.001;", "", "b.radius"],
  ["b.heat += 0.001;", "b.heat = 100;", "b.heat"],
  ["b.glow = lerp(b.glow, 1, 0.1);", "", "b.glow"],
])("every field counts: %s", async (update, start, measure) => {
  const report = await stressUpdate(update, start);
  expect(report).toMatchObject({ verdict: "dependent", measure });
  expect(report.finding).toContain(`diverge in ${measure} by`);
});

test.each([
  ["b.age = (b.age + dt) % 1;", ""],
  ["b.heat += 0.06 * dt;", "b.heat = 1;"],
  ["b.glow = damp(b.glow, 1, 3, dt);", ""],
])("a field that follows dt passes: %s", async (update, start) => {
  const report = await stressUpdate(update, start);
  expect(report.verdict, report.finding).toMatch(/close|identical/);
});

test.each(["fixed", "variable", "per-frame"])(
  "lanes that differ only in their integrator say so, under %s steps",
  async (stepping) => {
    const displays = ["euler", "rk4"].map((integrator) => ({ display: "60", integrator }));
    const report = await stress({ scene: "orbits", bodies: 100, stepping, displays });
    expect(report).toMatchObject({ verdict: "dependent", dependsOn: "integrator" });
  },
);

test("no two lanes have the same name", async () => {
  const { lanes } = await stress({ bodies: 10, seconds: 0.1, displays: ["60", "30", "60"] });
  expect(lanes.map(({ label }) => label)).toEqual(["60 fps (lane 1)", "30 fps", "60 fps (lane 3)"]);
});

test("a live run's charts hold all of it, and a thinned one keeps an early hitch", async () => {
  const playback = await Playback.create(parseExperiment({ bodies: 1, displays: ["144,hitch=300@1", "30"] }));
  play(playback, 40);
  expect(buildComparisonCharts(playback.run)[0].x.slice(0, 2)).toEqual([0, 0.1]);
  const [full, thinned] = [undefined, WHOLE_RUN].map((limit) => buildFrameChart(playback.run, 0, limit));
  expect(full.x).toHaveLength(playback.run.lanes[0].pacer.frames);
  expect(thinned.x.length).toBeLessThanOrEqual(WHOLE_RUN.max);
  expect(Math.max(...thinned.series[0].values)).toBeGreaterThan(300);
});

test("a series and its clones never see each other's later rows, and a very long one keeps its peak", () => {
  const series = new TimeSeries(2);
  series.push([0, 1]);
  const copy = series.clone();
  series.push([1, 2]);
  copy.push([1, 3]);
  expect([series.read()(1), copy.read()(1)]).toEqual([
    [1, 2],
    [1, 3],
  ]);
  for (let time = 2; time < 300_000; time++) series.push([time, time === 77_777 ? 9 : 0]);
  const read = series.read();
  expect(read(0).length).toBeLessThanOrEqual(2 ** 16);
  expect(read(0)[read(1).indexOf(9)]).toBe(77_777);
  expect(copy.read()(1)).toEqual([1, 3]);
});

test("a change of wind in a running cloth does not tear it", async () => {
  const experiment = { scene: "cloth", stepping: "variable", displays: ["30", "144"], params: { wind: 2 } };
  const playback = await Playback.create(parseExperiment(experiment));
  play(playback, 2);
  await playback.change({ params: { ...playback.experiment.params, wind: 2.1 } });
  play(playback, 2);
  for (const { worlds } of playback.run.lanes)
    expect(worlds.world.dynamics.measureAggregate(), "the sag, which a torn cloth lacks").not.toBeNaN();
});

test("after a rewind and a change, the strokes that were discarded are not replayed", async () => {
  const playback = await Playback.create(parseExperiment({ scene: "pile", bodies: 20, displays: ["60"] }));
  const draw = (y) => {
    for (const [tool, x] of [
      ["wall", -2],
      ["wall", 2],
      ["none", 0],
    ]) {
      playback.recordPointer({ tool, x, y, vx: 0, vy: 0 });
      play(playback, 0.1);
    }
  };
  draw(1);
  play(playback, 1);
  draw(2);
  playback.seek(800);
  playback.work();
  await playback.change({ stepping: "variable" });
  play(playback, 2);
  const listHeights = () => playback.setup.input.filter(([, tool]) => tool === "wall").map(([, , , y]) => y);
  expect(listHeights()).toEqual([1, 1]);
  await playback.change({ bodies: 30 });
  await playback.change({ params: { ...playback.experiment.params, start: "hourglass" } });
  expect(listHeights()).toEqual([1, 1]);
});

test.each([[["screen"]], [["30", "144"]]])(
  "a script of %j plays its hitch under the latest settings",
  async (displays) => {
    const playback = await Playback.create(parseExperiment({ bodies: 10, displays }));
    play(playback, 1);
    playback.addHitch(500);
    play(playback, 1);
    await playback.change({ maxDelta: 0.2 });
    const replay = await Playback.create(
      parseExperiment(JSON.parse(JSON.stringify(playback.toScript(true)))),
    );
    play(replay, 3);
    expect(replay.run.lanes[0].pacer.timeLost).toBeCloseTo(0.32, 1);
  },
);

const EPIDEMIC = `function start(b) { b.x = random(); b.y = random(); b.state = b.index % 50 === 0 ? 1 : 0; }
neighbours(0.06, (b, other) => { b.sick += other.state; });
function update(b, dt) { b.flicker = random(); if (b.state === 0 && random() < CHANCE) b.state = 1; }`;

test("a chance that is rolled once a step is named, also under a fixed step, with the mean that it changes", async () => {
  const run = (chance, stepping) =>
    stress({ source: EPIDEMIC.replace("CHANCE", chance), bodies: 1000, seconds: 2, stepping });
  const buggy = await run("0.02 * b.sick", "variable");
  expect(buggy.cause).toMatch(/^update changes b.state even when dt is 0.*Make the chance depend on dt/);
  expect(buggy.finding).toMatch(/the size of b.state averaged/);
  expect((await run("0.02 * b.sick", "fixed")).cause).toContain("The fixed step hides a bug");
  expect((await run("1 - Math.exp(-b.sick * dt)", "fixed")).cause).not.toContain("hides a bug");
});
