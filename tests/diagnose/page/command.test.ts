import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { basename } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { findBrowsers } from "../../../cli/browser/launch.ts";
import { CLI, cli, cliWith, scratch } from "../../cli/helpers.ts";
import { inBrowser, soon } from "../../ui/helpers.ts";
import { canvasGame, MARK, markedIn } from "./helpers.ts";

const { file } = scratch();
const audit = (game, ...args) =>
  cli("audit", file("index.html", canvasGame(game)), "--seconds", "1", ...args);

/** Starts an audit whose browser can be told from any other by the folder of its profile. */
function started(game) {
  const args = [CLI, "audit", file("stuck.html", canvasGame(game))];
  const child = spawn(process.execPath, args, { env: { ...process.env, TMPDIR: file("") } });
  // Not every helper process names the profile, but all are in the browser's group.
  const groups = new Set();
  function browsers() {
    const lines = execFileSync("ps", ["-eww", "-o", "pgid,stat,args"], { encoding: "utf8" }).split("\n");
    for (const line of lines)
      if (line.includes(`--user-data-dir=${file("")}`)) groups.add(Number.parseInt(line, 10));
    return lines.filter((line) => groups.has(Number.parseInt(line, 10)) && !/^\s*\d+ Z/.test(line));
  }
  return { child, browsers, output: child.stdout.toArray().then(String) };
}

test.runIf(process.platform === "linux")("with no browser, it says how to get one", () => {
  const { status, stderr } = cliWith({ PATH: file("") }, "audit", file("none.html", ""));
  expect([status, stderr]).toEqual([2, expect.stringMatching(/Install one.*CHROME_PATH/)]);
});

test("a report never takes the place of a page", () => {
  const { status, stderr } = audit({}, "--report", file("menu.html", "<p>Mine</p>"));
  expect([status, readFileSync(file("menu.html"), "utf8")], stderr).toEqual([2, "<p>Mine</p>"]);
});

// Every other test runs in the first of these alone.
for (const [name, CHROME_PATH] of new Map(findBrowsers().map((path) => [basename(path), path])))
  test(`${name} finds a step taken each frame`, () => {
    const page = file("each.html", canvasGame({ update: "x += 2;" }));
    const args = ["audit", page, "--seconds", "1", "--display", "120", "--offline", "--json"];
    const { status, json, stderr } = cliWith({ ...process.env, CHROME_PATH }, ...args);
    expect(status, stderr).toBe(1);
    expect(json().findings).toMatchObject([{ ratio: expect.closeTo(2, 1), cause: "dt-missing" }]);
  });

inBrowser("the command", ({ visit }) => {
  test("exits with 0, 1 or 3, prints JSON, shows progress and leaves the page as it was", () => {
    expect(audit({ update: "x += 99 * dt;" }).status).toBe(0);
    expect(audit({}).status).toBe(3);
    const game = {
      update: "if (held) x += 2;",
      setup:
        "let held; onkeydown = onkeyup = ({ type, code }) => { held = code === 'KeyD' && type === 'keydown'; };",
    };
    const { status, json, stderr } = audit(game, "--key", "d@0.1+0.8", "--display", "120", "--json");
    expect([status, json().findings]).toMatchObject([
      1,
      [{ display: "120", ratio: expect.closeTo(2, 1), cause: "dt-missing" }],
    ]);
    expect(stderr).toMatch(/Auditing \d+%/);
    expect(readFileSync(file("index.html"), "utf8")).toBe(canvasGame(game));
  });

  test("its report shows each display, marks the thing, and keeps the page's text as text", async () => {
    const words = "<img src=x onerror=alert()>";
    const game = {
      update: `x += 4; ${MARK} ${words} \u001b[2J`,
      draw: `pen.fillText("${words}<\\/script>\\u001b[2J", x, y);`,
    };
    const { stdout } = audit(game, "--report", file("report.html"));
    expect(stdout).toContain(words);
    expect(stdout).not.toContain("\u001b");

    const { page, text } = await visit(pathToFileURL(file("report.html")).href);
    expect(await page.locator("figcaption").allTextContents()).toEqual(["30 Hz", "60 Hz", "144 Hz"]);
    expect(await page.locator("img").evaluateAll((all) => all.map((each) => each.naturalWidth))).toEqual([
      640, 640, 640,
    ]);
    expect(await text(".source strong")).toBe(`index.html:${markedIn(canvasGame(game))}`);
    expect(await text(".source mark")).toContain(words);
    await page.getByRole("slider").press("End");
    const lefts = await page
      .locator("figure i")
      .evaluateAll((all) => all.map((each) => 12.8 * Number.parseFloat(each.style.left)));
    // The margin, the start, and three frames before the displays part.
    for (const [i, frames] of [30, 60, 144].entries())
      expect(Math.abs(lefts[i] - (40 + 4 * frames))).toBeLessThan(6);
  });

  test.skipIf(process.platform === "win32")(
    "an endless loop ends in a verdict, and Ctrl+C at once, with no browser left",
    async () => {
      const endless = { update: "while (x++ > 30);" };
      const patient = started(endless);
      await soon(patient.browsers).not.toEqual([]);
      expect(await once(patient.child, "exit")).toEqual([3, null]);
      expect(await patient.output).toMatch(/never finished a frame.*endless loop/);
      await soon(patient.browsers).toEqual([]);

      const hasty = started(endless);
      await soon(() => hasty.browsers().some((line) => line.includes("--type=renderer"))).toBe(true);
      hasty.child.kill("SIGINT");
      expect(await once(hasty.child, "exit")).toEqual([130, null]);
      await soon(hasty.browsers).toEqual([]);
    },
  );
});
