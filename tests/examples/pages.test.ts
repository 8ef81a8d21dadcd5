import { join } from "node:path";
import { PNG } from "pngjs";
import { createServer } from "vite";
import { afterAll, beforeAll, expect, test } from "vitest";
import { ROOT, scratch } from "../cli/helpers.ts";
import { describeInBrowser, soon } from "../ui/helpers.ts";
import { LIT_LEVEL } from "../ui/user.ts";

const { file } = scratch();

describeInBrowser("the example pages", ({ visit }) => {
  let server = null;
  beforeAll(async () => {
    const options = {
      root: join(ROOT, "examples"),
      configFile: false,
      cacheDir: file("cache"),
      logLevel: "error",
    };
    server = await (await createServer(options)).listen(0);
  });
  afterAll(() => server.close());
  const open = (name, options) =>
    visit(`${server.resolvedUrls.local[0]}${name}/`, { virtualScreen: true, ...options });

  test("the three.js example draws a moving world", async () => {
    const user = await open("three-world");
    async function drawFrame() {
      await user.startDrawing();
      const { data } = PNG.sync.read(await user.page.screenshot());
      await user.stopDrawing();
      return data;
    }
    const countLit = (data) => data.filter((value, offset) => offset % 4 === 2 && value > LIT_LEVEL).length;
    await soon(async () => countLit(await drawFrame())).toBeGreaterThan(5000);
    const first = await drawFrame();
    await user.runFor(0.2);
    const second = await drawFrame();
    expect(countLit(second)).toBeGreaterThan(5000);
    expect(second.equals(first)).toBe(false);
  });

  test("the platformer responds to its keys", async () => {
    function before() {
      CanvasRenderingContext2D.prototype.fillText = (text) => {
        window.lastText = text;
      };
    }
    const { page } = await open("platformer", { before });
    const readText = () => page.evaluate(() => window.lastText);
    await soon(readText).toMatch(/Falls 0\b/);
    await page.keyboard.down("ArrowLeft");
    await soon(readText).toMatch(/Falls [1-9]/);
    await page.keyboard.press("p");
    await soon(readText).toBe("Paused");
  });
});
