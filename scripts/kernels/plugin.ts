// The Vite plugin that compiles assembly/ on demand and serves the result as `virtual:kernels/*`.
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { normalizePath, type Plugin } from "vite";
import type { CompileTarget } from "./compile.ts";
import type { KernelSources } from "./parse.ts";

const VIRTUAL_PREFIX = "virtual:kernels/";
/** The bindings are a real file, which Git ignores, so that the type checker and editors can see them. */
const HOST_BINDINGS_PATH = "web/sim/runtime/kernels.generated.ts";

function readSources(folder: string): KernelSources {
  const files = readdirSync(folder, { recursive: true, encoding: "utf8" }).map(normalizePath);
  const sources = files.filter((file) => file.endsWith(".ts")).sort();
  return new Map(sources.map((file) => [file, readFileSync(join(folder, file), "utf8")]));
}

/** Other processes may be building at the same time, and must never read half a file. */
function writeAtomically(path: string, text: string): void {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(`${path}.${process.pid}`, text);
  renameSync(`${path}.${process.pid}`, path);
}

/** Generated scripts, by name. */
type Scripts = Record<string, string>;
type BuildTarget = CompileTarget | "host" | "export";

async function generateScripts(
  sources: KernelSources,
  config: string,
  maths: string,
  target: BuildTarget,
): Promise<Scripts> {
  // The compiler is slow to load, so it is imported only on a cache miss.
  if (target === "export") {
    const { compileExportRuntime } = await import("./export-runtime.ts");
    return { export: await compileExportRuntime(sources.get("neighbours/grid.ts") as string, maths) };
  }
  const { parseKernels } = await import("./parse.ts");
  const manifest = parseKernels(sources);
  if (target === "host") {
    const { generateHostBindings } = await import("./host-bindings.ts");
    return { host: generateHostBindings(manifest) };
  }
  const { expandSources } = await import("./expand.ts");
  const { compileKernels } = await import("./compile.ts");
  return compileKernels(expandSources(sources, manifest), config, target);
}

/** A build takes seconds, so its result is cached under a hash of all its inputs. */
async function buildWithCache(root: string, target: BuildTarget): Promise<Scripts> {
  const read = (file: string): string => readFileSync(join(root, file), "utf8");
  const sources = readSources(join(root, "assembly"));
  const config = read("asconfig.json");
  const maths = target === "export" ? read("web/sim/maths/portable.ts") : "";
  const toolchain = [
    ...readSources(join(root, "scripts/kernels")),
    read("node_modules/assemblyscript/package.json"),
  ];
  const hash = createHash("sha256").update(JSON.stringify([[...sources], config, maths, toolchain]));
  const cacheFile = `node_modules/.cache/kernels/${target}-${hash.digest("hex")}.json`;
  if (!existsSync(join(root, cacheFile)))
    writeAtomically(
      join(root, cacheFile),
      JSON.stringify(await generateScripts(sources, config, maths, target)),
    );
  return JSON.parse(read(cacheFile));
}

let lastBuild: Promise<unknown> = Promise.resolve();

/** The compiler has global state, so builds run one at a time. */
function queueBuild(root: string, target: BuildTarget): Promise<Scripts> {
  const result = lastBuild.then(() => buildWithCache(root, target));
  lastBuild = result.catch(() => {});
  return result;
}

export async function writeHostBindings(root: string): Promise<void> {
  const { host } = await queueBuild(root, "host");
  const path = join(root, HOST_BINDINGS_PATH);
  if (!existsSync(path) || readFileSync(path, "utf8") !== host) writeAtomically(path, host);
}

/** The binaries are embedded in scripts, so the package needs no WASM set-up in Node, a worker or a user's bundler. */
export function createKernelPlugin(root: string): Plugin {
  return {
    name: "kernels",
    buildStart: () => writeHostBindings(root),
    resolveId: (id) => (id.startsWith(VIRTUAL_PREFIX) ? `\0${id}.js` : undefined),
    async load(id) {
      if (!id.startsWith(`\0${VIRTUAL_PREFIX}`)) return undefined;
      const name = id.slice(VIRTUAL_PREFIX.length + 1, -".js".length);
      const target = (["simd", "export"] as const).find((prefix) => name.startsWith(prefix)) ?? "wasm";
      const scripts = await queueBuild(root, target);
      return scripts[name];
    },
    configureServer(server) {
      const folder = normalizePath(join(root, "assembly"));
      server.watcher.add(folder).on("all", async (_event, file) => {
        if (!normalizePath(file).startsWith(folder) || !file.endsWith(".ts")) return;
        // An error can be ignored here: the reload builds the kernels again, and Vite shows it in its overlay.
        await writeHostBindings(root).catch(() => {});
        server.moduleGraph.invalidateAll();
        server.ws.send({ type: "full-reload" });
      });
    },
  };
}
