import { expect, test } from "vitest";
import { stress } from "../../web/index.ts";
import { cli, scratch, serve } from "./helpers.ts";

const { folder, file } = scratch();
const SMALL = ["--bodies", "50", "--seconds", "2"];

test("stress prints a table and a verdict, and its status follows the verdict", () => {
  const dependent = cli("stress", ...SMALL, "--stepping", "variable", "--smoothing", "lerp");
  expect(dependent.status).toBe(1);
  expect(dependent.stdout).toMatch(/144 fps +288 +288.*first part at 0.1 s.*dependent: 30 fps and 144 fps/s);
  expect(cli("stress", ...SMALL, "--stepping", "variable").status).toBe(0);
});

test("stress --json is what stress() returns, with flags laid over a file", async () => {
  const path = file(
    "run.json",
    JSON.stringify({ scene: "fountain", bodies: 9, seed: 3, params: { drag: 1 } }),
  );
  const printed = cli(
    "stress",
    path,
    "--seed",
    "4",
    "--param",
    "bounce=0.1",
    "--max-delta",
    "off",
    "--json",
  ).json();
  expect(printed).toEqual(
    await stress({ scene: "fountain", bodies: 9, seed: 4, maxDelta: null, params: { drag: 1, bounce: 0.1 } }),
  );
});

test("--matrix prints the grid", () => {
  expect(cli("stress", ...SMALL, "--matrix").stdout).toMatch(
    /variable +dependent .* close .*\n +fixed +identical/,
  );
});

test("a capture is summarised, and replays as a display", () => {
  const path = file("60.csv", "frame_ms\n10\n10\n10\n470\n");
  expect(cli("capture", path, "--json").json()).toMatchObject({
    format: "list",
    frames: 4,
    seconds: 0.5,
    hitches: 1,
  });
  expect(cli("capture", path).stdout).toMatch(/4 frames in 0.500 s.*470 ms at 30 ms/s);
  const report = cli("stress", ...SMALL, "--display", path, "--display", "60", "--json").json();
  expect(report.lanes[0].display).toBe("60.csv");
  expect(report.lanes[0].ledger.clamped).toBeCloseTo(15 * 0.37, 6);
});

test.each([
  [["stres"], /commands are stress, capture/],
  [["stress", "--scen", "swarm"], /--scene/],
  [["stress", "--scene", "swam"], /swarm, fountain/],
  [["stress", "--bodies", "many"], /must be a number/],
  [["stress", "--bodies", "1e9"], /4,000,000/],
  [["stress", "--display", "99999"], /from 1 to 10000/],
  [["stress", "--display", "missing.csv"], /missing.csv: There is no such file/],
  [["stress", file("bad.json", '{"bodys": 5}')], /bad.json: .*no key "bodys"/],
  [["stress", file("cut.json", '{"bodies"')], /not valid JSON/],
  [["stress", "--report", file("no/such/report.html")], /no such file or folder/],
  [["stress", file("kept.json", "{}"), "--report", file("kept.json")], /overwritten/],
  [["capture", folder], /folder/],
  [["--port", "70000"], /65535/],
])("%j ends with status 2 and the cause", (args, message) => {
  const { status, stdout, stderr } = cli(...args);
  expect({ status, stdout }).toEqual({ status: 2, stdout: "" });
  expect(stderr).toMatch(message);
  expect(stderr).not.toMatch(/^\s+at /m);
});

test("the server sends the isolation headers, and moves on from a taken port", async ({ onTestFinished }) => {
  const first = await serve();
  onTestFinished(first.stop);
  const second = await serve(new URL(first.url).port);
  onTestFinished(second.stop);
  expect(second.url).not.toBe(first.url);
  const response = await fetch(second.url);
  expect(await response.text()).toContain("<title>Timestep Lab</title>");
  expect(response.headers.get("cross-origin-opener-policy")).toBe("same-origin");
  expect(response.headers.get("cross-origin-embedder-policy")).toBe("require-corp");
});
