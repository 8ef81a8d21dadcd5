import { fileURLToPath } from "node:url";
import { defineConfig, type Plugin } from "vitest/config";
import { ISOLATION_HEADERS } from "./cli/isolation.ts";
import { kernels } from "./scripts/kernels/plugin.ts";
import { scripts } from "./scripts/script-plugin.ts";
import { uplotLocale } from "./scripts/uplot-plugin.ts";

const root = fileURLToPath(new URL(".", import.meta.url));
const plugins = (): Plugin[] => [kernels(root), scripts(root, plugins), uplotLocale()];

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
    include: ["tests/**/*.test.ts"],
    setupFiles: ["tests/setup.ts"],
    // Software WebGL fills every core, so files take turns.
    fileParallelism: false,
    testTimeout: 120_000,
    hookTimeout: 300_000,
  },
});
