import { expect, test } from "vitest";
import { readLink } from "../../web/lab/experiment/link.ts";
import { inBrowser, soon } from "./helpers.ts";

const ALONE = { displays: ["60"], stepping: "variable", smoothing: "lerp", view: { ghost: false } };

inBrowser("the playground", ({ open }) => {
  test("the first visit shows a disagreement, and one click cures it", async () => {
    const user = await open("");
    await soon(() => user.text(".finding")).toMatch(/dependent.*30 fps and 144 fps/);
    expect(await user.control("Bodies").inputValue()).toBe("100000");
    expect(await user.text(".step")).toMatch(/on simd/);
    const before = await user.pixels();
    expect(Math.min(before.orange, before.blue)).toBeGreaterThan(500);
    expect(await user.page.locator(".judder").first().isVisible()).toBe(false);
    await user.click("Fix it with decay");
    await soon(() => user.text(".badge")).toBe("≈ close");
    await user.click("Now try a fixed step");
    await soon(() => user.text(".badge")).toBe("= identical");
    expect(await user.page.locator(".judder").first().isVisible()).toBe(true);
    await user.set("Frame rate (fps)", 20);
    await soon(() => user.text(".lane-tag strong")).toBe("20 fps");
    await user.click("Bring the bug back");
    await soon(() => user.text(".headline")).toMatch(/dependent.*20 fps and 144 fps.*Lerp closes/);
    await user.click("Playground");
    await soon(() => user.page.locator(".lane-tag strong").allTextContents()).toEqual(["This screen"]);
  });

  test("Enter walks from the bug through both fixes, and back", async () => {
    const { page } = await open({ ...ALONE, displays: ["30", "144"] });
    await page.keyboard.press("Tab");
    await page.getByRole("button", { name: "Fix it with decay" }).focus();
    for (const next of ["Now try a fixed step", "Bring the bug back", "Fix it with decay"]) {
      await page.keyboard.press("Enter");
      await soon(() => page.evaluate(() => document.activeElement.textContent)).toBe(next);
    }
  });

  test("a change of mode or backend keeps the bodies, and hides what does not apply", async () => {
    const user = await open(ALONE);
    await user.playFor(0.5);
    await user.pause();
    const [hash, picture] = [await user.text(".hash"), await user.pixels()];
    const shown = () =>
      Promise.all(
        ["Step rate (Hz)", "Interpolation", "Lerp factor", "Half-life (s)"].map((label) =>
          user.control(label).isVisible(),
        ),
      );
    expect(await shown()).toEqual([false, false, true, false]);
    for (const [label, value] of [
      ["Smoothing", "decay"],
      ["Stepping", "fixed"],
      ["Backend", "wasm"],
      ["Backend", "js"],
    ])
      await user.set(label, value);
    await soon(() => user.text(".step")).toMatch(/on js/);
    expect(await shown()).toEqual([true, true, false, true]);
    await soon(async () => [await user.text(".hash"), await user.pixels()]).toEqual([hash, picture]);
  });

  test("single step, reset and time scale", async () => {
    const user = await open({ displays: ["144"], view: { at: 1 } });
    await soon(() => user.text(".step")).toBe("step 60 on simd");
    await user.click("Step forward");
    await soon(() => user.text(".step")).toBe("step 61 on simd");
    await user.click("Reset");
    await user.set("Time scale", 0);
    await user.click("Play");
    await soon(() => user.text(".ledger")).toMatch(/= 0 s simulated.*scaled/);
  });

  test("a simulated 1,000 fps really steps that often, and a hitch shows in the ledger", async () => {
    const user = await open(ALONE);
    await user.set("Frame rate (fps)", 1000);
    await user.click("Reset");
    await user.playFor(0.5);
    await user.pause();
    expect(Number((await user.text(".step")).replace(/\D/g, "")) / 1000).toBeCloseTo(await user.time(), 1);
    await user.click("Play");
    await user.click("Hitch now");
    await soon(() => user.text(".ledger")).toMatch(/0.4 s clamped/);
  });

  test("the picture is interpolated between steps", async () => {
    async function movesWithinAStep(interpolate) {
      const user = await open({
        displays: ["4"],
        stepRate: 1,
        maxDelta: null,
        interpolate,
        view: { at: 2, ghost: false },
      });
      await soon(() => user.text(".step")).toMatch(/step 2 /);
      const before = await user.pixels();
      await user.page.keyboard.press("Shift+L");
      await user.settle();
      expect(await user.text(".step")).toMatch(/step 2 /);
      return (await user.pixels()).x !== before.x;
    }
    expect([await movesWithinAStep(true), await movesWithinAStep(false)]).toEqual([true, false]);
  });

  test("the swarm follows the mouse", async () => {
    const user = await open({ ...ALONE, smoothing: "decay" });
    await user.page.mouse.move(160, 330);
    await soon(async () => (await user.pixels()).x).toBeLessThan(0.27);
    await user.page.mouse.move(600, 330);
    await soon(async () => (await user.pixels()).x).toBeGreaterThan(0.73);
  });

  test("a still picture is sharp at any pixel ratio, through a resize", async () => {
    const { page } = await open({ ...ALONE, view: { at: 1 } }, { deviceScaleFactor: 1.5 });
    await page.setViewportSize({ width: 900, height: 500 });
    await soon(() =>
      page
        .locator("canvas.picture")
        .first()
        .evaluate(({ width, height }) => [width, height]),
    ).toEqual([1350, 750]);
  });

  test("it outlives a lost context", async () => {
    const user = await open(ALONE);
    const lose = await user.page.evaluateHandle(() =>
      document.querySelector("canvas").getContext("webgl2").getExtension("WEBGL_lose_context"),
    );
    await lose.evaluate((extension) => extension.loseContext());
    await soon(() => user.text(".trouble")).toMatch(/context was lost/);
    await user.playFor(0.3);
    await lose.evaluate((extension) => extension.restoreContext());
    await soon(() => user.text(".trouble")).toBe("");
    expect((await user.pixels()).lit).toBeGreaterThan(1000);
  });

  test("a hidden tab's time is skipped", async () => {
    const before = () => {
      const request = window.requestAnimationFrame;
      window.requestAnimationFrame = (callback) => request((now) => callback(now + (window.hiddenFor ?? 0)));
    };
    const user = await open({ displays: ["screen"], maxDelta: null }, { before });
    await user.page.evaluate(() => {
      window.hiddenFor = 600_000;
      document.dispatchEvent(new Event("visibilitychange"));
    });
    await user.playFor(1);
    expect(await user.time()).toBeLessThan(100);
  });

  test("1,000 → 4,000,000 → 1,000 bodies while running, saying when it is overloaded", async () => {
    const user = await open({ bodies: 1000, displays: ["60"], backend: "js", stepRate: 1000 });
    await user.set("Bodies", 4_000_000);
    await soon(() => user.text(".status")).toMatch(/slower than real time.*Drawing 1 body in/);
    expect((await user.pixels()).lit).toBeGreaterThan(1000);
    await user.set("Bodies", 1000);
    await user.playFor(2);
    expect(await user.text(".status")).not.toMatch(/Drawing/);
  });

  test("a count that is too large or cannot be allocated is refused, and the scene goes on", async () => {
    const before = () => {
      WebAssembly.Memory = new Proxy(WebAssembly.Memory, {
        construct(Memory, [limits]) {
          if (limits.initial > 500) throw new RangeError("out of memory");
          return new Memory(limits);
        },
      });
    };
    const user = await open(ALONE, { before });
    for (const [count, message] of [
      [5_000_000, /1 to 4,000,000/],
      [3_000_000, /Could not allocate/],
    ]) {
      await user.set("Bodies", count);
      await soon(() => user.text(".toast")).toMatch(message);
      await soon(() => user.control("Bodies").inputValue()).toBe("2000");
      await user.playFor(0.2);
    }
  });

  test("it draws with no float render targets", async () => {
    const before = () => {
      const { prototype } = WebGL2RenderingContext;
      const { getExtension } = prototype;
      prototype.getExtension = function (name) {
        return name.startsWith("EXT_color_buffer") ? null : getExtension.call(this, name);
      };
    };
    const still = { displays: ["60"], view: { at: 1, ghost: false, trails: 0.2 } };
    const pictures = [];
    for (const options of [{}, { before }]) {
      const user = await open(still, options);
      await soon(() => user.text(".step")).toBe("step 60 on simd");
      // How much trail the way there leaves depends on the machine. A new size clears it.
      await user.page.setViewportSize({ width: 1000, height: 620 });
      await user.settle();
      await user.click("Step forward");
      await soon(() => user.text(".step")).toBe("step 61 on simd");
      pictures.push(await user.pixels());
    }
    const [usual, plain] = pictures;
    expect(plain.lit).toBeGreaterThan(0.8 * usual.lit);
    expect(plain.x).toBeCloseTo(usual.x, 1);
  });

  test("a pinch zooms by the change in the fingers' gap", async () => {
    const { page } = await open({ ...ALONE, view: { at: 0 } }, { hasTouch: true });
    const devTools = await page.context().newCDPSession(page);
    const fingers = (type, reach) =>
      devTools.send("Input.dispatchTouchEvent", {
        type,
        touchPoints: reach ? [-1, 1].map((side, id) => ({ id, x: 380 + side * reach, y: 330 })) : [],
      });
    await fingers("touchStart", 50);
    for (const reach of [70, 100]) await fingers("touchMove", reach);
    await fingers("touchEnd");
    const zoom = async () => (await readLink(new URLSearchParams(page.url().split("#")[1]))).view.zoom;
    await soon(zoom).toBeCloseTo(2, 5);
  });

  test("it starts in a locale that Intl refuses, and its charts' text follows the pixel ratio", async () => {
    const before = () => Object.defineProperty(navigator, "language", { value: "en-US@posix" });
    const user = await open(ALONE, { before, deviceScaleFactor: 2 });
    await user.click("Charts");
    const canvas = user.page.locator(".drawer canvas").first();
    await soon(() => canvas.evaluate((element) => element.getContext("2d").font)).toMatch(/^22px/);
  });

  test("a million runners are thinned", async () => {
    const user = await open({ scene: "race", bodies: 1_000_000, displays: ["60"], view: { ghost: false } });
    await soon(() => user.text(".status")).toMatch(/Drawing 1 body in/);
  });

  test("with no WebGL2 it says so", async () => {
    const before = () => {
      const { getContext } = HTMLCanvasElement.prototype;
      HTMLCanvasElement.prototype.getContext = function (kind, options) {
        return kind === "webgl2" ? null : getContext.call(this, kind, options);
      };
    };
    const user = await open(ALONE, { before });
    await soon(() => user.text(".trouble")).toMatch(/no WebGL2/);
  });
});
