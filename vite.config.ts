import { fileURLToPath } from "node:url";
import { defineConfig, type Plugin } from "vitest/config";
import { ISOLATION_HEADERS } from "./cli/io/isolation.ts";
import { createKernelPlugin } from "./scripts/kernels/plugin.ts";
import { createScriptPlugin } from "./scripts/script-plugin.ts";
import { createUplotLocalePlugin } from "./scripts/uplot-plugin.ts";

const root = fileURLToPath(new URL(".", import.meta.url));
const plugins = (): Plugin[] => [
  createKernelPlugin(root),
  createScriptPlugin(root, plugins),
  createUplotLocalePlugin(),
];

const LIBRARY_TESTS =
  "tests/{benchmark,diagnose/function,displays,engines,lab,lessons,sim,time,util}/**/*.test.ts";
/** Those of the library's tests that need the build, a browser or worker threads. */
const SLOW_LIBRARY_TESTS =
  "tests/{benchmark,diagnose/function,lab,sim,time}/**/{bench,check,engines,firefox,golden,recipes,threads}.test.ts";
const PRODUCT_TESTS = "tests/{cli,diagnose/page,examples,package,scripts,ui}/**/*.test.ts";

export default defineConfig({
  root: `${root}web`,
  base: "./",
  plugins: plugins(),
  server: { headers: ISOLATION_HEADERS },
  preview: { headers: ISOLATION_HEADERS },
  worker: { format: "es", plugins, rolldownOptions: { checks: { bundlerTimings: false } } },
  build: {
    outDir: `${root}dist/site`,
    emptyOutDir: true,
    // The kernels are inlined in hexadecimal, which gzip shrinks to an eighth.
    chunkSizeWarningLimit: 700,
    rolldownOptions: { checks: { bundlerTimings: false } },
  },
  test: {
    root,
    setupFiles: ["tests/setup.ts"],
    testTimeout: 120_000,
    hookTimeout: 300_000,
    // Each file may start a browser or threads of its own, so more workers would only compete for the cores.
    maxWorkers: 2,
    // An audit plays its runs in parallel, so a third at once would only make each wait longer.
    maxConcurrency: 2,
    projects: [
      {
        extends: true,
        root,
        test: {
          name: "quick",
          // These files share no state, and loading the simulation again for each would take a minute in all.
          isolate: false,
          include: [LIBRARY_TESTS, "tests/diagnose/*.test.ts"],
          exclude: [SLOW_LIBRARY_TESTS],
        },
      },
      { extends: true, root, test: { name: "slow", include: [PRODUCT_TESTS, SLOW_LIBRARY_TESTS] } },
    ],
  },
});
