import axe from "axe-core";
import { expect, test } from "vitest";
import { LESSONS } from "../../web/lessons/index.ts";
import { inBrowser, linkTo, soon } from "./helpers.ts";

inBrowser("the views", ({ open }) => {
  test("a clicker walks through every lesson, and a reload keeps the place", async () => {
    const user = await open("view=lessons", {
      reducedMotion: "reduce",
      viewport: { width: 390, height: 700 },
    });
    for (const part of LESSONS.flatMap(({ parts }) => parts)) {
      for (const expected of [part.question, part.answers[part.right], part.formula]) {
        await soon(() => user.text(".lesson-body")).toContain(expected);
        await user.page.keyboard.press("PageDown");
      }
    }
    await soon(() => user.page.url()).toContain("lesson=14&part=1&stage=fix");
    await user.page.reload();
    await soon(() => user.text(".lesson-foot")).toContain("last lesson");
  });

  test("a lesson's switch cures its bug on screen", async () => {
    const user = await open("view=lessons");
    await user.click("They tie");
    await soon(() => user.text(".outcome")).toMatch(/Not quite/);
    await soon(() => user.text(".badge")).toBe("≠ dependent");
    await user.click("Multiply by dt, once");
    await soon(() => user.text(".badge")).toBe("≈ close");
    await user.page.keyboard.press("f");
    await soon(() => user.text(".badge")).toBe("≠ dependent");
  });

  test("presenter mode outlasts Space and a reload, and its arrows turn the page", async () => {
    const user = await open("view=lessons");
    const { page } = user;
    await user.click("Present");
    for (const key of ["Space", "ArrowRight"]) await page.keyboard.press(key);
    await soon(() => page.url()).toContain("stage=bug");
    await page.reload();
    await soon(() => user.text(".lesson-body h2")).toMatch(/The bug/);
    expect(await page.locator("body.presenting").count()).toBe(1);
  });

  test("after Escape, Tab leaves the editor either way, and types nothing", async () => {
    const { page } = await open("view=code");
    const editor = page.locator(".view textarea");
    const text = await editor.inputValue();
    for (const key of ["Tab", "Shift+Tab"]) {
      await editor.press("Escape");
      await page.keyboard.press(key);
      const side = await editor.evaluate((area) => area.compareDocumentPosition(document.activeElement));
      // Following, or preceding.
      expect(side).toBe(key === "Tab" ? 4 : 2);
    }
    expect(await editor.inputValue()).toBe(text);
  });

  test("a lesson's caption follows the time scale", async () => {
    const user = await open("view=lessons&lesson=7&stage=bug");
    await user.click("1×");
    await soon(() => user.text(".finding")).toMatch(/at full speed/);
  });

  test.each([
    [390, 720],
    [844, 390],
    [960, 560],
  ])(
    "at %i by %i a lesson has room for its picture and the chart that it speaks of",
    async (width, height) => {
      const { page } = await open("view=lessons&lesson=8&stage=bug", { viewport: { width, height } });
      await page.locator(".drawer canvas").waitFor();
      const [area, transport] = [
        await page.locator(".area").boundingBox(),
        await page.locator(".transport").boundingBox(),
      ];
      expect(area.height).toBeGreaterThan(120);
      expect(transport.y + transport.height).toBeLessThanOrEqual(height);
      await page.getByRole("button", { name: "Pause" }).click();
    },
  );

  test("a link copied in a lesson leads to that screen of it", async () => {
    const place = "view=lessons&lesson=9&part=1&stage=bug";
    const user = await open(place, { permissions: ["clipboard-read", "clipboard-write"] });
    await soon(() => user.text(".finding")).toMatch(/^The runner moves only/);
    await user.click("Share");
    await user.click("Copy link");
    await soon(() => user.text(".toast")).toContain("this lesson");
    expect((await user.page.evaluate(() => navigator.clipboard.readText())).split("#")[1]).toBe(place);
  });

  test("your code is diagnosed, survives a reload, and cannot hang the page", async () => {
    const user = await open("view=code");
    const editor = user.page.getByLabel("Your update function");
    await soon(() => user.text(".diagnosis")).toMatch(/dependent.*half-life of 0.11 s/);
    const cases = [
      ["for (;;);", /endless loop/],
      ['throw new Error("<b>oops</b>");', /threw at .*<b>oops<\/b>/],
      ["return (;", /Syntax error/],
      ["", /No number ever changed/],
      ["return x / 0;", /has no finite value/],
      ["return x + 3 * dt * dt;", /applied twice/],
    ];
    for (const [body, message] of cases) {
      await editor.fill(`const init = () => 0;\nfunction update(x, dt) { ${body} }`);
      await soon(() => user.text(".diagnosis")).toMatch(message);
    }
    await user.page.reload();
    await soon(() => user.text(".diagnosis")).toMatch(/applied twice/);
    await user.page.getByLabel("Examples").selectOption("An exact spring");
    await soon(() => user.text(".diagnosis")).toMatch(/close/);
    await user.click("Back to my code");
    expect(await editor.inputValue()).toContain("3 * dt * dt");
  });

  test("Your code takes a TypeScript module, applies the fix, marks errors and keeps every draft", async () => {
    const user = await open("view=code");
    const editor = user.page.getByLabel("Your update function");
    const jump = `import { lerp } from "timestep-lab/time";
export default {
  init: () => ({ y: 0, vy: 12, eye: 0 }),
  update(s: { y: number; vy: number; eye: number }) {
    s.vy -= 0.5;
    s.y += s.vy;
    s.eye = lerp(s.eye, 5, 0.2);
  },
};`;
    await editor.fill(jump);
    expect(await user.text(".diagnosis")).not.toMatch(/0.11 s/);
    await soon(() => user.text(".diagnosis")).toMatch(/counted in frames.*per-frame lerp/s);
    await user.click("Apply the fix");
    await soon(() => user.text(".diagnosis")).toMatch(/Every display gives the same values/);
    await user.click("Undo the fix");
    expect(await editor.inputValue()).toBe(jump);

    const mine = "let x = 0;\nfunction update(dt) {\n  x += y.z;\n}";
    await editor.fill(mine.slice(0, -1));
    await soon(() => user.text(".diagnosis")).toMatch(/line 4.*bracket is still open/);
    await editor.fill(mine);
    await soon(() => user.text(".diagnosis")).toMatch(/Line 3: .*y is not defined/);
    await user.page.getByLabel("Examples").selectOption("A jump");
    await user.page.reload();
    await soon(() => editor.inputValue()).toBe(mine);
  });

  test("the benchmark draws, cancels and exports, and finds a limit", async () => {
    const user = await open("view=benchmark");
    await user.click("Run the benchmark");
    await user.page.locator(".view td").first().waitFor();
    await user.click("Cancel");
    await soon(() => user.text(".view .finding")).toMatch(/Cancelled.*swarm.*js/);
    expect(await user.page.locator(".view .plot canvas").count()).toBe(1);
    const { environment, results } = JSON.parse(await user.download(() => user.click("Save JSON")));
    expect(environment.engine).toMatch(/\d/);
    expect(
      String(await user.download(() => user.click("Save CSV")))
        .trim()
        .split("\n"),
    ).toHaveLength(results.length + 1);
    await soon(() => user.page.workers()).toEqual([]);

    // Neither a run with no result nor a bad file takes those results away.
    await user.page.getByText("Run the benchmark").evaluate((run) => {
      run.click();
      [...document.querySelectorAll("button")].find(({ textContent }) => textContent === "Cancel").click();
    });
    await user.drop("bad.csv", "oops");
    await soon(() => user.text(".toast")).toMatch(/bad.csv/);
    await user.click("Find my limit");
    await soon(() => user.text(".view .finding")).toMatch(/holds .* at 60 fps, and .* at 144 fps/);
    expect(await user.text("[aria-label='A frame at the limit'] td")).toBe("swarm");
    expect(JSON.parse(await user.download(() => user.click("Save JSON")))).toMatchObject({
      results,
      limits: [60, 144].map((fps) => ({ scene: "swarm", fps })),
    });
  });

  test("shortcuts work from inside the panel, and reduced motion starts paused", async () => {
    const user = await open({ displays: ["60"] }, { reducedMotion: "reduce" });
    const { page } = user;
    await (await user.reach("Time scale")).focus();
    await page.keyboard.press("l");
    await soon(() => user.text(".step")).toBe("step 1 on simd");
    await page.keyboard.press("?");
    await page.getByRole("dialog").getByText("Presenter mode").waitFor();
    await page.keyboard.press("Escape");
    await page.keyboard.press("p");
    expect(await page.locator(".side").isVisible()).toBe(false);
    await page.keyboard.press("k");
    await user.playFor(0.2);
  });

  test.each([1280, 390])("at %i px no view overflows or has a serious axe-core finding", async (width) => {
    const user = await open(await linkTo({ stepping: "variable", smoothing: "lerp", view: { at: 1 } }), {
      viewport: { width, height: 800 },
      reducedMotion: "reduce",
    });
    await user.page.evaluate(axe.source);
    for (const name of [
      ...(width < 860 ? ["Controls"] : []),
      "Charts",
      "Lessons",
      "They tie",
      "Benchmark",
      "Your code",
      "Help",
    ]) {
      await user.click(name);
      await user.settle();
      const { violations } = await user.page.evaluate(() => window.axe.run());
      const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
      expect(serious.map(({ id, nodes }) => `${name}: ${id} ${nodes[0].html}`)).toEqual([]);
      expect(
        await user.page.evaluate(() =>
          Math.max(
            ...[...document.querySelectorAll(".bar > *, .view, .lesson")].map(
              (part) => part.getBoundingClientRect().right,
            ),
          ),
        ),
      ).toBeLessThanOrEqual(width);
    }
  });
});
