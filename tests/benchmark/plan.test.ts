import { expect, test } from "vitest";
import { planCases } from "../../web/benchmark/index.ts";
import { getScene, SCENE_NAMES } from "../../web/sim/index.ts";

test.each(SCENE_NAMES)("the default plan times every integrator of %s", async (scene) => {
  const cases = (await planCases()).filter((benchmarkCase) => benchmarkCase.scene === scene);
  const planned = new Set(cases.map(({ integrator }) => integrator));
  expect(planned).toEqual(new Set(getScene({ scene }).physics.integrators ?? [undefined]));
});

test("the default plan ranges from 100 to 4,000,000 bodies", async () => {
  const bodyCounts = (await planCases()).map(({ bodies }) => bodies);
  expect(bodyCounts).toEqual(expect.arrayContaining([100, 4_000_000]));
});

test("too many bodies for a scene is an error if the user named the scene", async () => {
  await expect(planCases({ scenes: ["galaxy"], bodies: [1_000_000] })).rejects.toThrow(
    "from 1 to 500,000 in the galaxy scene",
  );
});

test("a run over every scene skips those that cannot have that many bodies", async () => {
  const scenes = (await planCases({ bodies: [1_000_000] })).map(({ scene }) => scene);
  expect(scenes).toContain("swarm");
  expect(scenes).not.toContain("galaxy");
});

test("an integrator that no scene has is named in the error", async () => {
  await expect(planCases({ integrators: ["leapfrog"] })).rejects.toThrow(
    /^The integrator must be one of .*, not "leapfrog"\.$/,
  );
});
