// Bundles one of the project's TypeScript programs with Vite, which also compiles the kernels, and then runs it.
// Usage: node scripts/run.js bench/checker.ts [ARGUMENTS...]
import { spawnSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { build } from "vite";

/** The bundle is inside node_modules, so that it can import the packages that were not bundled. */
const OUTPUT_FOLDER = "node_modules/.cache/run";

process.chdir(fileURLToPath(new URL("..", import.meta.url)));
const [entry, ...programArgs] = process.argv.slice(2);
await build({
  root: ".",
  configFile: "vite.config.ts",
  logLevel: "warn",
  build: {
    ssr: entry,
    outDir: OUTPUT_FOLDER,
    rolldownOptions: {
      checks: { bundlerTimings: false },
      output: { entryFileNames: "main.mjs", chunkFileNames: "[name].mjs" },
    },
  },
});
const nodeArgs = [`${OUTPUT_FOLDER}/main.mjs`, ...programArgs];
const { status } = spawnSync(process.execPath, nodeArgs, { stdio: "inherit" });
// There is no status if a signal killed the program.
process.exitCode = status ?? 1;
