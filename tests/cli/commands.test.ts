import { spawnSync } from "node:child_process";
import { existsSync, linkSync, openSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { expect, test } from "vitest";
import { stress } from "../../web/index.ts";
import { CLI, cli, scratch, serve } from "./helpers.ts";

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
  [["stress", "--report", file("data.json", "{}")], /other than a report/],
  [
    [
      "check",
      file(
        "late.mjs",
        "setTimeout(() => { throw 'late crash'; }); await new Promise((r) => setTimeout(r, 500));",
      ),
    ],
    /late crash/,
  ],
  [["check", file("leaves.mjs", "process.exit(1);")], /before there was a verdict/],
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
  expect((await fetch(second.url, { headers: { Range: "bytes=5-2" } })).status).toBe(200);
  expect(response.headers.get("cross-origin-opener-policy")).toBe("same-origin");
  expect(response.headers.get("cross-origin-embedder-policy")).toBe("require-corp");
});

test("nothing compared is neither a pass nor a failure", () => {
  expect(cli("stress", "--bodies", "1k", "--seconds", "0.5", "--step-rate", "1")).toMatchObject({
    status: 3,
    stdout: expect.stringContaining("inconclusive"),
  });
});

test.each([symlinkSync, linkSync])("a report does not overwrite an input through a link", (link) => {
  const [input, other] = [file("input.html", "16\n17\n"), file(`${link.name}.html`)];
  link(input, other);
  expect(cli("stress", ...SMALL, "--display", input, "--report", other).stderr).toMatch(/is an input/);
  expect(readFileSync(input, "utf8")).toBe("16\n17\n");
});

test.skipIf(process.platform === "win32")(
  "a report that cannot be written whole leaves the last one as it was",
  () => {
    const report = file("whole.html", "the last");
    const { status } = spawnSync("sh", [
      "-c",
      'ulimit -f 8; exec "$@"',
      "sh",
      process.execPath,
      CLI,
      "stress",
      ...SMALL,
      "--report",
      report,
    ]);
    expect([status, readFileSync(report, "utf8")]).toEqual([2, "the last"]);
    expect(readdirSync(folder).filter((name) => name.startsWith("whole"))).toEqual(["whole.html"]);
  },
);

test.skipIf(!existsSync("/dev/full")).each([
  ["stress", ...SMALL],
  ["capture", file("full.csv", "16\n")],
  ["check", file("fine.mjs", "export default { init: () => 0, update: (x, dt) => x + dt };")],
])("%s ends with status 2 when its output cannot be written", (...args) => {
  expect(
    spawnSync(process.execPath, [CLI, ...args, "--json"], { stdio: ["ignore", openSync("/dev/full", "w")] })
      .status,
  ).toBe(2);
});

test("flags that make another run leave a file's recording out, and say so", () => {
  const run = (...flags) =>
    cli("stress", "tests/fixtures/version-2.json", "--json", ...flags)
      .json()
      .notes.join(" ");
  expect(run("--backend", "js")).toMatch(/replayed a recording/);
  expect(run("--seconds", "1")).toMatch(/leaves out its recorded/);
});

const LERP = "const share = param(0.1, 0, 1);\nfunction update(b) { b.x += (1 - b.x) * share; }\n";

test("stress --source judges a scene of one's own, and keeps a saved run's sliders", () => {
  const path = file("lerp.js", LERP);
  const { status, stdout } = cli("stress", "--source", path, ...SMALL, "--stepping", "variable");
  expect([status, stdout]).toEqual([1, expect.stringMatching(/^custom, 50 bodies.*b\.x even when dt is 0/s)]);
  const over = (experiment) =>
    cli("stress", file("own.json", JSON.stringify(experiment)), "--source", path, ...SMALL, "--json").json()
      .experiment;
  expect(over({ source: `${LERP}// older`, params: { share: 0.5 } })).toMatchObject({
    source: LERP,
    params: { share: 0.5 },
  });
  expect(over({ scene: "fountain", params: { drag: 1 }, seed: 4 })).toMatchObject({
    scene: "custom",
    seed: 4,
  });
});

test.each(["stress", "bench"])("%s --source names the file, line and column of a fault", (command) => {
  const path = file("loop.js", "function update(b) {\n  while (b.x < 1) b.x++;\n}");
  expect(cli(command, "--source", path)).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/loop\.js.*ine 2, column 3.*loop/),
  });
});

test("bench --source times the formula as JavaScript and as WASM", () => {
  const { results } = cli(
    "bench",
    "--source",
    "examples/scenes/fireworks.js",
    "--bodies",
    "500",
    "--rounds",
    "3",
    "--json",
  ).json();
  expect(results.map(({ scene, contender }) => `${scene} ${contender}`)).toEqual(
    expect.arrayContaining(["custom js-objects", "custom js-tuned", "custom simd"]),
  );
});

test("stress says that a lesson is one, and where it plays", () => {
  expect(cli("stress", "tests/fixtures/lesson-1.json")).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/is a lesson, not an experiment. Drop it on the playground/),
  });
});
