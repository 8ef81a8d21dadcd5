import { describe, expect, test } from "vitest";
import { createWorld, stress } from "../../web/index.ts";
import { parseExperiment } from "../../web/lab/experiment/parse.ts";
import { runMatrix } from "../../web/lab/stress/matrix.ts";
import { runExperiment } from "../../web/lab/stress/stress.ts";
import { getScene } from "../../web/sim/options.ts";
import { SCENE_NAMES } from "../../web/sim/scenes/index.ts";
import { after, distance } from "../sim/helpers.ts";

const IRREGULAR_DISPLAYS = [
  "30,jitter=8",
  "60,hitch=1000@0.5,timer=1",
  "144,timer=100",
  "59.94,switch=240@1",
  "60,cost=20",
];

describe.each(SCENE_NAMES)("%s", (scene) => {
  test("fixed steps are identical on any display, and equal plain stepping", async () => {
    const report = await stress({
      scene,
      bodies: 150,
      seconds: 4.5,
      stepping: "fixed",
      displays: ["144", ...IRREGULAR_DISPLAYS],
    });
    const world = await createWorld({ scene, bodies: 150 });
    world.step(1 / 60, 270);
    expect(report).toMatchObject({ verdict: "identical", spread: 0, partedAt: null });
    for (const lane of report.lanes) expect(lane).toMatchObject({ steps: 270, hash: world.hash() });
  });

  test("one step a frame is dependent", async () => {
    expect((await stress({ scene, bodies: 150, seconds: 3, stepping: "per-frame" })).verdict).toBe(
      "dependent",
    );
  });

  test("checkpoints between frames do not disturb a lane", async () => {
    // More bodies than are sampled, so that a part-step could be taken on the sampled ones alone.
    const bodies = 4200;
    const steps = getScene({ scene }).physics.coupled ? 12 : 185;
    const experiment = { scene, bodies, seconds: steps / 37, stepRate: 37, displays: ["23", "61"] };
    const world = await createWorld({ scene, bodies });
    world.step(1 / 37, steps);
    expect((await stress(experiment)).lanes[0].hash).toBe(world.hash());
  });
});

describe("the swarm under variable steps", () => {
  const swarm = (more) => stress({ bodies: 500, stepping: "variable", ...more });

  test("is close with decay, on steady and irregular displays", async () => {
    for (const displays of [undefined, IRREGULAR_DISPLAYS]) {
      const report = await swarm({ displays });
      expect(report.verdict).toBe("close");
      expect(report.spread).toBeLessThan(0.001);
      for (const { error } of report.lanes) expect(error).toBeLessThan(0.001);
    }
  });

  test.each([0.5, 3.9, 100])("is dependent with lerp over %f s", async (seconds) => {
    const report = await swarm({ smoothing: "lerp", seconds, params: { moving: false } });
    expect(report.verdict).toBe("dependent");
    expect(report.cause).toMatch(/Lerp/);
    expect(report.partedAt).toBeLessThanOrEqual(0.1);
  });

  test("has the spread that the closed form gives, whatever the body count", async () => {
    const options = { smoothing: "lerp", seconds: 2, displays: ["30", "60"], params: { moving: false } };
    const few = await swarm(options);
    const many = await swarm({ ...options, bodies: 50_000 });
    // 0.95^(30t) - 0.95^(60t) peaks at t = 0.45, at a quarter of the starting gap.
    expect(Math.abs(few.worstAt - 0.45)).toBeLessThan(0.06);
    const still = { bodies: 500, smoothing: "lerp", params: { factor: 1, moving: false } };
    const gap = distance(await after(still, 0, 1), await after(still, 1, 1));
    expect(few.spread / gap).toBeCloseTo(0.25, 2);
    expect(many.spread / few.spread).toBeCloseTo(1, 1);
  });

  test("is unstable with lerp × dt on long frames", async () => {
    const report = await swarm({ smoothing: "lerp-dt", params: { factor: 0.9 }, displays: ["60", "15"] });
    expect(report).toMatchObject({ verdict: "unstable", finding: expect.stringContaining("15 fps") });
  });

  test("fills the matrix", async () => {
    const matrix = await runMatrix(parseExperiment({ bodies: 100, seconds: 2, tolerance: 0.005 }));
    expect(matrix.map(({ verdict }) => verdict)).toEqual([
      ...["dependent", "dependent", "dependent"],
      ...["dependent", "dependent", "close"],
      ...["identical", "identical", "identical"],
    ]);
  });
});

