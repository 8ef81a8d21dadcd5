import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { afterAll } from "vitest";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const CLI = join(ROOT, "dist/lib/cli.js");

export const cli = (...args) => cliWith(process.env, ...args);

export function cliWith(env, ...args) {
  const { status, stdout, stderr } = spawnSync(process.execPath, [CLI, ...args], {
    encoding: "utf8",
    cwd: ROOT,
    env,
  });
  return { status, stdout, stderr, json: () => JSON.parse(stdout) };
}

/** A folder that is removed when the test file ends. */
export function scratch() {
  const folder = mkdtempSync(join(tmpdir(), "timestep-lab-"));
  afterAll(() => rmSync(folder, { recursive: true, force: true, maxRetries: 5 }));
  function file(name, contents) {
    if (contents !== undefined) writeFileSync(join(folder, name), contents);
    return join(folder, name);
  }
  return { folder, file };
}

export async function serve(port = 0, command = CLI) {
  const child = spawn(process.execPath, [command, "--port", String(port)]);
  const [printed] = await once(child.stdout, "data");
  return { url: /http:\S+/.exec(String(printed))[0], stop: () => child.kill() };
}
