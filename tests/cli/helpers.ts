import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { afterAll } from "vitest";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
/** The built command, so tests that use it need `npm run build` first. */
export const CLI = join(ROOT, "dist/lib/cli.js");

/** Runs the command to its end, in the repository's root. `json()` parses its standard output. */
export function cli(...args) {
  return cliWith(process.env, ...args);
}

/** The same as `cli`, with the given environment variables. */
export function cliWith(env, ...args) {
  const { status, stdout, stderr } = spawnSync(process.execPath, [CLI, ...args], {
    encoding: "utf8",
    cwd: ROOT,
    env,
  });
  return { status, stdout, stderr, json: () => JSON.parse(stdout) };
}

/** Creates a temporary folder that is removed when the test file ends. */
export function scratch() {
  const folder = mkdtempSync(join(tmpdir(), "timestep-lab-"));
  afterAll(() => rmSync(folder, { recursive: true, force: true, maxRetries: 5 }));
  /** Returns the path of a file in the folder, and first writes the file if `contents` is given. */
  function file(name, contents) {
    if (contents !== undefined) writeFileSync(join(folder, name), contents);
    return join(folder, name);
  }
  return { folder, file };
}

/** Starts the command's playground server, and waits until it prints its address. */
export async function serve(port = 0, command = CLI) {
  const child = spawn(process.execPath, [command, "--port", String(port)]);
  const errors = child.stderr.toArray();
  const [printed] = await Promise.race([once(child.stdout, "data"), once(child, "close")]);
  const [url] = /http:\S+/.exec(String(printed)) ?? [];
  if (url) return { url, stop: () => child.kill() };
  child.kill();
  throw new Error(`The server did not start: ${(await errors).join("")}`);
}
