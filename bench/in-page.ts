// Runs in the page before its own script, for browser.ts: times frames, kernels and GL calls from outside.
import { type BenchReport, type HarnessOptions, runBench } from "../web/lab/bench/harness.ts";
import type { Case } from "../web/lab/bench/plan.ts";
import { browserThread } from "../web/sim/ports.ts";

type Callable = (...args: unknown[]) => unknown;

let times = { frames: 0, kernels: 0, gl: 0 };

function timed(account: keyof typeof times, original: Callable): Callable {
  return function (this: unknown, ...args) {
    const began = performance.now();
    const result = original.apply(this, args);
    times[account] += performance.now() - began;
    return result;
  };
}

const request = requestAnimationFrame;
const { instantiate } = WebAssembly;
Object.assign(globalThis, {
  requestAnimationFrame: (callback: Callable) => request(timed("frames", callback)),
});
Object.assign(WebAssembly, {
  async instantiate(module: WebAssembly.Module, imports: WebAssembly.Imports) {
    const kernels = Object.entries((await instantiate(module, imports)).exports);
    return {
      exports: Object.fromEntries(
        kernels.map(([name, kernel]) => [name, timed("kernels", kernel as Callable)]),
      ),
    };
  },
});
for (const [name, { value }] of Object.entries(
  Object.getOwnPropertyDescriptors(WebGL2RenderingContext.prototype),
)) {
  if (typeof value === "function")
    Object.assign(WebGL2RenderingContext.prototype, { [name]: timed("gl", value as Callable) });
}

Object.assign(globalThis, {
  script: {
    takeTimes(): typeof times {
      const taken = times;
      times = { frames: 0, kernels: 0, gl: 0 };
      return taken;
    },
    bench(worker: string, cases: Case[], care: Partial<HarnessOptions>): Promise<BenchReport> {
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
    },
  },
});
