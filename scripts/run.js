// Bundles one of the project's TypeScript programs, kernels included, and runs it: node scripts/run.js bench/peers.ts
import { spawnSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { build } from "vite";

process.chdir(fileURLToPath(new URL("..", import.meta.url)));
const [entry, ...args] = process.argv.slice(2);
const outDir = "node_modules/.cache/run";
await build({
  root: ".",
  configFile: "vite.config.ts",
  logLevel: "warn",
  build: {
    ssr: entry,
    outDir,
    rolldownOptions: {
      checks: { bundlerTimings: false },
      output: { entryFileNames: "main.mjs", chunkFileNames: "[name].mjs" },
    },
  },
});
process.exitCode =
  spawnSync(process.execPath, ["--expose-gc", `${outDir}/main.mjs`, ...args], { stdio: "inherit" }).status ??
  1;
