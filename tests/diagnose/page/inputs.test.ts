// Recording, replaying, selectors, a browser that is given, and the lock in a real browser.
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import type { Browser } from "playwright-core";
import { afterAll, beforeAll, expect, test } from "vitest";
import { audit } from "../../../cli/audit.ts";
import { launchBrowser } from "../../../cli/browser/launch.ts";
import { listenOnLoopback } from "../../../cli/io/static-server.ts";
import { ROOT, scratch } from "../../cli/helpers.ts";
import { soon } from "../../ui/helpers.ts";
import { canvasGame, describeWithBrowser } from "./helpers.ts";

const { file } = scratch();

describeWithBrowser.sequential("in a browser that is given", () => {
  let browser: Browser;
  beforeAll(async () => {
    browser = await launchBrowser();
  });
  afterAll(() => browser.close());

  test("a selector is clicked, offline holds, and the browser is left open and empty", async ({
    onTestFinished,
  }) => {
    let requests = 0;
    const other = await listenOnLoopback(createServer((_, response) => response.end(String(++requests))));
    onTestFinished(other.close);
    const page = file(
      "menu.html",
      canvasGame({
        html: `<img src="${other.url}"><p style="margin-top: 900px"><button id="play" onclick="playing = true">Go</button>`,
        setup: "let playing;",
        update: "if (playing) x += 2;",
      }),
    );
    const options = { browser, offline: true, seconds: 1.5 };
    const { findings, message } = await audit(page, { ...options, clicks: ["p > #play@0.2"] });
    expect(findings, message).toMatchObject([{ cause: "dt-missing" }]);
    await expect(audit(page, { ...options, clicks: ["#start@0.2"] })).rejects.toThrow(
      'No visible element matches "#start" at 0.2 s',
    );
    await expect(audit(page, { ...options, clicks: ["a >> b@0.2"] })).rejects.toThrow(
      "is not a CSS selector",
    );
    expect([requests, browser.isConnected(), browser.contexts()]).toEqual([0, true, []]);
  });

  test("a recording replays as it was played, and is never overwritten", async () => {
    const html = canvasGame({
      setup: `let held, steps = 0; onkeydown = onkeyup = ({ type }) => { held = type === "keydown"; };
let clicked; onclick = ({ x }) => { clicked = x; };`,
      update: "if (held) { x += 2; document.title = ++steps; }",
    });
    const record = file("play.json");
    const options = { browser, record, offline: true };
    const auditing = audit(file("record.html", html), options);
    await soon(() => browser.contexts()[0]?.pages().length).toBe(1);
    const [page] = browser.contexts()[0].pages();
    await soon(() => page.evaluate("globalThis.performance.now()").catch(() => 0)).toBeGreaterThan(1200);
    await page.mouse.click(300, 200);
    await page.keyboard.down("KeyD");
    await soon(async () => Number(await page.title())).toBeGreaterThan(40);
    await page.keyboard.up("KeyD");
    const [steps, releasedMs] = await page.evaluate("[steps, performance.now()]");
    await soon(() => page.evaluate("performance.now()")).toBeGreaterThan(releasedMs + 200);
    await page.close();

    const { findings, message } = await auditing;
    expect(findings, message).toMatchObject([{ lines: [{ code: expect.stringContaining("x += 2") }] }]);
    const { keys, clicks } = JSON.parse(readFileSync(record, "utf8"));
    const [at, hold] = keys[0].replace("KeyD@", "").split("+").map(Number);
    expect(Math.floor(60 * (at + hold)) - Math.floor(60 * at)).toBe(steps);
    expect(clicks).toEqual([expect.stringMatching(/^300,200@/)]);
    await expect(audit(file("record.html"), options)).rejects.toThrow("play.json: It exists already");
  });

  test("a late fault is found in a recording that only 60 Hz can follow", async () => {
    // The door opens only for a press within 120 frames of the 900th, which no other display has at that time.
    const html = canvasGame({
      setup: "let ticks = 0, isOpen; onkeydown = () => { isOpen = Math.abs(ticks - 900) < 120; };",
      update: "ticks++;\nif (isOpen) x += (1000 - x) * 0.02;",
    });
    const inputs = file("late.json", JSON.stringify({ version: 1, seconds: 20, keys: ["Space@15.02"] }));
    const { findings, notes, message } = await audit(file("late.html", html), { browser, inputs });
    expect(findings, message).toContainEqual(
      expect.objectContaining({ cause: "per-frame-smoothing", at: expect.closeTo(15.2, 0) }),
    );
    expect(notes.join()).toContain("0 to 6 s and 14 to 20 s");
  });

  test("the script tag's lock gives steps of its rate, on which all the clocks agree", async () => {
    const page = await browser.newPage();
    const script = readFileSync(join(ROOT, "dist/time/lock-frame-rate.js"), "utf8");
    await page.setContent(
      `<script>const real = requestAnimationFrame;</script><script data-rate="20">${script}</script>`,
    );
    const steps = await page.evaluate(`(async () => {
      const steps = [];
      while (steps.length < 12)
        await new Promise((resolve) => requestAnimationFrame((time) => resolve(steps.push([time, performance.now(), Date.now()]))));
      unlockFrameRate();
      return requestAnimationFrame === real && steps;
    })()`);
    await page.context().close();
    const gaps = steps.slice(1).map(([time], i) => time - steps[i][0]);
    // A busy machine may drop time, which only lengthens a gap.
    expect(gaps.sort((a, b) => a - b)[3]).toBeCloseTo(50, 3);
    for (const [time, now, date] of steps) {
      expect(now).toBe(time);
      expect(Math.abs(date - time - (steps[0][2] - steps[0][0]))).toBeLessThanOrEqual(1);
    }
  });
});