test("time lost to the clamp is reported, and is no divergence", async () => {
  const { verdict, lanes } = await stress({ bodies: 9, seconds: 3, displays: ["60", "60,hitch=1000@2"] });
  expect(verdict).toBe("identical");
  expect(lanes[0]).toMatchObject({ frames: 180, timeLost: 0 });
  expect(lanes[1].ledger.clamped).toBeCloseTo(1 + 1 / 60 - 0.1, 6);
  expect(lanes[1].ledger.wall - lanes[1].timeLost).toBeCloseTo(3, 6);
});

test("a step's modelled cost settles at 6 steps a frame with the clamp, and spirals without", async () => {
  async function steps(maxDelta) {
    const { charts } = await runExperiment(
      parseExperiment({ bodies: 1, seconds: 20, maxDelta, displays: ["60,cost=20"] }),
    );
    return charts.find(({ title }) => title.includes("steps that cost 20 ms")).series[3].values.slice(0, -1);
  }
  expect(new Set((await steps(0.1)).slice(10))).toEqual(new Set([6]));
  const spiral = await steps(null);
  expect(spiral.at(-1)).toBeGreaterThan(100);
  expect(spiral).toEqual(spiral.toSorted((a, b) => a - b));
});

test("judder is what 60 steps on 144 Hz give, and interpolation removes it", async () => {
  const { lanes } = await stress({ bodies: 1, displays: [{ display: "144", interpolate: false }, "144"] });
  expect(lanes[0].judder).toBeCloseTo(Math.sqrt(1.4), 2);
  expect(lanes[1].judder).toBeLessThan(0.001);
});

test("recorded input reaches every lane alike, even on frames with no step", async () => {
  const input = [
    [0.503, "repel", 0, 3, 0, 0],
    [0.505, "none", 0, 0, 0, 0],
  ];
  const experiment = { scene: "fountain", bodies: 200, seconds: 1, displays: ["7", "1000"] };
  const withInput = await stress({ ...experiment, input });
  const withoutInput = await stress(experiment);
  expect(withInput.verdict).toBe("identical");
  expect(withInput.lanes[0].hash).not.toBe(withoutInput.lanes[0].hash);
});

test("a short capture repeats, a single display gets a second, and notes say so", async () => {
  const report = await stress({ bodies: 1, seconds: 1, displays: [{ display: "log", frameMs: [10, 30] }] });
  expect(report.lanes.map(({ frames }) => frames)).toEqual([50, 60]);
  expect(report.notes.join(" ")).toMatch(/60 fps was added.*repeats/);
});

test("a long run's charts stay small and keep a single hitch", async () => {
  const { charts } = await runExperiment(
    parseExperiment({ bodies: 1, seconds: 300, displays: ["144,hitch=500@123"] }),
  );
  for (const chart of charts) expect(chart.x.length).toBeLessThanOrEqual(600);
  expect(
    Math.max(...charts.find(({ title }) => title.includes("with a hitch")).series[0].values),
  ).toBeCloseTo(506.94, 1);
});

test.each([
  [{ sceen: "swarm" }, /unknown key, "sceen".*scene, source, bodies/],
  [{ stepping: "fxed" }, /"stepping" must be one of per-frame, variable, fixed, not "fxed"/],
  [{ seconds: 1e9 }, /"seconds" must be a number from 0.001 to 86,400/],
  [{ version: 3 }, /version 3, from a newer/],
  [{ displays: [] }, /at least one/],
  [{ displays: ["0"] }, /rate must be a number from 1 to 10,000/],
  [{ displays: ["60,jiter=2"] }, /"jiter" is not one of jitter/],
  [{ displays: ["60,hitch=100"] }, /needs one @SECOND/],
  [{ displays: [{ display: "60", steping: "fixed" }] }, /Lane 1 has an unknown key, "steping"/],
  [
    { displays: [{ display: "log", frameMs: [0, 0] }] },
    /A capture may average at most 10,000 frames a second/,
  ],
  [{ bodies: 4e6, displays: Array(5).fill("60") }, /20,000,000 bodies in all. The limit is 16,000,000/],
  [{ timeScale: 0 }, /would not end/],
  [
    {
      input: [
        [2, "none", 0, 0, 0, 0],
        [1, "none", 0, 0, 0, 0],
      ],
    },
    /order of time/,
  ],
  [[], /must be an object/],
])("%j is rejected with its cause", async (experiment, message) => {
  await expect(stress(experiment)).rejects.toThrow(message);
});
