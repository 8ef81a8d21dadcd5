import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { build } from "vite";
import { expect, test } from "vitest";
import { ISOLATION_HEADERS } from "../../../cli/io/isolation.ts";
import { createWorld, stress } from "../../../web/index.ts";
import { ROOT, scratch } from "../../cli/helpers.ts";
import golden from "../../fixtures/golden-hashes.json";
import recorded from "../../fixtures/version-2.json";

const { folder, file } = scratch();
const firefox = [process.env.FIREFOX_PATH, "firefox-esr", "firefox"].find(
  (command) => command && spawnSync(command, ["--version"]).status === 0,
);
/** Enough bodies for the pile to use a second thread. */
const THREADED = { scene: "pile", bodies: 2100, threads: 2 };

// Headless Firefox has no WebGL, so the page only steps worlds, and posts their hashes to the server.
const PAGE = `
import { createWorld, stress } from ${JSON.stringify(join(ROOT, "dist/lib/index.js"))};
async function runWorld(options, steps) {
  const world = await createWorld(options);
  world.step(1 / 60, steps);
  return [world.backend, world.threads, world.hash()].join(" ");
}
async function run() {
  const hashes = [];
  for (const scene of ${JSON.stringify(Object.keys(golden))})
    for (const backend of ["js", "wasm", "simd"]) hashes.push(await runWorld({ scene, bodies: 601, backend }, 390));
  hashes.push(await runWorld(${JSON.stringify(THREADED)}, 30));
  return [...hashes, ...(await stress(${JSON.stringify(recorded)})).lanes.map(({ hash }) => hash)];
}
run().catch(String).then((result) => fetch("/", { method: "POST", body: JSON.stringify(result) }));`;

test.skipIf(!firefox && process.env.CI !== "true")(
  "Firefox reaches the same hashes as Node on every backend, on threads and from a recording",
  async ({ onTestFinished }) => {
    expect(firefox, "Install firefox-esr, or set FIREFOX_PATH").toBeDefined();
    const lib = { entry: file("page.js", PAGE), formats: ["iife"], name: "page" };
    const [{ output }] = await build({
      root: folder,
      configFile: false,
      logLevel: "error",
      build: { write: false, lib },
    });
    const server = createServer(async (request, response) => {
      if (request.method === "POST") server.emit("result", JSON.parse(await text(request)));
      const isScript = request.url === "/page.js";
      response.writeHead(200, {
        ...ISOLATION_HEADERS,
        "Content-Type": `text/${isScript ? "javascript" : "html"}; charset=utf-8`,
      });
      response.end(isScript ? output[0].code : '<script src="/page.js"></script>');
    });
    await once(server.listen(0, "127.0.0.1"), "listening");
    const url = `http://127.0.0.1:${server.address().port}/`;
    const browser = spawn(firefox, ["--headless", "--no-remote", "--profile", folder, url], {
      stdio: "ignore",
      env: { ...process.env, HOME: folder },
    });
    onTestFinished(async () => {
      server.close();
      if (browser.kill()) await once(browser, "exit");
    });
    const [result] = await once(server, "result");

    const pile = await createWorld({ ...THREADED, threads: 1 });
    pile.step(1 / 60, 30);
    expect(result).toEqual([
      ...Object.values(golden).flatMap((hash) =>
        ["js", "wasm", "simd"].map((backend) => `${backend} 1 ${hash}`),
      ),
      `simd 2 ${pile.hash()}`,
      ...(await stress(recorded)).lanes.map(({ hash }) => hash),
    ]);
  },
);
