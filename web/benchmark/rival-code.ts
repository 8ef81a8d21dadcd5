// The code of `js-tuned`, for people who want to check it or beat it. It is the text that runs.
import { compileProgram } from "../sim/compiler/index.ts";
import type { SceneName } from "../sim/index.ts";
import { findRegion } from "../util/text/index.ts";
import fountain from "./baselines/fountain.ts?raw";
import galaxy from "./baselines/galaxy.ts?raw";
import orbits from "./baselines/orbits.ts?raw";
import springs from "./baselines/springs.ts?raw";
import swarm from "./baselines/swarm.ts?raw";
import tunnel from "./baselines/tunnel.ts?raw";
import type { BenchmarkCase } from "./case.ts";
import { listContenderConfigs } from "./contenders.ts";
import { generateBaseline } from "./generated/index.ts";

const BASELINE_SOURCES: Partial<Record<SceneName, string>> = {
  swarm,
  fountain,
  springs,
  orbits,
  tunnel,
  galaxy,
};

/** Returns undefined if the case has no `js-tuned`. */
export function getRivalCode(benchmarkCase: BenchmarkCase): string | undefined {
  const { scene, source, integrator, frame } = benchmarkCase;
  if (!listContenderConfigs(benchmarkCase, 1).some(({ contender }) => contender === "js-tuned"))
    return undefined;
  if (source !== undefined) return generateBaseline(compileProgram(source), integrator, "js-tuned");
  const file = BASELINE_SOURCES[scene] as string;
  const heading = `// js-tuned for ${scene}. Each replaceKernel gives the loop that stands in for one kernel, and
// Column is Float32Array or Float64Array, whichever is faster.`;
  const parts = [heading, findRegion(file, "shared"), findRegion(file, frame ? "tuned frame" : "tuned")];
  return `${parts.filter(Boolean).join("\n\n")}\n`;
}
