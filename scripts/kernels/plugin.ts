import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { normalizePath, type Plugin } from "vite";
import type { Target } from "./compile.ts";
import type { Sources } from "./describe.ts";

const PREFIX = "virtual:kernels/";
/** A real file, so that the type checker and editors see it. Git ignores it. */
const HOST_BINDINGS = "web/sim/runtime/kernels.generated.ts";

function readFolder(folder: string): Sources {
  const files = readdirSync(folder, { recursive: true, encoding: "utf8" }).map(normalizePath);
  const sources = files.filter((file) => file.endsWith(".ts")).sort();
  return new Map(sources.map((file) => [file, readFileSync(join(folder, file), "utf8")]));
}

function replaceFile(path: string, text: string): void {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(`${path}.${process.pid}`, text);
  renameSync(`${path}.${process.pid}`, path);
}

type Modules = Record<string, string>;

/** The compiler keeps state of its own, so builds take turns. */
let latest: Promise<unknown> = Promise.resolve();

/** A build takes seconds, so it is kept under a hash of all that goes into it. */
function build(root: string, target: Target | "host"): Promise<Modules> {
  const result = latest.then(async (): Promise<Modules> => {
    const read = (file: string): string => readFileSync(join(root, file), "utf8");
    const [sources, config] = [readFolder(join(root, "assembly")), read("asconfig.json")];
    const tools = [
      ...readFolder(join(root, "scripts/kernels")),
      read("node_modules/assemblyscript/package.json"),
    ];
    const hash = createHash("sha256").update(JSON.stringify([[...sources], config, tools]));
    const cached = `node_modules/.cache/kernels/${target}-${hash.digest("hex")}.json`;
    if (!existsSync(join(root, cached))) {
      const { describe } = await import("./describe.ts");
      const { expandSources, hostBindings } = await import("./bindings.ts");
      const { compileKernels } = await import("./compile.ts");
      const description = describe(sources);
      const modules =
        target === "host"
          ? { host: hostBindings(description) }
          : await compileKernels(expandSources(sources, description), config, target);
      replaceFile(join(root, cached), JSON.stringify(modules));
    }
    return JSON.parse(read(cached));
  });
  latest = result.catch(() => {});
  return result;
}

export async function writeHostBindings(root: string): Promise<void> {
  const { host } = await build(root, "host");
  const path = join(root, HOST_BINDINGS);
  if (!existsSync(path) || readFileSync(path, "utf8") !== host) replaceFile(path, host);
}

/** With the binaries inside scripts, the package needs no WASM set-up in Node, a worker or a user's bundler. */
export function kernels(root: string): Plugin {
  return {
    name: "kernels",
    buildStart: () => writeHostBindings(root),
    resolveId: (id) => (id.startsWith(PREFIX) ? `\0${id}.js` : undefined),
    async load(id) {
      if (!id.startsWith(`\0${PREFIX}`)) return undefined;
      const name = id.slice(PREFIX.length + 1, -".js".length);
      return (await build(root, name.startsWith("simd") ? "simd" : "wasm"))[name];
    },
    configureServer(server) {
      const folder = normalizePath(join(root, "assembly"));
      server.watcher.add(folder).on("all", async (_event, file) => {
        if (!normalizePath(file).startsWith(folder) || !file.endsWith(".ts")) return;
        // The reload asks for the kernels again, and Vite shows in its overlay why they did not load.
        await writeHostBindings(root).catch(() => {});
        server.moduleGraph.invalidateAll();
        server.ws.send({ type: "full-reload" });
      });
    },
  };
}
