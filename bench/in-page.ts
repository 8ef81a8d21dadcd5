// The benchmark harness as a script, for browser.ts to run in a page.
import { type BenchReport, type Case, type HarnessOptions, runBench } from "../web/benchmark/index.ts";
import { browserThread } from "../web/sim/runtime/threads/browser-thread.ts";

export function bench(worker: string, cases: Case[], care: Partial<HarnessOptions>): Promise<BenchReport> {
  const machine = {
    engine: navigator.userAgent,
    cpu: navigator.platform,
    cores: navigator.hardwareConcurrency,
  };
  return runBench(cases, {
    ...care,
    machine,
    spawn: () => browserThread(new Worker(worker, { type: "module" })),
  });
}
