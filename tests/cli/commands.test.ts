import { spawnSync } from "node:child_process";
import { existsSync, linkSync, openSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { expect, test } from "vitest";
import { stress } from "../../web/index.ts";
import { CLI, cli, scratch, serve } from "./helpers.ts";

const { folder, file } = scratch();
const SMALL = ["--bodies", "50", "--seconds", "2"];

test("stress prints a table and a verdict, and its exit code follows the verdict", () => {
  const dependent = cli("stress", ...SMALL, "--stepping", "variable", "--smoothing", "lerp");
  expect(dependent.status).toBe(1);
  expect(dependent.stdout).toMatch(
    /144 fps +288 +288.*first diverge at 0\.1 s.*\nframe-rate dependent: 30 fps and 144 fps/s,
  );
  expect(cli("stress", ...SMALL, "--stepping", "variable").status).toBe(0);
});

test("stress --json prints what stress() returns, and flags override the file", async () => {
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

test("--matrix prints a verdict for each stepping and smoothing", () => {
  expect(cli("stress", ...SMALL, "--matrix").stdout).toMatch(
    /^ +variable +dependent \(.* close \(.*\n +fixed( +identical)+$/m,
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
  expect(cli("capture", path).stdout).toMatch(/^4 frames in 0\.500 s.*The worst: 470 ms at 30 ms/s);
  const report = cli("stress", ...SMALL, "--display", path, "--display", "60", "--json").json();
  expect(report.lanes[0].display).toBe("60.csv");
  // The 0.5 s log plays 15 times, and each time the 0.1 s clamp takes 0.37 s from its long frame.
  expect(report.lanes[0].ledger.clamped).toBeCloseTo(15 * 0.37, 6);
});

const VALID_SUBJECT = file("valid.mjs", "export default { init: () => 0, update: (x, dt) => x + dt };");
const LATE_CRASH = "setTimeout(() => { throw 'late crash'; }); await new Promise((r) => setTimeout(r, 500));";

function expectFailure(args, message) {
  const { status, stdout, stderr } = cli(...args);
  expect({ status, stdout }, stderr).toEqual({ status: 2, stdout: "" });
  expect(stderr).toMatch(message);
  expect(stderr, "a stack trace").not.toMatch(/^\s+at /m);
}

test("control characters in a file's name never reach the terminal", () => {
  const name = "a\x1b[2J\x9b\rb";
  const runs = [
    ["capture", file(`${name}.csv`, "16\n17\n16\n")],
    ["capture", file(`${name}.txt`)],
    ["stress", ...SMALL, "--report", file(`${name}.html`)],
    ["stress", `--${name}`],
    ["check", file(`${name}.mjs`, "process.exit(1);")],
  ];
  const printed = runs.map((args) => cli(...args)).map(({ stdout, stderr }) => stdout + stderr);
  expect(printed.join("")).toContain("a�[2J��b");
  for (const text of printed) expect(text).not.toMatch(/[^\P{Cc}\n]/u);
});

test.each([
  [["stres"], '"stres" is not a command. The commands are stress, capture'],
  [["stress", "--scen", "swarm"], /unknown option '--scen'.*Did you mean --scene\?/s],
  [["stress", "--bodies", "many"], /--bodies.*'many' is invalid\. It must be a number/],
  [["stress", "--display", "99999"], 'display "99999", the rate must be a number from 1 to 10,000'],
  [["stress", "--display", "missing.csv"], "missing.csv: There is no such file"],
  [["stress", file("cut.json", '{"bodies"')], /cut\.json: .*not valid JSON/],
  [["stress", "--report", file("no/such/report.html")], "report.html: There is no such file or folder"],
  [["stress", file("kept.json", "{}"), "--report", file("kept.json")], "kept.json: It is an input"],
  [["stress", "--report", file("data.json", "{}")], "data.json: It holds something other than a report"],
  [["stress", "tests/fixtures/lesson-1.json"], "is a lesson, not an experiment. Drop it on the playground"],
  [["check", file("late.mjs", LATE_CRASH)], /^late crash/],
  [
    ["check", file("exits.mjs", "process.exit(1);")],
    "exits.mjs ended the process before there was a verdict",
  ],
  [["check", file("waits.mjs", "await new Promise(() => {});")], "waits.mjs never finished loading"],
  [["capture", folder], "It is a folder, not a file"],
])("%j exits with 2, and names the cause", expectFailure);

test.each([
  [["--port", "70000"], "error: --port must be a whole number from 0 to 65535"],
  [["stress", "--scene", "swam"], "error: --scene must be one of swarm, fountain"],
  [["stress", "--bodies", "1e9"], "error: --bodies must be a whole number from 1 to 4,000,000"],
  [["stress", "--step-rate", "0"], "error: --step-rate must be a number from 1 to 10,000, not 0."],
  [
    ["stress", "--scene", "fountain", "--param", "gravity=99"],
    "error: --param gravity must be a number from 0 to 40",
  ],
  [["stress", ...Array(9).fill("--display=60")], "error: --display was given 9 times. The limit is 8."],
  [["check", VALID_SUBJECT, "--seconds", "0"], "error: --seconds must be a number from 0.1 to 600"],
  [
    ["audit", "index.html", "--key", "Space@5000"],
    'error: --key "Space@5000" is out of range: its time must be',
  ],
])("the error for %j names the flag", expectFailure);

test.each([
  [["stress", file("typo.json", '{"bodys": 5}')], /typo\.json: .*unknown key, "bodys"/],
  [
    ["stress", file("rate.json", '{"stepRate": 0}'), "--step-rate", "30"],
    'rate.json: "stepRate" must be a number',
  ],
  [
    ["check", file("long.mjs", "export const init = () => 0, update = (x) => x, options = { seconds: 0 };")],
    'long.mjs: "seconds" must be a number',
  ],
])("the error for %j names the file and its key", expectFailure);

test.each(["stress", "check", "audit"])(
  "%s --help explains its verdicts, and fits in 80 columns",
  (command) => {
    const { status, stdout } = cli(command, "--help");
    expect(status).toBe(0);
    expect(stdout).toMatch(/^ {2}close +0 {2}\w.*\n {2}dependent +1 {2}\w/m);
    expect(stdout.split("\n").filter((line) => line.length > 80)).toEqual([]);
  },
);

test("the server sends the isolation headers, and uses the next port if its own is taken", async ({
  onTestFinished,
}) => {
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

test("stress is inconclusive, and exits with 3, if a lane takes no step", () => {
  expect(cli("stress", "--bodies", "1k", "--seconds", "0.5", "--step-rate", "1")).toMatchObject({
    status: 3,
    stdout: expect.stringMatching(/^inconclusive: /m),
  });
});

test.each([symlinkSync, linkSync])("a report does not overwrite an input through a link", (link) => {
  const input = file("input.html", "16\n17\n");
  const linkPath = file(`${link.name}.html`);
  link(input, linkPath);
  expect(cli("stress", ...SMALL, "--display", input, "--report", linkPath).stderr).toMatch(/is an input/);
  expect(readFileSync(input, "utf8")).toBe("16\n17\n");
});

test.skipIf(process.platform === "win32")(
  "a report that fails part-way through writing leaves the old one intact",
  () => {
    const report = file("whole.html", "the old report");
    // ulimit caps the size of any file at a few kilobytes, which stands in for a full disk.
    const { status, stderr } = spawnSync("sh", [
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
    expect([status, readFileSync(report, "utf8")]).toEqual([2, "the old report"]);
    expect(String(stderr)).toContain("whole.html: EFBIG");
    expect(readdirSync(folder).filter((name) => name.startsWith("whole"))).toEqual(["whole.html"]);
  },
);

test.skipIf(!existsSync("/dev/full")).each([
  ["stress", ...SMALL],
  ["capture", file("full.csv", "16\n")],
  ["check", VALID_SUBJECT],
])("%s exits with 2 when its output cannot be written", (...args) => {
  const stdio = ["ignore", openSync("/dev/full", "w"), "pipe"];
  const { status, stderr } = spawnSync(process.execPath, [CLI, ...args, "--json"], { stdio });
  expect(status).toBe(2);
  expect(String(stderr)).toContain("error: The output could not be written");
});

test("flags that change the run drop a file's recording, with a note, and other flags keep it", () => {
  const getNotes = (...flags) =>
    cli("stress", "tests/fixtures/version-2.json", "--json", ...flags)
      .json()
      .notes.join(" ");
  expect(getNotes("--backend", "js")).toMatch(/replayed a recording/);
  expect(getNotes("--seconds", "1")).toMatch(/the file's recording .* is not replayed/);
});

const LERP = "const factor = param(0.1, 0, 1);\nfunction update(b) { b.x += (1 - b.x) * factor; }\n";

test("stress --source runs a custom scene, and keeps a saved experiment's params if they still apply", () => {
  const path = file("lerp.js", LERP);
  const { status, stdout } = cli("stress", "--source", path, ...SMALL, "--stepping", "variable");
  expect([status, stdout]).toEqual([1, expect.stringMatching(/^custom, 50 bodies.*b\.x even when dt is 0/s)]);
  const overrideSource = (experiment) =>
    cli("stress", file("own.json", JSON.stringify(experiment)), "--source", path, ...SMALL, "--json").json()
      .experiment;
  expect(overrideSource({ source: `${LERP}// older`, params: { factor: 0.5 } })).toMatchObject({
    source: LERP,
    params: { factor: 0.5 },
  });
  expect(overrideSource({ scene: "fountain", params: { drag: 1 }, seed: 4 })).toMatchObject({
    scene: "custom",
    seed: 4,
  });
});

test.each(["stress", "bench"])(
  "%s --source names the file, line and column of a compile error",
  (command) => {
    const path = file("loop.js", "function update(b) {\n  while (b.x < 1) b.x++;\n}");
    expect(cli(command, "--source", path)).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(/loop\.js.*ine 2, column 3.*loop/),
    });
  },
);

test("stress --source shows a per-frame lerp with no other flag", () => {
  const source = file("lerp.ts", "function update(b: Body): void { b.x = lerp(b.x, 1, 0.1); }");
  const run = (...flags) => cli("stress", "--source", source, "--bodies", "10", "--json", ...flags).json();
  expect(run().verdict).toBe("dependent");
  expect(run("--stepping", "fixed")).toMatchObject({
    verdict: "identical",
    cause: expect.stringContaining("hides a bug"),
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
