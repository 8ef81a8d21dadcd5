import { mkdirSync, symlinkSync } from "node:fs";
import { get } from "node:http";
import { expect, test } from "vitest";
import { openSite } from "../../../cli/browser/site.ts";
import { scratch } from "../../cli/helpers.ts";

const { file } = scratch();
mkdirSync(file("game/a b"), { recursive: true });
for (const name of ["secret.txt", "game/.env", "game/index.html", "game/a b/c++, 100% @2x.html"])
  file(name, name);
symlinkSync(file("secret.txt"), file("game/link.txt"));

const statusOf = ({ hostname, port }, path, headers) =>
  new Promise((done) =>
    get({ hostname, port, path, headers }, (response) => done(response.resume().statusCode)),
  );

test("the server is on loopback, and serves its root alone", async ({ onTestFinished }) => {
  const { url, close } = await openSite(file("game"));
  onTestFinished(close);
  expect(url.hostname).toBe("127.0.0.1");
  expect(await statusOf(url, "/index.html")).toBe(200);
  for (const path of [
    "/../secret.txt",
    "/%2e%2e/secret.txt",
    "/..%2fsecret.txt",
    "/link.txt",
    "/.env",
    "/%",
    "/%00",
  ])
    expect(await statusOf(url, path), path).toBe(404);
  expect(await statusOf(url, "/index.html", { host: "game.example" })).toBe(404);
});

test("a page is found under a root, whatever its name", async ({ onTestFinished }) => {
  const { url, close } = await openSite(file("game/a b/c++, 100% @2x.html"), file("game"));
  onTestFinished(close);
  expect(await (await fetch(url)).text()).toBe("game/a b/c++, 100% @2x.html");
});

test.each([
  [[file("secret.txt")], /secret\.txt is not a web page/],
  [[file("game/a b")], /has no index.html/],
  [[file("game"), file("game/a b")], /not inside the root/],
  [["ftp://127.0.0.1/game"], /not an http or https URL/],
])("%j is refused", (args, message) => expect(openSite(...args)).rejects.toThrow(message));
