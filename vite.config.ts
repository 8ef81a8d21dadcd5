import { fileURLToPath } from "node:url";
import { defineConfig, type Plugin } from "vitest/config";
import { ISOLATION_HEADERS } from "./cli/io/isolation.ts";
import { kernels } from "./scripts/kernels/plugin.ts";
import { scripts } from "./scripts/script-plugin.ts";
import { uplotLocale } from "./scripts/uplot-plugin.ts";

const root = fileURLToPath(new URL(".", import.meta.url));
const plugins = (): Plugin[] => [kernels(root), scripts(root, plugins), uplotLocale()];

const LIBRARY = "tests/{benchmark,diagnose/function,displays,engines,lab,lessons,sim,time,util}/**/*.test.ts";
const PRODUCT = "tests/{cli,diagnose/page,examples,package,scripts,ui}/**/*.test.ts";
/** Tests of the library that need the build, a browser or every core. */
const SLOW =
  "tests/{benchmark,diagnose/function,lab,sim,time}/**/{bench,check,engines,firefox,golden,recipes,threads}.test.ts";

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
    rolldownOptions: { checks: { bundlerTimings: false } },
  },
  test: {
    root,
    setupFiles: ["tests/setup.ts"],
    testTimeout: 120_000,
    hookTimeout: 300_000,
    projects: [
      { extends: true, root, test: { name: "quick", include: [LIBRARY], exclude: [SLOW], maxWorkers: 2 } },
      {
        extends: true,
        root,
        // Software WebGL fills every core, so these files take turns.
        test: { name: "whole", include: [PRODUCT, SLOW], maxWorkers: 1, sequence: { groupOrder: 1 } },
      },
    ],
  },
});
