// Uses a page as a person would: by labels, clicks and what is on screen.
import { readFileSync } from "node:fs";
import type { Locator, Page } from "playwright-core";
import { PNG } from "pngjs";
import { expect } from "vitest";

/** The page refreshes its text four times a second, so this much time always includes one refresh. */
export const READOUT_SECONDS = 0.27;
/** The page rewrites its address on a real timer, at most every 350 ms. */
const ADDRESS_DELAY_MS = 400;
/** Only a failing test waits this long, so it can allow for a very busy machine. */
export const POLLING = { timeout: 60_000, interval: 20 };

/** A pixel with a channel this bright, out of 255, belongs to a body and not to the background or a guide. */
export const LIT_LEVEL = 130;
/** Red and blue differ by more than this, out of 255, in the first two lanes' colours. */
const HUE_MARGIN = 50;

export interface PixelCounts {
  lit: number;
  orange: number;
  blue: number;
  /** The centre of the lit pixels, from 0 at the picture's left edge to 1 at its right. */
  centreX: number;
}

function countPixels({ data, width }: PNG): PixelCounts {
  const counts = { lit: 0, orange: 0, blue: 0 };
  let sumX = 0;
  for (let offset = 0; offset < data.length; offset += 4) {
    const red = data[offset];
    const blue = data[offset + 2];
    if (Math.max(red, data[offset + 1], blue) < LIT_LEVEL) continue;
    counts.lit++;
    sumX += (offset / 4) % width;
    if (red > blue + HUE_MARGIN) counts.orange++;
    if (blue > red + HUE_MARGIN) counts.blue++;
  }
  return { ...counts, centreX: sumX / counts.lit / width };
}

