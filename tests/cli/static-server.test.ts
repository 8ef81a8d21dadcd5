import { mkdirSync, symlinkSync } from "node:fs";
import { get } from "node:http";
import { expect, onTestFinished, test } from "vitest";
import { serveFolder } from "../../cli/io/static-server.ts";
import { scratch } from "./helpers.ts";

const { file } = scratch();
mkdirSync(file("site"));
for (const name of ["outside.txt", "site/.env", "site/index.html"]) file(name, name);
symlinkSync(file("outside.txt"), file("site/link.txt"));

async function startServer(options) {
  const server = await serveFolder(file("site"), options);
  onTestFinished(server.close);
  return server;
}

/** Unlike fetch, this sends the path and the Host header exactly as they are given. */
function request({ url }, path, headers) {
  return new Promise((resolve, reject) => {
    const options = { hostname: url.hostname, port: url.port, path, headers };
    get(options, (response) => resolve(response.resume())).on("error", reject);
  });
}

test("serves a folder's index.html on loopback, with the given headers", async () => {
  const { url } = await startServer({ headers: { "X-Extra": "yes" } });
  const response = await fetch(url);
  expect(url.hostname).toBe("127.0.0.1");
  expect(await response.text()).toBe("site/index.html");
  expect(response.headers.get("x-extra")).toBe("yes");
  expect(response.headers.get("cache-control")).toBe("no-store");
});

test.each([
  "/../outside.txt",
  "/%2e%2e/outside.txt",
  "/..%2foutside.txt",
  "/link.txt",
  "/.env",
  "/%",
  "/%00",
])("answers 404 to %s, which is hidden, malformed or outside the folder", async (path) => {
  expect((await request(await startServer(), path)).statusCode).toBe(404);
});

test("answers under another host name only with anyHost", async () => {
  const headers = { host: "game.example" };
  expect((await request(await startServer(), "/", headers)).statusCode).toBe(404);
  expect((await request(await startServer({ anyHost: true }), "/", headers)).statusCode).toBe(200);
});

test("with cache, an unchanged file is revalidated by its ETag", async () => {
  const server = await startServer({ cache: true });
  const { headers } = await request(server, "/");
  expect(headers["cache-control"]).toBe("no-cache");
  expect((await request(server, "/", { "if-none-match": headers.etag })).statusCode).toBe(304);
});

test("sends the whole file when a range runs backward", async () => {
  expect((await request(await startServer(), "/", { range: "bytes=5-2" })).statusCode).toBe(200);
});

test("uses another port when the requested one is taken", async () => {
  const first = await startServer();
  const second = await startServer({ port: first.port });
  expect(second.port).not.toBe(first.port);
  expect((await request(second, "/")).statusCode).toBe(200);
});
