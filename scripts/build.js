// Builds the static site into dist/site, and the package's modules and types beside it.
import { execFileSync } from "node:child_process";
import { chmodSync, cpSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { builtinModules } from "node:module";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { build, esmExternalRequirePlugin } from "vite";

process.chdir(fileURLToPath(new URL("..", import.meta.url)));
const {
  dependencies,
  peerDependencies,
  exports: packageExports,
} = JSON.parse(readFileSync("package.json", "utf8"));
// Everything else is bundled, so that users install only what the package loads from node_modules.
const external = [/^node:/, ...builtinModules, ...Object.keys({ ...dependencies, ...peerDependencies })];
/** The licences of the bundled libraries, which their terms require us to ship. */
const license = { fileName: "THIRD-PARTY-LICENSES.md" };
/** Keeps the install small. Line breaks stay, because Node prints the whole line of an uncaught error. */
const COMPACT_OUTPUT = {
  comments: { jsdoc: false },
  minify: { compress: true, mangle: true, codegen: { removeWhitespace: false } },
};

/**
 * @param {string} folder
 * @param {Record<string, string>} entry
 */
function buildModules(folder, entry) {
  return build({
    root: ".",
    configFile: "vite.config.ts",
    logLevel: "warn",
    // This also turns a bundled CommonJS library's `require` of an external module into an import.
    plugins: [esmExternalRequirePlugin({ external })],
    build: {
      license: folder === "lib" && license,
      outDir: `dist/${folder}`,
      minify: false,
      lib: { entry, formats: ["es"] },
      rolldownOptions: { checks: { bundlerTimings: false }, output: folder === "lib" ? COMPACT_OUTPUT : {} },
    },
  });
}

/** tsc writes a declaration file for every module, but users' editors only reach those that the entry points import. */
function removeUnreachableTypes() {
  const entries = Object.values(packageExports).flatMap(({ types }) => types ?? []);
  const reached = new Set(entries.map((path) => join(path)));
  for (const path of reached)
    for (const [, module] of readFileSync(path, "utf8").matchAll(/(?:from |import\(?\s*)"(\.[^"]+)\.ts"/g))
      reached.add(join(dirname(path), `${module}.d.ts`));
  for (const name of readdirSync("dist/types", { recursive: true, encoding: "utf8" })) {
    const path = join("dist/types", name);
    if (path.endsWith(".d.ts") && !reached.has(path)) rmSync(path);
  }
}

for (const output of ["dist", "examples/scenes"]) rmSync(output, { recursive: true, force: true });
await build({ logLevel: "warn", build: { license } });
// These two are built separately, so that each is one small file with no shared chunk.
await buildModules("time", { index: "web/time/index.ts" });
await build({
  configFile: false,
  logLevel: "warn",
  build: {
    outDir: "dist/time",
    emptyOutDir: false,
    lib: {
      entry: "web/time/lock-script.ts",
      formats: ["iife"],
      name: "lock",
      fileName: () => "lock-frame-rate.js",
    },
  },
});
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
removeUnreachableTypes();
console.error("Built dist/");
