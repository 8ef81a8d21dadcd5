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

/** Unlike fetch, this sends the path and the Host header exactly as they are given. */
const requestStatus = ({ hostname, port }, path, headers) =>
  new Promise((resolve) =>
    get({ hostname, port, path, headers }, (response) => resolve(response.resume().statusCode)),
  );

test("a game's folder is served on loopback, without hidden files or anything outside it", async ({
  onTestFinished,
}) => {
  const { url, close } = await openSite(file("game"));
  onTestFinished(close);
  expect(url.hostname).toBe("127.0.0.1");
  expect(await requestStatus(url, "/index.html")).toBe(200);
  for (const path of [
    "/../secret.txt",
    "/%2e%2e/secret.txt",
    "/..%2fsecret.txt",
    "/link.txt",
    "/.env",
    "/%",
    "/%00",
  ])
    expect(await requestStatus(url, path), path).toBe(404);
  expect(await requestStatus(url, "/index.html", { host: "game.example" })).toBe(404);
});

test("a page in a subfolder of the root is served, even with special characters in its name", async ({
  onTestFinished,
}) => {
  const { url, close } = await openSite(file("game/a b/c++, 100% @2x.html"), file("game"));
  onTestFinished(close);
  expect(await (await fetch(url)).text()).toBe("game/a b/c++, 100% @2x.html");
});

test.each([
  [[file("secret.txt")], /secret\.txt is not a web page/],
  [[file("game/a b")], /has no index.html/],
  [[file("game"), file("game/a b")], /not inside the root/],
  [["ftp://127.0.0.1/game"], /not an http or https URL/],
])("the target and root %j are rejected", (args, message) =>
  expect(openSite(...args)).rejects.toThrow(message),
);
