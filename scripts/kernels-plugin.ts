import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { normalizePath, type Plugin } from "vite";

const ID = "virtual:kernels";
const RESOLVED = `\0${ID}`;

async function compile(root: string, target: string): Promise<string> {
  const { default: asc } = await import("assemblyscript/asc");
  let binary = "";
  const { error, stderr } = await asc.main(
    [
      "--baseDir",
      root,
      "--config",
      "asconfig.json",
      "--target",
      target,
      "--outFile",
      "kernels.wasm",
      "--noColors",
    ],
    {
      writeFile(_name, contents) {
        binary = Buffer.from(contents).toString("base64");
      },
    },
  );
  if (error) throw new Error(`AssemblyScript did not compile:\n\n${stderr.toString() || error.message}`);
  return binary;
}

/** Compiling takes seconds, so the result is kept under a hash of everything that goes into it. */
async function moduleText(root: string): Promise<string> {
  const hash = createHash("sha256");
  const sources = readdirSync(join(root, "assembly")).filter((name) => name.endsWith(".ts"));
  for (const file of ["asconfig.json", "node_modules/assemblyscript/package.json"]) {
    hash.update(readFileSync(join(root, file)));
  }
  for (const name of sources) hash.update(name).update(readFileSync(join(root, "assembly", name)));

  const folder = join(root, "node_modules/.cache/kernels");
  const cached = join(folder, `${hash.digest("hex")}.js`);
  if (!existsSync(cached)) {
    let text = "";
    for (const target of ["wasm", "simd"])
      text += `export const ${target} = "${await compile(root, target)}";\n`;
    mkdirSync(folder, { recursive: true });
    writeFileSync(`${cached}.${process.pid}`, text);
    renameSync(`${cached}.${process.pid}`, cached);
  }
  return readFileSync(cached, "utf8");
}

/**
 * Compiles assembly/ into a module of base64 strings. With the binaries inside the script, the
 * package needs no WASM set-up in Node, a worker or a user's bundler.
 */
export function kernels(root: string): Plugin {
  return {
    name: "kernels",
    resolveId: (id) => (id === ID ? RESOLVED : undefined),
    load: (id) => (id === RESOLVED ? moduleText(root) : undefined),
    configureServer(server) {
      const folder = normalizePath(join(root, "assembly"));
      server.watcher.add(folder).on("all", (event, file) => {
        if (event !== "change" || !normalizePath(file).startsWith(folder)) return;
        // The reload asks for the module again, and Vite shows a failed load in its overlay.
        server.moduleGraph.invalidateAll();
        server.ws.send({ type: "full-reload" });
      });
    },
  };
}
