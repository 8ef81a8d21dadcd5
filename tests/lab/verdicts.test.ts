import { expect, test } from "vitest";
import { createWorld, stress } from "../../web/index.ts";
import { describeSpread } from "../../web/lab/stress/summary.ts";
import { getScene } from "../../web/sim/options.ts";

test("a runner that a bug carries far away has not blown up", async () => {
  const hitching = { stepping: "variable", maxDelta: null, displays: ["60,hitch=2000@0.2", "60"] };
  expect((await stress({ scene: "race", ...hitching })).verdict).toBe("dependent");
  expect((await stress({ scene: "race", stepRate: 5000, seconds: 3 })).verdict).toBe("identical");
});

test("lanes that blow up together are said to be unstable at any frame rate", async () => {
  const report = await stress({ scene: "springs", bodies: 20, stepRate: 3 });
  expect([report.verdict, describeSpread(report)]).toEqual([
    "unstable",
    expect.stringMatching(/Every lane blows up in the same way/),
  ]);
});

test.each([["60"], [{ display: "60", stepRate: 60 }]])(
  "with no step in a lane, beside %j, there is no verdict",
  async (other) => {
    expect((await stress({ bodies: 9, seconds: 0.5, stepRate: 1, displays: ["30", other] })).verdict).toBe(
      "inconclusive",
    );
  },
);

test.each([
  ["frame-rate", { stepping: "variable", displays: ["20", "144"] }],
  ["integrator", { displays: ["60", { display: "60", integrator: "euler" }] }],
  ["smoothing", { scene: "swarm", stepRate: 20, displays: ["60", { display: "60", smoothing: "lerp" }] }],
  ["step-rate", { displays: ["60", { display: "60", stepRate: 15 }] }],
  ["game-loop", { displays: ["20", { display: "20", stepping: "variable" }] }],
])("lanes that differ in their %s are reported as dependent on that", async (dependsOn, options) => {
  const report = await stress({ scene: "springs", bodies: 20, seconds: 1, ...options });
  expect(report).toMatchObject({ verdict: "dependent", dependsOn });
});

test("a disc at restitution 1 keeps its height for ten minutes", async () => {
  const world = await createWorld({ scene: "pile", bodies: 1, params: { restitution: 1 } });
  const [dropped] = world.read().y;
  world.step(1 / 60, 600 * 60);
  const { y, vy } = world.read();
  expect((y[0] + vy[0] ** 2 / 20) / dropped).toBeCloseTo(1, 1);
});

test.each([
  [{ params: { substeps: 1 } }, /few substeps/],
  [{ stepRate: 1, maxDelta: null }, /coarse substeps/],
])("a pile that gains energy under %j is unstable", async (options, cause) => {
  expect(await stress({ scene: "pile", bodies: 2000, displays: ["30", "60"], ...options })).toMatchObject({
    verdict: "unstable",
    cause: expect.stringMatching(cause),
  });
});

test("a pile that the pointer throws about is not unstable", async () => {
  const input = [
    [1, "throw", 10, 3, 0, 80],
    [2, "none", 0, 0, 0, 0],
  ];
  expect((await stress({ scene: "pile", bodies: 500, seconds: 5, input })).verdict).toBe("identical");
});

test.each(["euler", "semi-implicit", "verlet", "rk4"])(
  "springs under %s grow just past the stable step shown, and not short of it",
  async (integrator) => {
    for (const params of [
      { stiffness: 400, damping: 3 },
      { stiffness: 20, damping: 20 },
    ]) {
      const [shown] = Object.values(
        getScene({ scene: "springs" }).explanation.derived(1, { integrator, params }),
      );
      const sizes = [];
      for (const factor of [0.9, 1.1]) {
        const world = await createWorld({ scene: "springs", bodies: 1, integrator, params });
        const dt = (factor * Number(/[\d.]+/.exec(shown))) / 1000;
        world.step(dt, Math.floor(5.9 / dt));
        const { y, vy } = world.read();
        sizes.push(Math.hypot(y[0], vy[0] / Math.sqrt(params.stiffness)));
      }
      expect([sizes[0] < 1, sizes[1] > 1]).toEqual([true, true]);
    }
  },
);

test("the step that the tunnel calls safe lets nothing through", async () => {
  const params = { speed: 24, thickness: 0.42, swept: false };
  const dt = Number(/([\d.]+) ms/.exec(getScene({ scene: "tunnel" }).explanation.hint({ params }))[1]) / 1000;
  const world = await createWorld({ scene: "tunnel", params });
  world.step(dt, Math.floor(3.9 / dt));
  expect(world.read().x.filter((x) => x > 0)).toHaveLength(0);
});
