// The benchmark harness as a script, which browser.ts injects into a page.
import {
  type BenchmarkCase,
  type BenchmarkReport,
  type HarnessOptions,
  runBenchmark,
} from "../web/benchmark/index.ts";
import { browserThread } from "../web/sim/runtime/threads/browser-thread.ts";
import { getBrowserInfo } from "../web/ui/benchmark/browser-info.ts";

export function runInPage(
  workerUrl: string,
  cases: BenchmarkCase[],
  options: Partial<HarnessOptions>,
): Promise<BenchmarkReport> {
  return runBenchmark(cases, {
    ...options,
    machine: getBrowserInfo(),
    startWorker: () => browserThread(new Worker(workerUrl, { type: "module" })),
  });
}
