import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { basename } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { findBrowsers } from "../../../cli/browser/launch.ts";
import { CLI, cli, cliWith, scratch } from "../../cli/helpers.ts";
import { describeInBrowser, soon } from "../../ui/helpers.ts";
import { BUG, canvasGame, findBugLine } from "./helpers.ts";

const { file } = scratch();
const runAudit = (game, ...args) =>
  cli("audit", file("index.html", canvasGame(game)), "--seconds", "1", ...args);

/** Starts an audit in the background. Its browser can be told from any other by the folder of its profile. */
function startAudit(game, ...flags) {
  const args = [CLI, "audit", file("stuck.html", canvasGame(game)), ...flags];
  const child = spawn(process.execPath, args, { env: { ...process.env, TMPDIR: file("") } });
  // Not every helper process names the profile, but all are in the browser's process group.
  const groups = new Set();
  function listBrowserProcesses() {
    const lines = execFileSync("ps", ["-eww", "-o", "pgid,stat,args"], { encoding: "utf8" }).split("\n");
    for (const line of lines)
      if (line.includes(`--user-data-dir=${file("")}`)) groups.add(Number.parseInt(line, 10));
    return lines.filter((line) => groups.has(Number.parseInt(line, 10)) && !/^\s*\d+ Z/.test(line));
  }
  return { child, listBrowserProcesses };
}

test.runIf(process.platform === "linux")("with no browser installed, the error says how to get one", () => {
  const { status, stderr } = cliWith({ PATH: file("") }, "audit", file("none.html", ""));
  expect([status, stderr]).toEqual([2, expect.stringMatching(/Install one.*CHROME_PATH/)]);
});

test("--report refuses to overwrite an HTML file that is not a report", () => {
  const { status, stderr } = runAudit({}, "--report", file("menu.html", "<p>Mine</p>"));
  expect([status, readFileSync(file("menu.html"), "utf8")], stderr).toEqual([2, "<p>Mine</p>"]);
  expect(stderr).toContain("menu.html: It holds something other than a report");
});

// The other tests use only the first of these browsers.
for (const [name, CHROME_PATH] of new Map(findBrowsers().map((path) => [basename(path), path])))
  test(`${name} finds movement without dt`, () => {
    const page = file("each.html", canvasGame({ update: "x += 2;" }));
    const args = ["audit", page, "--seconds", "1", "--display", "120", "--offline", "--json"];
    const { status, json, stderr } = cliWith({ ...process.env, CHROME_PATH }, ...args);
    expect(status, stderr).toBe(1);
    expect(json().findings).toMatchObject([{ ratio: expect.closeTo(2, 1), cause: "dt-missing" }]);
  });

describeInBrowser("the command", ({ visit }) => {
  test("exits with 0, 1 or 3, prints JSON, shows progress and does not modify the page", () => {
    expect(runAudit({ update: "x += 99 * dt;" }).status).toBe(0);
    expect(runAudit({}).status).toBe(3);
    const game = {
      update: "if (held) x += 2;",
      setup:
        "let held; onkeydown = onkeyup = ({ type, code }) => { held = code === 'KeyD' && type === 'keydown'; };",
    };
    const { status, json, stderr } = runAudit(game, "--key", "d@0.1+0.8", "--display", "120", "--json");
    expect([status, json().findings]).toMatchObject([
      1,
      [{ display: "120", ratio: expect.closeTo(2, 1), cause: "dt-missing" }],
    ]);
    expect(stderr).toMatch(/Auditing \d+%/);
    expect(readFileSync(file("index.html"), "utf8")).toBe(canvasGame(game));
  });

  test("--report shows each display, circles the object, and escapes the page's text", async () => {
    const markup = "<img src=x onerror=alert()>";
    const game = {
      update: `x += 4; ${BUG} ${markup} \u001b[2J`,
      draw: `ctx.fillText("${markup}<\\/script>\\u001b[2J", x, y);`,
    };
    const { stdout } = runAudit(game, "--report", file("report.html"));
    expect(stdout).toContain(markup);
    expect(stdout).not.toContain("\u001b");

    const { page, text } = await visit(pathToFileURL(file("report.html")).href);
    expect(await page.locator("figcaption").allTextContents()).toEqual(["30 Hz", "60 Hz", "144 Hz"]);
    expect(await page.locator("img").evaluateAll((all) => all.map((each) => each.naturalWidth))).toEqual([
      640, 640, 640,
    ]);
    expect(await text(".source strong")).toBe(`index.html:${findBugLine(canvasGame(game))}`);
    expect(await text(".source mark")).toContain(markup);
    await page.getByRole("slider").press("End");
    const markerXs = await page
      .locator("figure i")
      .evaluateAll((all) => all.map((each) => 12.8 * Number.parseFloat(each.style.left)));
    // It starts at 40 px: the body's margin of 8, the initial x of 20, and three warm-up frames of 4.
    for (const [i, frames] of [30, 60, 144].entries())
      expect(Math.abs(markerXs[i] - (40 + 4 * frames))).toBeLessThan(6);
  });

  test("--report shows every display at the same moment when the audit plays by itself", async () => {
    const page = file("played.html", canvasGame({ update: "x += 1;" }));
    cliWith(
      process.env,
      "audit",
      page,
      "--offline",
      "--display",
      "120",
      "--report",
      file("played-report.html"),
    );
    const report = await visit(pathToFileURL(file("played-report.html")).href);
    await report.page.getByRole("slider").press("Home");
    await report.page.getByRole("slider").press("ArrowRight");
    const seconds = Math.round(6 * Number.parseFloat(await report.text("output"))) / 6;
    const markerXs = await report.page
      .locator("figure i")
      .evaluateAll((all) => all.map((each) => 12.8 * Number.parseFloat(each.style.left)));
    // It starts at 31 px: the body's margin of 8, the initial x of 20, and three warm-up frames.
    expect(markerXs).toEqual([60, 120].map((rate) => expect.closeTo(31 + rate * seconds, 0)));
  });

  const INFINITE_LOOP = { update: "while (x++ > 30);" };
  const testOnUnix = test.skipIf(process.platform === "win32");

  testOnUnix.each([
    ["SIGINT", 130],
    ["SIGTERM", 143],
  ])(
    "%s stops an audit at once, and leaves the old report whole and no browser running",
    async (signal, status) => {
      const oldReport = "<h1>Timestep Lab: an earlier audit</h1>";
      const { child, listBrowserProcesses } = startAudit(
        INFINITE_LOOP,
        "--report",
        file("old.html", oldReport),
      );
      await soon(() => listBrowserProcesses().some((line) => line.includes("--type=renderer"))).toBe(true);
      child.kill(signal);
      expect(await once(child, "exit")).toEqual([status, null]);
      expect(readFileSync(file("old.html"), "utf8")).toBe(oldReport);
      await soon(listBrowserProcesses).toEqual([]);
    },
  );
});
