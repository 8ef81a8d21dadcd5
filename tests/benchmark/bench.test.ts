import { expect, test } from "vitest";
import { thisMachine } from "../../cli/io/machine.ts";
import { verdictOn } from "../../web/benchmark/findings.ts";
import { checkAgreement, runBench } from "../../web/benchmark/harness.ts";
import { CONTENDERS, planCases } from "../../web/benchmark/plan.ts";
import { getScene } from "../../web/sim/options.ts";
import { SCENE_NAMES } from "../../web/sim/scenes/index.ts";
import { cli } from "../cli/helpers.ts";

test("the default plan covers every scene and integrator, from 100 to 4,000,000 bodies", async () => {
  const cases = await planCases();
  for (const [scene, { physics }] of SCENE_NAMES.map((scene) => [scene, getScene({ scene })])) {
    const planned = new Set(cases.filter((each) => each.scene === scene).map(({ integrator }) => integrator));
    expect(planned).toEqual(new Set(physics.integrators ?? [undefined]));
  }
  expect(cases.map(({ bodies }) => bodies)).toEqual(expect.arrayContaining([100, 4_000_000]));
  await expect(planCases({ scenes: ["galaxy"], bodies: [1e6] })).rejects.toThrow(/500,000/);
  expect((await planCases({ bodies: [1e6] })).map(({ scene }) => scene)).not.toContain("galaxy");
});

test.each(["swarm", "fountain", "springs", "orbits", "tunnel", "galaxy", "custom"])(
  "on %s all six contenders agree and are reported",
  (scene) => {
    const { environment, results } = cli(
      "bench",
      "--scene",
      scene,
      "--bodies",
      "1501",
      "--rounds",
      "3",
      "--json",
    ).json();
    expect(environment.engine).toMatch(/^Node/);
    expect(results).toEqual(
      CONTENDERS.map((contender) =>
        expect.objectContaining({ scene, bodies: 1501, contender, nsPerBodyStep: expect.any(Number) }),
      ),
    );
  },
);

test.each(["swarm", "fountain"])(
  "on a whole frame of %s, tuned JS packs the same points as the kernels",
  (scene) => {
    const { results } = cli(
      "bench",
      "--scene",
      scene,
      "--bodies",
      "1501",
      "--rounds",
      "3",
      "--frame",
      "--json",
    ).json();
    expect(results).toEqual(
      CONTENDERS.slice(1).map((contender) => expect.objectContaining({ contender, frame: true })),
    );
  },
);

test("a contender that disagrees is not timed", () => {
  const js = { hash: "a", positions: [1, 2] };
  const check = (other) => () => checkAgreement({ scene: "swarm", bodies: 1 }, ["js", "other"], [js, other]);
  expect(check({ positions: [1, 2.00001] })).not.toThrow();
  for (const other of [{ hash: "b", positions: [1, 2] }, { positions: [1, 2.01] }, { positions: [1, NaN] }])
    expect(check(other)).toThrow(/other disagrees/);
});

test("the ratio is against the fastest JavaScript, and says when that wins or it is noise", () => {
  const result = (contender, ...rounds) => ({ contender, rounds, nsPerBodyStep: rounds[1] });
  const against = (...simd) =>
    verdictOn([result("js", 90, 90, 90), result("js-tuned", 8, 8, 8), result("simd", ...simd)]);
  expect(against(2, 2, 2)).toBe("4.0× as fast as js-tuned");
  expect(against(16, 16, 16)).toBe("JS wins: js-tuned is 2.0× as fast");
  expect(against(6, 7, 10)).toMatch(/within noise/);
  expect(verdictOn([result("js", 90, 90, 90), result("simd", 2, 2, 2)])).not.toMatch(/×/);
});

test("cancelling keeps the cases that were finished", async () => {
  const cancel = new AbortController();
  const onProgress = (done) => done > 0 && setTimeout(() => cancel.abort(), 5);
  const report = await runBench(await planCases({ scenes: ["tunnel"], bodies: [10, 20, 30] }), {
    ...thisMachine(),
    signal: cancel.signal,
    onProgress,
  });
  expect(report.cancelled).toBe(true);
  expect(new Set(report.results.map(({ bodies }) => bodies))).toEqual(new Set([10]));
});
