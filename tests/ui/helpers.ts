// Sets up the tests that need a browser.
import { readFileSync } from "node:fs";
import type { Browser, BrowserContextOptions } from "playwright-core";
import { afterAll, afterEach, beforeAll, describe, expect } from "vitest";
import { findBrowser, HOW_TO_GET_ONE, launchBrowser } from "../../cli/browser/launch.ts";
import type { ExperimentInput } from "../../web/lab/experiment/index.ts";
import { writeLink } from "../../web/lab/experiment/link.ts";
import { parseExperiment } from "../../web/lab/experiment/parse.ts";
import { serve } from "../cli/helpers.ts";
import { createUser, POLLING, READOUT_SECONDS, type User } from "./user.ts";
import { installVirtualScreen } from "./virtual-screen.ts";

export interface PageOptions extends BrowserContextOptions {
  /** Runs in the page before its own scripts. */
  before?: string | (() => void);
  /** Gives the page a virtual screen, whose frames the test drives. The default is true for `open` only. */
  virtualScreen?: boolean;
  /** Makes the virtual screen draw every frame from the start. This is slow unless the page opens paused. */
  drawing?: boolean;
}

export interface Pages {
  /** Opens the built site on an experiment, or on the text of an address fragment. */
  open(target: ExperimentInput | string, options?: PageOptions): Promise<User>;
  /** Opens any address. */
  visit(url: string, options?: PageOptions): Promise<User>;
}

export const CLIPBOARD_ACCESS = { permissions: ["clipboard-read", "clipboard-write"] };
export const VIEWPORT = { width: 1040, height: 620 };
/** Enough to make a picture, and few enough to step in no time. */
export const DEFAULT_BODIES = 2000;

/** The running test's pages that have a virtual screen. */
const virtualUsers = new Set<User>();

/** Like `expect(await read())`, but tries again until it passes. Virtual screens run between the tries. */
export function soon<Value>(read: () => Value) {
  let firstTry = true;
  return expect.poll(async () => {
    const users = firstTry ? [] : [...virtualUsers];
    firstTry = false;
    for (const user of users) await user.runFor(READOUT_SECONDS);
    return read();
  }, POLLING);
}

/** The address fragment that opens an experiment. */
export function createLink(experiment: ExperimentInput): string {
  return writeLink(parseExperiment({ bodies: DEFAULT_BODIES, ...experiment }));
}

/** The Content-Security-Policy that docs/playground.md gives for the page or for an embed. */
export function readDocumentedPolicy(row: "The page" | "mount"): string {
  const manual = readFileSync(new URL("../../docs/playground.md", import.meta.url), "utf8");
  const match = new RegExp(`^\\| \`?${row}\`? \\| \`(.*?)\``, "m").exec(manual);
  if (!match) throw new Error(`docs/playground.md has no security policy for "${row}".`);
  return match[1];
}

/**
 * Like `describe`, for tests that share a browser. Each page gets storage of its own and is closed after its
 * test, which fails if the page logged an error. With no browser installed the tests are skipped, except in CI.
 */
export function describeInBrowser(name: string, defineTests: (pages: Pages) => void): void {
  if (!findBrowser()) {
    if (process.env.CI === "true") throw new Error(HOW_TO_GET_ONE);
    process.stderr.write(`\nSKIPPED in the browser: ${name}. ${HOW_TO_GET_ONE}\n`);
    describe.skip(name, () => defineTests({} as Pages));
    return;
  }
  describe(name, () => {
    let browser: Browser;
    let site: ReturnType<typeof serve> | undefined;
    const errors: string[] = [];
    beforeAll(async () => {
      browser = await launchBrowser();
    });
    afterEach(async () => {
      virtualUsers.clear();
      for (const context of browser.contexts()) await context.close();
      expect(errors.splice(0)).toEqual([]);
    });
    afterAll(async () => {
      await browser.close();
      (await site)?.stop();
    });

    async function visit(url: string, options: PageOptions = {}): Promise<User> {
      const { before, virtualScreen = false, drawing = false, ...contextOptions } = options;
      const context = await browser.newContext({ viewport: VIEWPORT, ...contextOptions });
      if (virtualScreen) await context.addInitScript(installVirtualScreen, drawing);
      const page = await context.newPage();
      page.on("pageerror", (error) => errors.push(error.stack ?? error.message));
      page.on("console", (message) => {
        // WebGL reports its errors as warnings.
        if (message.type() === "error" || message.text().includes("INVALID_")) errors.push(message.text());
      });
      if (before) await page.addInitScript(before);
      await page.goto(url);
      const user = createUser(page, virtualScreen);
      if (virtualScreen) virtualUsers.add(user);
      page.on("close", () => virtualUsers.delete(user));
      return user;
    }

    async function open(target: ExperimentInput | string, options?: PageOptions): Promise<User> {
      site ??= serve();
      const fragment = typeof target === "string" ? target : createLink(target);
      const user = await visit(`${(await site).url}#${fragment}`, { virtualScreen: true, ...options });
      async function hasStarted(): Promise<boolean> {
        await user.runFor(0);
        return user.page.locator(".lane-tag:visible, .view:visible").first().isVisible();
      }
      await expect.poll(hasStarted, POLLING).toBe(true);
      return user;
    }

    defineTests({ open, visit });
  });
}
