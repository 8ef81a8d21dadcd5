// Builds the static site into dist/site, and the package's modules and types beside it.
import { execFileSync } from "node:child_process";
import { chmodSync, cpSync, readFileSync, rmSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { build } from "vite";

process.chdir(fileURLToPath(new URL("..", import.meta.url)));
const { dependencies, peerDependencies } = JSON.parse(readFileSync("package.json", "utf8"));
const external = [/^node:/, ...Object.keys({ ...dependencies, ...peerDependencies })];

/**
 * @param {string} folder
 * @param {Record<string, string>} entry
 */
function buildModules(folder, entry) {
  return build({
    root: ".",
    configFile: "vite.config.ts",
    logLevel: "warn",
    build: {
      outDir: `dist/${folder}`,
      minify: false,
      lib: { entry, formats: ["es"] },
      rolldownOptions: { external, checks: { bundlerTimings: false } },
    },
  });
}

for (const output of ["dist", "examples/scenes"]) rmSync(output, { recursive: true, force: true });
await build({ logLevel: "warn" });
// By themselves, so that they share no chunk with anything else.
await buildModules("time", { index: "web/time/index.ts" });
await buildModules("engines", { index: "web/engines/index.ts" });
await buildModules("lib", {
  index: "web/index.ts",
  check: "web/check.ts",
  vitest: "web/vitest.ts",
  embed: "web/embed.ts",
  audit: "cli/audit.ts",
  cli: "cli/main.ts",
});
chmodSync("dist/lib/cli.js", 0o755);
// The editor's examples, as files for `stress --source` and for users to copy.
cpSync("web/sim/scenes/custom/examples", "examples/scenes", { recursive: true });
execFileSync(process.execPath, ["node_modules/typescript/bin/tsc", "-p", "tsconfig.types.json"], {
  stdio: "inherit",
});
console.error("Built dist/");
