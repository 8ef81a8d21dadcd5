import { expect, test } from "vitest";
import { parseExperiment } from "../../web/lab/experiment/index.ts";
import { Playback } from "../../web/lab/playback/index.ts";
import { describeInBrowser, soon } from "./helpers.ts";

/** Runs in the page, and counts the bytes that go into vertex buffers. */
function countUploads() {
  const { prototype } = WebGL2RenderingContext;
  for (const [name, dataIndex] of [
    ["bufferData", 1],
    ["bufferSubData", 2],
  ]) {
    const original = prototype[name];
    prototype[name] = function (...args) {
      window.uploadedBytes = (window.uploadedBytes ?? 0) + (args[dataIndex]?.byteLength ?? 0);
      original.apply(this, args);
    };
  }
}

describeInBrowser("the scenes in the page", ({ open }) => {
  test.each([
    ["lane", 5],
    ["speed", 6],
  ])("coloured by %s, a new picture uploads at most %i bytes a body", async (colour, maxBytes) => {
    const bodies = 8000;
    const view = { at: 1, ghost: false, colour };
    const user = await open({ scene: "fountain", bodies, displays: ["60"], view }, { before: countUploads });
    await soon(user.stepAndBackend).toEqual({ step: 60, backend: "simd" });
    await user.settle();
    const readUploaded = () => user.page.evaluate(() => window.uploadedBytes);
    const before = await readUploaded();
    await user.click("Step forward");
    await soon(user.stepAndBackend).toEqual({ step: 61, backend: "simd" });
    await user.settle();
    const bytesPerBody = ((await readUploaded()) - before) / bodies;
    // A position alone is two 16-bit numbers, so anything less means that the picture was not uploaded.
    expect(bytesPerBody).toBeGreaterThanOrEqual(4);
    expect(bytesPerBody).toBeLessThanOrEqual(maxBytes);
  });

  test("a wall drawn while paused holds up the pile, a double click draws no wall, and neither selects text", async () => {
    const experiment = {
      scene: "pile",
      bodies: 300,
      params: { start: "hourglass" },
      displays: ["60"],
      view: { at: 0 },
    };
    async function measureLowestDisc({ drawWall }) {
      const user = await open(experiment, { drawing: true });
      const { page } = user;
      await soon(() => user.text(".status")).toMatch(/^Paused/);
      const { x, y, width, height } = await page.locator(".area").boundingBox();
      const { lit } = await user.pixels();
      await page.mouse.dblclick(x + 0.5 * width, y + 0.9 * height);
      if (drawWall) {
        await page.mouse.move(x + width - 5, y + 0.75 * height);
        await page.mouse.down();
        await page.mouse.move(x + 5, y + 0.75 * height, { steps: 20 });
        await page.mouse.up();
        await soon(async () => (await user.pixels()).lit).toBeGreaterThan(lit);
      }
      expect(await page.evaluate(() => String(getSelection()))).toBe("");
      await user.stopDrawing();
      await user.click("Play");
      await user.playFor(4);
      await user.pause();
      await user.click("Share");
      const saved = JSON.parse(await user.download(() => user.click("Save experiment")));
      expect(saved.input.length > 0).toBe(drawWall);
      const replay = await Playback.create(parseExperiment(saved));
      replay.work();
      return Math.min(...replay.run.lanes[0].worlds.world.arrays.y.subarray(0, 300));
    }
    expect(await measureLowestDisc({ drawWall: false })).toBeLessThan(1);
    expect(await measureLowestDisc({ drawWall: true })).toBeGreaterThan(2);
  });

  test("one key fixes the cloth, and its lanes then sag equally", async () => {
    const user = await open({ scene: "cloth", bodies: 400, stepping: "variable", displays: ["30", "144"] });
    await soon(user.verdict).toBe("dependent");
    await soon(() => user.text(".finding")).toContain("sag averaged");
    await user.page.keyboard.press("f");
    await soon(() => user.control("Correct the code").isChecked()).toBe(true);
    await user.click("Reset");
    await user.playFor(3);
    const sags = (await user.page.locator(".score").allTextContents()).map((text) =>
      Number(/[\d.]+/.exec(text)),
    );
    expect(Math.abs(sags[0] / sags[1] - 1)).toBeLessThan(0.1);
  });
});
