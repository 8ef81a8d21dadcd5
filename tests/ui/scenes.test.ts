import { expect, test } from "vitest";
import { parseExperiment } from "../../web/lab/experiment/index.ts";
import { Playback } from "../../web/lab/playback/index.ts";
import { describeInBrowser, soon } from "./helpers.ts";

/** Runs in the page, and counts the bytes that each frame puts into vertex buffers. */
function countUploads() {
  const bytesByFrame = new Map();
  let frameMs = 0;
  const requestFrame = window.requestAnimationFrame;
  window.requestAnimationFrame = (callback) =>
    requestFrame((ms) => {
      frameMs = ms;
      callback(ms);
    });
  window.bytesByFrame = bytesByFrame;
  const { prototype } = WebGL2RenderingContext;
  for (const [name, dataIndex] of [
    ["bufferData", 1],
    ["bufferSubData", 2],
  ]) {
    const original = prototype[name];
    prototype[name] = function (...args) {
      bytesByFrame.set(frameMs, (bytesByFrame.get(frameMs) ?? 0) + (args[dataIndex]?.byteLength ?? 0));
      original.apply(this, args);
    };
  }
}

/** Runs in the page, and moves its clock on by this much at each reading. The clock is otherwise stopped. */
function setClockTick(ms) {
  let now = performance.now();
  performance.now = () => {
    now += ms;
    return now;
  };
}

describeInBrowser("the scenes in the page", ({ open }) => {
  /** The bytes a body that each frame uploads, from a press of Step forward until the page is at rest. */
  async function measureUploads(colour, clockTickMs) {
    const bodies = 8000;
    const view = { at: 1, ghost: false, colour };
    const before = `(${countUploads})(); (${setClockTick})(${clockTickMs});`;
    const user = await open({ scene: "fountain", bodies, displays: ["60"], view }, { before });
    await soon(user.stepAndBackend).toEqual({ step: 60, backend: "simd" });
    await user.settle();
    await user.page.evaluate(() => window.bytesByFrame.clear());
    await user.click("Step forward");
    await soon(user.stepAndBackend).toEqual({ step: 61, backend: "simd" });
    await user.settle();
    const uploads = await user.page.evaluate(() => [...window.bytesByFrame.values()]);
    return uploads.map((bytes) => bytes / bodies);
  }

  // A position is two 16-bit numbers, and a shade is one byte.
  test.each([
    ["lane", 4],
    ["speed", 5],
  ])("coloured by %s, a step uploads one picture of %i bytes a body", async (colour, bytes) => {
    expect(await measureUploads(colour, 0)).toEqual([bytes]);
  });

  test("a picture is no larger on a machine so busy that every frame runs out of time", async () => {
    expect(new Set(await measureUploads("lane", 40))).toEqual(new Set([4]));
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
