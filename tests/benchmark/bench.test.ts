// These tests run the real contenders in worker threads. They check what is reported, and never how fast it is.
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { getNodeHarnessOptions } from "../../cli/io/machine.ts";
import { CONTENDERS as ALL_CONTENDERS, planCases, runBenchmark } from "../../web/benchmark/index.ts";
import { cli } from "../cli/helpers.ts";

const CONTENDERS = ALL_CONTENDERS.filter((contender) => contender !== "yours");
/** This is not a multiple of four, so the last SIMD vector is only partly used. */
const BODIES = 1501;
const SHORTEST_TIMING = { rounds: 1, roundMs: 1, addsRoundsIfNoisy: false };

async function runBriefly(planOptions, harnessOptions = {}) {
  const cases = await planCases({ bodies: [BODIES], ...planOptions });
  return runBenchmark(cases, { ...getNodeHarnessOptions(), ...SHORTEST_TIMING, ...harnessOptions });
}

describe("the harness", () => {
  // The harness throws if a contender computes a different result, or adds a note if the scene is custom.
  test.each(["swarm", "fountain", "springs", "orbits", "tunnel", "galaxy", "custom"])(
    "all seven contenders compute the same result for %s, and each gets a time",
    async (scene) => {
      const { results, notes } = await runBriefly({ scenes: [scene] });
      expect(results).toMatchObject(CONTENDERS.map((contender) => ({ scene, bodies: BODIES, contender })));
      for (const { nsPerBodyStep } of results) expect(nsPerBodyStep).toBeGreaterThan(0);
      expect(notes).toEqual([]);
    },
  );

  test.each(["swarm", "fountain"])(
    "in a whole frame of %s, js-tuned packs the same points as the kernels",
    async (scene) => {
      const { results } = await runBriefly({ scenes: [scene], frame: true });
      const contenders = CONTENDERS.filter((contender) => !["js-objects", "js-arrays"].includes(contender));
      expect(results).toMatchObject(contenders.map((contender) => ({ contender, frame: true })));
    },
  );

  test("cancelling during the second case keeps the results of the first", async () => {
    const cancellation = new AbortController();
    const onProgress = (_fractionDone, nextCase) => {
      if (nextCase?.bodies === 20) setTimeout(() => cancellation.abort());
    };
    const report = await runBriefly(
      { scenes: ["tunnel"], bodies: [10, 20, 30] },
      { signal: cancellation.signal, onProgress },
    );
    expect(report.cancelled).toBe(true);
    expect(report.results).toMatchObject(CONTENDERS.map((contender) => ({ contender, bodies: 10 })));
  });
});

describe("the bench command", () => {
  const SMALL_RUN = ["bench", "--scene", "swarm", "--bodies", String(BODIES), "--rounds", "3"];

  test("--json reports the machine and every round of every contender", () => {
    const { environment, results } = cli(...SMALL_RUN, "--json").json();
    expect(environment.engine).toMatch(/^Node \d+\./);
    const rounds = Array(3).fill(expect.any(Number));
    expect(results).toMatchObject(
      CONTENDERS.map((contender) => ({ scene: "swarm", bodies: BODIES, contender, rounds })),
    );
  });

  test("--frame prints a table of whole frames, and explains its terms", () => {
    const { status, stdout } = cli(...SMALL_RUN, "--frame");
    expect(status).toBe(0);
    expect(stdout).toMatch(/^ +Scene +Bodies +js +js-tuned +wasm +simd +simd-threads +Speedup of simd$/m);
    expect(stdout).toMatch(/^ +swarm, whole frame +1,501( +[\d.,]+ ±\d+%){5} /m);
    expect(stdout).toMatch(/^ +js-tuned +The fastest JavaScript that we could write/m);
    expect(stdout).toMatch(
      /^ +Scene +Bodies +Memory layout +Cheaper maths +WebAssembly +SIMD +Threads +In all$/m,
    );
    expect(stdout).toMatch(/^ +whole frame +One step, plus interpolating/m);
  });

  test("--show-js prints a module that --against times, and a loop that never ends is stopped", () => {
    const folder = mkdtempSync(join(tmpdir(), "timestep-lab-"));
    const mine = join(folder, "mine.js");
    const run = ["bench", "--source", "examples/scenes/flow.js", "--bodies", "1000", "--rounds", "3"];
    writeFileSync(mine, cli(...run, "--show-js").stdout);
    expect(cli(...run, "--against", mine, "--json").json().results).toMatchObject(
      ALL_CONTENDERS.map((contender) => ({ contender })),
    );
    writeFileSync(mine, "export default () => { x = ; };");
    expect(cli(...run, "--against", mine).stderr).toContain("mine.js: Line 1, column 28: Unexpected token.");
    writeFileSync(mine, "export default () => { for (;;); };");
    expect(cli(...run, "--against", mine)).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("mine.js: It was stopped after 8 s. Check for a loop that never ends."),
    });
    rmSync(folder, { recursive: true });
  });

  test("--show-js prints a built-in scene's rival, or says that it has none", () => {
    expect(cli("bench", "--scene", "orbits", "--show-js").stdout).toMatch(
      /function computeGravityFactor.*halfKick/s,
    );
    expect(cli("bench", "--scene", "fluid", "--show-js").stderr).toMatch(/no tuned JavaScript for fluid/);
  });

  test.each([
    ["--rounds", "2", "must be a number from 3 to 1,000, not 2."],
    ["--threads", "99", "must be a whole number from 1 to 32, not 99."],
    ["--bodies", "9M", "must be at most 4,000,000, the maximum for any scene, not 9,000,000."],
    ["--scene", "nope", "must be one of swarm, "],
  ])("a bad value for %s is reported under that flag", (flag, value, problem) => {
    expect(cli("bench", flag, value)).toMatchObject({
      status: 2,
      stderr: expect.stringContaining(`${flag} ${problem}`),
    });
  });
});
