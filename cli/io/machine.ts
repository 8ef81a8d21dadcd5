import { availableParallelism, cpus } from "node:os";
import workerScript from "virtual:script/web/benchmark/contender-worker.ts";
import type { HarnessOptions } from "../../web/benchmark/index.ts";
import { startThread } from "../../web/sim/index.ts";

/** The options that the benchmark harness needs in Node: how to start a worker, and what machine this is. */
export function getNodeHarnessOptions(): Pick<HarnessOptions, "startWorker" | "machine"> {
  const v8Version = process.versions.v8.split(".", 2).join(".");
  return {
    startWorker: () => startThread(workerScript),
    machine: {
      engine: `Node ${process.versions.node} (V8 ${v8Version})`,
      cpu: cpus()[0]?.model.trim() ?? process.arch,
      cores: availableParallelism(),
    },
  };
}