/** The methods are bound, so that one can be passed to `soon` as it is. */
export function createUser(page: Page, hasVirtualScreen: boolean) {
  const text = (selector: string, nth = 0) => page.locator(selector).nth(nth).textContent();
  const control = (label: string, nth = 0) => page.locator(`.panel [aria-label="${label}"]`).nth(nth);
  /** The game time on show, in seconds. */
  const time = async () => Number.parseFloat((await text(".time")) ?? "");

  /** Lets wall time pass for the page: at once on the virtual screen, and otherwise by waiting. */
  function runFor(seconds: number): Promise<void> {
    if (!hasVirtualScreen) return page.waitForTimeout(1000 * seconds);
    return page.evaluate((ms) => virtualScreen.runFor(ms), 1000 * seconds);
  }

  /** Waits for a seek to end, for a paused picture to be redrawn at full quality, and for the text to follow. */
  async function settle(): Promise<void> {
    // A seek is given real time in each frame, so it takes more frames on a busy machine.
    const seeking = page.locator(".area:visible .status", { hasText: "Simulating" });
    do await runFor(READOUT_SECONDS);
    while ((await seeking.count()) > 0);
    await runFor(READOUT_SECONDS);
  }

  /** Waits on the page's own timer queue, so any timer that was due sooner has fired, however busy the machine. */
  function waitForTimers(ms: number): Promise<void> {
    return page.evaluate((delay) => new Promise<void>((resolve) => setTimeout(resolve, delay)), ms);
  }

  const waitForAddress = () => waitForTimers(ADDRESS_DELAY_MS);

  function click(name: string): Promise<void> {
    return page.getByRole("button", { name, exact: true }).first().click();
  }

  /** Turns Details on if need be, and reads one of its figures for each lane. */
  async function readDetails(selector: string): Promise<string[]> {
    await page.locator(selector).first().waitFor({ state: "attached" });
    // A click from a script leaves the pointer and the focus where the test has put them.
    const turnedOn = await page
      .locator('.transport [aria-pressed="false"]:text-is("Details")')
      .evaluateAll((buttons) => {
        for (const button of buttons) (button as HTMLElement).click();
        return buttons.length > 0;
      });
    if (turnedOn) await runFor(READOUT_SECONDS);
    const figures = await page.locator(selector).allTextContents();
    // Two blank hashes would compare as equal.
    expect(figures, selector).not.toContain("");
    return figures;
  }

  const readFirstDetail = async (selector: string) => (await readDetails(selector))[0];

  async function readHashes(): Promise<string[]> {
    while ((await readDetails(".hash")).includes("…")) await runFor(READOUT_SECONDS);
    return readDetails(".hash");
  }

  /** Opens any folders that a control is in, and returns the control. */
  async function reveal(label: string, nth = 0): Promise<Locator> {
    const field = control(label, nth);
    const closedFolders = field.locator("xpath=ancestor::*[contains(@class, 'lil-closed')]/button");
    await field.waitFor({ state: "attached" });
    while ((await closedFolders.count()) > 0) {
      // The panel may be rebuilt meanwhile, with the folder open.
      await closedFolders
        .first()
        .click({ timeout: 2000 })
        .catch(() => {});
      await runFor(0.1);
    }
    return field;
  }

  async function set(label: string, value: string | number | boolean, nth = 0): Promise<void> {
    const field = await reveal(label, nth);
    if (label === "Scene") {
      await field.click();
      await click(String(value));
    } else if (typeof value === "boolean") {
      await field.setChecked(value);
    } else if (await field.evaluate((element) => element.tagName === "SELECT")) {
      await field.selectOption({ label: String(value) });
    } else {
      await field.fill(String(value));
      await field.press("Enter");
    }
  }

  /** Fails unless game time moves on by this many seconds. */
  async function playFor(seconds: number): Promise<void> {
    // The time on show may be from before a reset or a seek.
    await runFor(READOUT_SECONDS);
    const end = (await time()) + seconds;
    async function advance(): Promise<number> {
      await runFor(Math.max(end - (await time()), READOUT_SECONDS));
      return time();
    }
    await expect.poll(advance, POLLING).toBeGreaterThan(end);
  }

  /** Draws from now on. A paused picture is not redrawn, so call this before the last change to it. */
  const startDrawing = () => page.evaluate(() => virtualScreen.startDrawing());
  const stopDrawing = () => page.evaluate(() => void Object.assign(virtualScreen, { drawing: false }));

  /** Draws one frame, and counts the pixels of the picture without the text over it. */
  async function pixels(): Promise<PixelCounts> {
    const wasDrawing = !hasVirtualScreen || (await page.evaluate(() => virtualScreen.drawing));
    if (hasVirtualScreen) {
      await startDrawing();
      const skipped = await page.evaluate(() => virtualScreen.pictureSkipped);
      if (skipped) throw new Error("The paused picture was never drawn. Call startDrawing() earlier.");
    }
    const style = ".slots, .status, .toast { visibility: hidden }";
    const clip = (await page.locator(".area").first().boundingBox()) ?? undefined;
    const screenshot = await page.screenshot({ style, clip });
    if (!wasDrawing) await stopDrawing();
    return countPixels(PNG.sync.read(screenshot));
  }

  return {
    page,
    text,
    control,
    time,
    runFor,
    settle,
    waitForTimers,
    click,
    reveal,
    set,
    playFor,
    startDrawing,
    stopDrawing,
    pixels,
    /** Every lane's state hash. */
    hashes: readHashes,
    /** The first lane's state hash. */
    hash: async () => (await readHashes())[0],
    /** The first lane's time ledger. */
    ledger: () => readFirstDetail(".ledger"),
    laneNames: () => page.locator(".lane-tag strong").allTextContents(),
    /** The first lane's, such as `{ step: 60, backend: "simd, 2 threads" }`. */
    async stepAndBackend() {
      const backend = await readFirstDetail(".backend");
      return { step: Number((await text(".step"))?.replaceAll(",", "")), backend };
    },
    /** The verdict on the first badge that shows, such as "close", or undefined if none does. */
    verdict: () => page.locator(".badge:visible").evaluateAll((badges) => badges[0]?.classList[1]),
    /** What follows the # in the address. */
    fragment: () => new URL(page.url()).hash.slice(1),
    clipboard: () => page.evaluate(() => navigator.clipboard.readText()),
    /** Follows a link within the page, with no reload. */
    followLink: (fragment: string) => page.goto(`${page.url().split("#")[0]}#${fragment}`),
    async pause(): Promise<void> {
      await click("Pause");
      await settle();
    },
    waitForAddress,
    /** Reloads once the address has caught up with the last change. */
    async reload(): Promise<void> {
      await waitForAddress();
      await page.reload();
    },
    /** Returns the file that an action saves. */
    async download(action: () => Promise<unknown>): Promise<Buffer> {
      const [download] = await Promise.all([page.waitForEvent("download"), action()]);
      return readFileSync(await download.path());
    },
    dropFile(name: string, contents: string): Promise<void> {
      return page.evaluate(
        (file) => {
          const dataTransfer = new DataTransfer();
          dataTransfer.items.add(new File([file.contents], file.name));
          const event = new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true });
          document.body.dispatchEvent(event);
        },
        { name, contents },
      );
    },
  };
}

export type User = ReturnType<typeof createUser>;
