import { expect, test } from "vitest";
import { readLink } from "../../web/lab/experiment/link.ts";
import { DEFAULT_BODIES, describeInBrowser, soon } from "./helpers.ts";

const ONE_LANE = { displays: ["60"], stepping: "variable", smoothing: "lerp", view: { ghost: false } };

describeInBrowser("the playground", ({ open }) => {
  test("the first visit shows two lanes that diverge, and one click fixes them", async () => {
    const user = await open("");
    await soon(() => user.text(".badge")).toBe("≠ frame-rate dependent");
    expect(await user.text(".finding")).toMatch(/(?<!\d)30 fps and 144 fps/);
    expect(await user.control("Bodies").inputValue()).toBe("100000");
    expect(await user.text(".intro")).toMatch(/same game.*\b30 fps.*\b144 fps/);
    const before = await user.pixels();
    expect(Math.min(before.orange, before.blue)).toBeGreaterThan(500);
    expect(await user.page.locator(".judder").first().isVisible()).toBe(false);
    await user.click("Fix it with decay");
    await soon(() => user.text(".badge")).toBe("≈ close");
    await user.click("Now try a fixed step");
    await soon(() => user.text(".badge")).toBe("= identical");
    await user.click("Details");
    await soon(() => user.page.locator(".judder").first().isVisible()).toBe(true);
    expect(await user.stepAndBackend()).toMatchObject({ backend: "simd" });
    await user.set("Frame rate (fps)", 20);
    await soon(() => user.text(".lane-tag strong")).toBe("20 fps");
    await user.click("Bring the bug back");
    await soon(user.verdict).toBe("dependent");
    await soon(() => user.text(".headline")).toMatch(/(?<!\d)20 fps and 144 fps.*Lerp closes/);
    await user.click("Playground");
    await soon(user.laneNames).toEqual(["This screen"]);
  });

  // The other tests use the virtual screen. This one checks that nothing depends on it.
  test("the page plays and draws on the browser's own frames", async () => {
    const user = await open(ONE_LANE, { virtualScreen: false });
    await user.playFor(0.2);
    expect((await user.pixels()).lit).toBeGreaterThan(100);
  });

  test("stats.js shows its panels, and they are updated", async () => {
    const user = await open(ONE_LANE);
    const panels = user.page.locator(".meters canvas:visible");
    const readPanels = () => panels.evaluateAll((canvases) => canvases.map((canvas) => canvas.toDataURL()));
    const first = await readPanels();
    expect(first).toHaveLength(4);
    await soon(
      async () => (await readPanels()).filter((picture, index) => picture === first[index]).length,
    ).toBe(0);
  });

  test("the focus follows the next button, so Enter alone applies both fixes and undoes them", async () => {
    const { page } = await open({ ...ONE_LANE, displays: ["30", "144"] });
    const fixButton = page.getByRole("button", { name: "Fix it with decay" });
    await soon(() => fixButton.isVisible()).toBe(true);
    await page.keyboard.press("Tab");
    await fixButton.focus();
    for (const next of ["Now try a fixed step", "Bring the bug back", "Fix it with decay"]) {
      await page.keyboard.press("Enter");
      await soon(() => page.evaluate(() => document.activeElement.textContent)).toBe(next);
    }
  });

  test("changing the stepping or backend keeps the bodies in place, and hides controls that do not apply", async () => {
    const user = await open(ONE_LANE);
    await user.playFor(0.5);
    await user.startDrawing();
    await user.pause();
    const hash = await user.hash();
    await user.settle();
    const picture = await user.pixels();
    expect(picture.lit).toBeGreaterThan(100);
    const readVisibility = () =>
      Promise.all(
        ["Step rate (Hz)", "Interpolation", "Lerp factor", "Half-life (s)"].map((label) =>
          user.control(label).isVisible(),
        ),
      );
    expect(await readVisibility()).toEqual([false, false, true, false]);
    for (const [label, value] of [
      ["Smoothing", "decay"],
      ["Stepping", "fixed"],
      ["Backend", "wasm"],
      ["Backend", "js"],
    ])
      await user.set(label, value);
    await soon(user.stepAndBackend).toMatchObject({ backend: "js" });
    expect(await readVisibility()).toEqual([true, true, false, true]);
    expect(await user.hash()).toBe(hash);
    await soon(user.pixels).toEqual(picture);
  });

  test("Step forward takes one step, and after a reset a time scale of 0 simulates nothing", async () => {
    const user = await open({ displays: ["144"], view: { at: 1 } });
    await soon(user.stepAndBackend).toEqual({ step: 60, backend: "simd" });
    await user.click("Step forward");
    await soon(user.stepAndBackend).toEqual({ step: 61, backend: "simd" });
    await user.click("Reset");
    await user.set("Time scale", 0);
    await user.click("Play");
    await soon(user.ledger).toMatch(/= 0 s simulated.*scaled/);
  });

  test("a simulated 1,000 fps really steps that often, and a hitch shows in the ledger", async () => {
    const user = await open(ONE_LANE);
    await user.set("Frame rate (fps)", 1000);
    await user.click("Reset");
    await user.playFor(0.5);
    await user.pause();
    const { step } = await user.stepAndBackend();
    expect(step / 1000).toBeCloseTo(await user.time(), 1);
    await user.click("Play");
    await user.click("Hitch now");
    await soon(user.ledger).toMatch(/\+ 0\.4 s clamped/);
  });

  test("the picture is interpolated between steps", async () => {
    async function movesWithinAStep(interpolate) {
      const user = await open(
        {
          displays: ["4"],
          stepRate: 1,
          maxDelta: null,
          interpolate,
          view: { at: 2, ghost: false },
        },
        { drawing: true },
      );
      await soon(user.stepAndBackend).toEqual({ step: 2, backend: "simd" });
      await user.settle();
      const before = await user.pixels();
      expect(before.lit).toBeGreaterThan(100);
      await user.page.keyboard.press("Shift+L");
      await user.settle();
      expect(await user.stepAndBackend()).toEqual({ step: 2, backend: "simd" });
      return (await user.pixels()).centreX !== before.centreX;
    }
    expect(await movesWithinAStep(true)).toBe(true);
    expect(await movesWithinAStep(false)).toBe(false);
  });

  test("the swarm follows the mouse", async () => {
    const user = await open({ ...ONE_LANE, smoothing: "decay" });
    await user.page.mouse.move(160, 330);
    await user.playFor(1);
    await soon(async () => (await user.pixels()).centreX).toBeLessThan(0.27);
    await user.page.mouse.move(600, 330);
    await user.playFor(1);
    await soon(async () => (await user.pixels()).centreX).toBeGreaterThan(0.73);
  });

  test("a paused picture has one canvas pixel per device pixel, even after a resize", async () => {
    const { page } = await open({ ...ONE_LANE, view: { at: 1 } }, { deviceScaleFactor: 1.5 });
    await page.setViewportSize({ width: 900, height: 500 });
    await soon(() =>
      page
        .locator("canvas.picture")
        .first()
        .evaluate(({ width, height }) => [width, height]),
    ).toEqual([1350, 750]);
  });

  test("the simulation continues while the WebGL context is lost, and the picture returns with it", async () => {
    const user = await open(ONE_LANE);
    const loseContext = await user.page.evaluateHandle(() =>
      document.querySelector("canvas").getContext("webgl2").getExtension("WEBGL_lose_context"),
    );
    await loseContext.evaluate((extension) => extension.loseContext());
    await soon(() => user.text(".area .alert")).toMatch(/context was lost/);
    await user.playFor(0.3);
    await loseContext.evaluate((extension) => extension.restoreContext());
    await soon(() => user.text(".area .alert")).toBe("");
    expect((await user.pixels()).lit).toBeGreaterThan(1000);
  });

  test("time spent in a hidden tab is skipped", async () => {
    const user = await open({ displays: ["screen"], maxDelta: null });
    // The player also clamps every frame to 0.25 s, so it takes many gaps to tell skipping from clamping.
    const gaps = 40;
    const secondsIfClamped = gaps * 0.25;
    await user.page.evaluate(async (count) => {
      for (let gap = 0; gap < count; gap++) {
        virtualScreen.skip(600_000);
        document.dispatchEvent(new Event("visibilitychange"));
        await virtualScreen.runFor(0);
      }
    }, gaps);
    await user.playFor(0.2);
    expect(await user.time()).toBeLessThan(secondsIfClamped / 2);
  });

  test("the count can go from 1,000 to 4,000,000 and back while running, and an overload is reported", async () => {
    const user = await open({ bodies: 1000, displays: ["60"], backend: "js", stepRate: 1000 });
    await user.set("Bodies", 4_000_000);
    await soon(() => user.text(".status")).toMatch(/of real time.*cannot keep up.*Drawing 1 body in/);
    expect((await user.pixels()).lit).toBeGreaterThan(1000);
    await user.set("Bodies", 1000);
    await user.playFor(2);
    expect(await user.text(".status")).not.toMatch(/Drawing/);
  });

  test("a count that is too large or cannot be allocated is rejected, and the scene keeps running", async () => {
    const before = () => {
      WebAssembly.Memory = new Proxy(WebAssembly.Memory, {
        construct(Memory, [limits]) {
          if (limits.initial > 500) throw new RangeError("out of memory");
          return new Memory(limits);
        },
      });
    };
    const user = await open(ONE_LANE, { before });
    for (const [count, message] of [
      [5_000_000, /\b1 to 4,000,000\b/],
      [3_000_000, /Could not allocate/],
    ]) {
      await user.set("Bodies", count);
      await soon(() => user.text(".toast")).toMatch(message);
      await soon(() => user.control("Bodies").inputValue()).toBe(String(DEFAULT_BODIES));
      await user.playFor(0.2);
    }
  });

  test("the picture is much the same on a GPU with no float render targets", async () => {
    const before = () => {
      const { prototype } = WebGL2RenderingContext;
      const { getExtension } = prototype;
      prototype.getExtension = function (name) {
        return name.startsWith("EXT_color_buffer") ? null : getExtension.call(this, name);
      };
    };
    const experiment = { displays: ["60"], view: { at: 1, ghost: false, trails: 0.2 } };
    const pictures = [];
    for (const options of [{}, { before }]) {
      const user = await open(experiment, options);
      await soon(user.stepAndBackend).toEqual({ step: 60, backend: "simd" });
      // The length of the trail that seeking leaves depends on the machine's speed. A resize clears it.
      await user.page.setViewportSize({ width: 1000, height: 620 });
      await user.startDrawing();
      await user.settle();
      await user.click("Step forward");
      await soon(user.stepAndBackend).toEqual({ step: 61, backend: "simd" });
      pictures.push(await user.pixels());
    }
    const [withFloats, withoutFloats] = pictures;
    expect(withFloats.lit).toBeGreaterThan(100);
    expect(withoutFloats.lit).toBeGreaterThan(0.8 * withFloats.lit);
    expect(withoutFloats.centreX).toBeCloseTo(withFloats.centreX, 1);
  });

  test("a pinch zooms by the change in the distance between the fingers", async () => {
    const { page } = await open({ ...ONE_LANE, view: { at: 0 } }, { hasTouch: true });
    const devTools = await page.context().newCDPSession(page);
    const sendTouch = (type, radius) =>
      devTools.send("Input.dispatchTouchEvent", {
        type,
        touchPoints: radius ? [-1, 1].map((side, id) => ({ id, x: 380 + side * radius, y: 330 })) : [],
      });
    await sendTouch("touchStart", 50);
    for (const radius of [70, 100]) await sendTouch("touchMove", radius);
    await sendTouch("touchEnd");
    const readZoom = async () => (await readLink(new URLSearchParams(page.url().split("#")[1]))).view.zoom;
    await soon(readZoom).toBeCloseTo(2, 5);
  });

  test("the page starts in a locale that Intl rejects, and chart text scales with the pixel ratio", async () => {
    const before = () => Object.defineProperty(navigator, "language", { value: "en-US@posix" });
    const user = await open(ONE_LANE, { before, deviceScaleFactor: 2 });
    await user.click("Charts");
    const canvas = user.page.locator(".drawer canvas").first();
    await soon(() => canvas.evaluate((element) => element.getContext("2d").font)).toMatch(/^22px/);
  });

  test("on a slow GPU only some of a million runners are drawn", async () => {
    const user = await open({ scene: "race", bodies: 1_000_000, displays: ["60"], view: { ghost: false } });
    // It starts with 1 in 4, so a larger number shows that it has reacted to the long frames.
    const readStride = async () => Number(/Drawing 1 body in (\d+)/.exec(await user.text(".status"))?.[1]);
    await soon(readStride).toBeGreaterThan(4);
  });

  test("the page says so when there is no WebGL2", async () => {
    const before = () => {
      const { getContext } = HTMLCanvasElement.prototype;
      HTMLCanvasElement.prototype.getContext = function (type, options) {
        return type === "webgl2" ? null : getContext.call(this, type, options);
      };
    };
    const user = await open(ONE_LANE, { before });
    await soon(() => user.text(".area .alert")).toMatch(/no WebGL2/);
  });
});
