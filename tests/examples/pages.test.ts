import { join } from "node:path";
import { PNG } from "pngjs";
import { createServer } from "vite";
import { afterAll, beforeAll, test } from "vitest";
import { ROOT, scratch } from "../cli/helpers.ts";
import { inBrowser, soon } from "../ui/helpers.ts";

const { file } = scratch();

inBrowser("the example pages", ({ visit }) => {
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
  const open = async (name, options) =>
    (await visit(`${server.resolvedUrls.local[0]}${name}/`, options)).page;

  test("the three.js example draws a moving world", async () => {
    const page = await open("three-world");
    const picture = async () => PNG.sync.read(await page.screenshot()).data;
    await soon(
      async () => (await picture()).filter((value, i) => i % 4 === 2 && value > 130).length,
    ).toBeGreaterThan(5000);
    const first = await picture();
    await soon(async () => (await picture()).equals(first)).toBe(false);
  });

  test("the platformer answers its keys", async () => {
    function before() {
      CanvasRenderingContext2D.prototype.fillText = (text) => {
        window.words = text;
      };
    }
    const page = await open("platformer", { before });
    const words = () => page.evaluate(() => window.words);
    await soon(words).toMatch(/Falls 0/);
    await page.keyboard.down("ArrowLeft");
    await soon(words).toMatch(/Falls [1-9]/);
    await page.keyboard.press("p");
    await soon(words).toBe("Paused");
  });
});
