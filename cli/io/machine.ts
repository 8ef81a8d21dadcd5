import { availableParallelism, cpus } from "node:os";
import script from "virtual:script/web/benchmark/contender.ts";
import type { HarnessOptions } from "../../web/benchmark/index.ts";
import { startThread } from "../../web/sim/index.ts";

/** What the benchmark harness needs to run in Node. */
export function thisMachine(): Pick<HarnessOptions, "spawn" | "machine"> {
  return {
    spawn: () => startThread(script),
    machine: {
      engine: `Node ${process.versions.node} (V8 ${process.versions.v8.split(".", 2).join(".")})`,
      cpu: cpus()[0]?.model.trim() ?? process.arch,
      cores: availableParallelism(),
    },
  };
}
