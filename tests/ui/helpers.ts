import { readFileSync } from "node:fs";
import type { Browser } from "playwright-core";
import { PNG } from "pngjs";
import { afterAll, afterEach, beforeAll, describe, expect } from "vitest";
import { findBrowser, HOW_TO_GET_ONE, launchBrowser } from "../../cli/browser/launch.ts";
import { writeLink } from "../../web/lab/experiment/link.ts";
import { parseExperiment } from "../../web/lab/experiment/parse.ts";
import { serve } from "../cli/helpers.ts";

export const soon = (read) => expect.poll(read, { timeout: 60_000, interval: 100 });

export const linkTo = (experiment) => writeLink(parseExperiment({ bodies: 2000, ...experiment }));

/** The Content-Security-Policy that the manual gives for "The page" or "mount". */
export function documentedPolicy(name) {
  const manual = readFileSync(new URL("../../docs/playground.md", import.meta.url), "utf8");
  return new RegExp(`^\\| \`?${name}\`? \\| \`(.*?)\``, "m").exec(manual)[1];
}

/** The page as a person uses it. */
function hands(page) {
  const text = (selector, nth = 0) => page.locator(selector).nth(nth).textContent();
  const control = (label, nth = 0) => page.locator(`.panel [aria-label="${label}"]`).nth(nth);
  const click = (name) => page.getByRole("button", { name, exact: true }).first().click();
  const time = async () => Number.parseFloat(await text(".time"));
  const settle = () => page.waitForTimeout(700);
  /** Opens any folders that a control is in. */
  async function reach(label, nth = 0) {
    const closed = control(label, nth).locator("xpath=ancestor::*[contains(@class, 'lil-closed')]/button");
    await control(label, nth).waitFor({ state: "attached" });
    while ((await closed.count()) > 0)
      await closed
        .first()
        .click()
        .then(() => page.waitForTimeout(100));
    return control(label, nth);
  }
  return {
    page,
    text,
    control,
    reach,
    click,
    time,
    settle,
    hashes: () => page.locator(".hash").allTextContents(),
    async set(label, value, nth = 0) {
      const field = await reach(label, nth);
      if (label === "Scene") await field.click().then(() => click(value));
      else if (typeof value === "boolean") await field.setChecked(value);
      else if (await field.evaluate((element) => element.tagName === "SELECT"))
        await field.selectOption({ label: value });
      else await field.fill(String(value)).then(() => field.press("Enter"));
    },
    async playFor(seconds) {
      const from = await time();
      await soon(time).toBeGreaterThan(from + seconds);
    },
    async pause() {
      await click("Pause");
      await settle();
    },
    async download(press) {
      const [download] = await Promise.all([page.waitForEvent("download"), press()]);
      return readFileSync(await download.path());
    },
    async drop(name, contents) {
      await page.evaluate(
        ([name, contents]) => {
          const dataTransfer = new DataTransfer();
          dataTransfer.items.add(new File([contents], name));
          document.body.dispatchEvent(
            new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }),
          );
        },
        [name, contents],
      );
    },
    /** Counts the picture's lit, orange and blue pixels, and finds the middle of the lit ones. */
    async pixels() {
      const style = ".slots, .status, .toast { visibility: hidden }";
      const { data, width } = PNG.sync.read(
        await page.screenshot({ style, clip: await page.locator(".area").first().boundingBox() }),
      );
      const counts = { lit: 0, orange: 0, blue: 0, x: 0 };
      for (let i = 0; i < data.length; i += 4) {
        if (Math.max(data[i], data[i + 1], data[i + 2]) < 130) continue;
        counts.lit++;
        counts.x += (i / 4) % width;
        if (data[i] > data[i + 2] + 50) counts.orange++;
        if (data[i + 2] > data[i] + 50) counts.blue++;
      }
      return { ...counts, x: counts.x / counts.lit / width };
    },
  };
}

/** A suite with a browser and the built site. Any error in a page's console fails its test. */
export function inBrowser(name, define) {
  if (!findBrowser()) {
    if (process.env.CI === "true") throw new Error(HOW_TO_GET_ONE);
    process.stderr.write(`\nSKIPPED in the browser: ${name}. ${HOW_TO_GET_ONE}\n`);
    describe.skip(name, () => define({}));
    return;
  }
  describe(name, () => {
    let browser: Browser;
    let server: { url: string; stop(): void };
    const errors = [];
    beforeAll(async () => {
      [browser, server] = await Promise.all([launchBrowser(), serve()]);
    });
    afterEach(async () => {
      for (const context of browser.contexts()) await context.close();
      expect(errors.splice(0)).toEqual([]);
    });
    afterAll(async () => {
      server.stop();
      await browser.close();
    });

    async function visit(url, { before, ...options } = {}) {
      const context = await browser.newContext({ viewport: { width: 1040, height: 620 }, ...options });
      const page = await context.newPage();
      page.on("pageerror", (error) => errors.push(error.stack));
      page.on("console", (message) => {
        const text = message.text();
        if (message.type() === "error" || /GL_INVALID|INVALID_/.test(text)) errors.push(text);
      });
      if (before) await page.addInitScript(before);
      await page.goto(url);
      return hands(page);
    }

    /** Opens the site on an experiment, or on a fragment given as text. */
    async function open(what, options) {
      const user = await visit(
        `${server.url}#${typeof what === "string" ? what : await linkTo(what)}`,
        options,
      );
      await user.page.locator(".lane-tag, .view").first().waitFor();
      return user;
    }
    define({ open, visit });
  });
}
